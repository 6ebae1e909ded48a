"""Pools of every shape, open water, rain and a moving pool, against geometry and supersampling."""

import json

import numpy as np
import pytest

from harness import run, write_scene
from render.optics import NO_CUES, WHITE_TILES, Eye, linear, reach_height, render, unit

CAMERA = {"position": [0.1, 0.5, 0.42]}
# Pure blue under even light, so that a pixel's red tells how much of it is not liquid.
FLAT_BLUE = {"color": "#0000ff", "cues": NO_CUES}
RIM = 0.012
ELL = [[-0.2, -0.2], [0.2, -0.2], [0.2, 0.2], [-0.05, 0.2], [-0.05, 0], [-0.2, 0]]


def is_liquid(frame):
    return (frame[..., 2] > 100) & (frame[..., 0] < 30)


def assert_same_but_for_edges(drawn, expected):
    inner, outer = expected.copy(), expected.copy()
    for shift in [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (-1, -1), (1, -1), (-1, 1)]:
        inner &= np.roll(expected, shift, (0, 1))
        outer |= np.roll(expected, shift, (0, 1))
    assert inner.sum() > 3000
    assert drawn[inner].all() and not drawn[~outer].any()


def stays_within(inside, heights):
    """The pixels whose rays are inside at every one of the heights."""
    eye = Eye(CAMERA)
    rays = eye.rays()
    points = (reach_height(eye.position, rays, height) for height in heights)
    return np.all([inside(point[..., 0], point[..., 1], point[..., 2]) for point in points], axis=0)


@pytest.mark.parametrize(
    "pool, inside",
    [
        (
            {"shape": "round", "obstacles": {"post": {"at": [-0.07, 0.02]}}},
            lambda x, y, z: (np.hypot(x, z) < 0.2) & (np.hypot(x + 0.07, z - 0.02) > 0.03),
        ),
        (
            {"shape": "polygon", "corners": ELL[::-1], "obstacles": {"jetty": {"shape": "rectangle", "at": [0.17, 0], "size": [0.1, 0.02]}}},
            lambda x, y, z: (abs(x) < 0.2) & (abs(z) < 0.2) & ((x > -0.05) | (z < 0)) & ((x < 0.12) | (abs(z) > 0.01)),
        ),
    ],
    ids=["round", "polygon"],
)
def test_liquid_shows_where_no_wall_hides_it(tmp_path, pool, inside):
    scene = {"pool": pool, "dynamics": {"solver": "wave_equation", "grid": [64, 64]}, "texture": FLAT_BLUE, "camera": CAMERA}
    assert_same_but_for_edges(is_liquid(render(tmp_path, scene)["scene"][0]), stays_within(inside, np.linspace(0, RIM, 13)))


def test_a_bed_comes_out_of_the_liquid_and_hides_what_is_behind(tmp_path):
    def ground(x, z):
        return 0.15 * np.exp(-(x**2 + z**2) / 0.05**2) - 0.08

    places = (np.arange(64) + 0.5) * 0.4 / 64 - 0.2
    np.save(tmp_path / "bed.npy", ground(*np.meshgrid(places, places)) + 0.08)
    scene = {
        "pool": {"bed": {"file": "bed.npy"}},
        "dynamics": {"solver": "shallow_water", "grid": [64, 64]},
        "texture": FLAT_BLUE,
        "camera": CAMERA,
    }
    expected = stays_within(
        lambda x, y, z: (y > ground(x, z)) & ((y > RIM) | (np.maximum(abs(x), abs(z)) < 0.2)), np.linspace(0, 0.072, 73)
    )
    assert_same_but_for_edges(is_liquid(render(tmp_path, scene)["scene"][0]), expected)


def test_a_shaken_pool_moves_and_the_room_does_not(tmp_path):
    scene = {
        "pool": {"shake": {"distance": [0.02, 0], "frequency": 0.25}},
        "dynamics": {"grid": [32, 32]},
        "room": {},
        "texture": FLAT_BLUE,
        "camera": {"position": [0, 3, 0], "fov": 12},
        "output": {"fps": 1},
    }
    clip = render(tmp_path, scene, frames=4)["scene"]
    eye = Eye(scene["camera"])
    middles = [np.nonzero(is_liquid(frame))[1].mean() + 0.5 for frame in clip[[0, 3]]]
    assert np.allclose(middles, [eye.pixel_of([x, 0, 0])[0] for x in (0, -0.02)], atol=0.6)
    corner = np.s_[:, -12:]
    assert clip[0][corner].std() > 10 and np.abs(clip[3][corner].astype(int) - clip[0][corner]).mean() < 3


def test_open_water_reaches_the_horizon_and_repeats(tmp_path):
    scene = {"pool": {"shape": "open"}, "room": {}, "dynamics": {"solver": "sines", "grid": [64, 64]}, "texture": {"color": "#0000ff"}}
    cameras = {f"at{i}": {"camera": {"position": [x, 0.3, 0.42], "look_at": [x, 0.2, 0]}} for i, x in enumerate([0, 0.8])}
    here, there = (clip[0].astype(int) for clip in render(tmp_path, {**scene, "factors": {"place": cameras}}).values())
    horizon = Eye(cameras["at0"]["camera"]).pixel_of([0, 0, -1e9])[1]
    assert abs(np.nonzero(here.any(axis=(1, 2)))[0][0] + 0.5 - horizon) <= 1
    assert here[-50:].std(axis=(0, 1)).max() > 3 and np.abs(here - there).mean() < 0.5


def test_the_sky_has_the_stated_luminance(tmp_path):
    scene = {"dynamics": "none", "pool": {"depth": 0.001, "rim": {"height": 0}}, "lighting": {"surroundings": "sky", "ambient": 0.5}}
    floor = linear(render(tmp_path, scene)["scene"][0][120, 160]) / linear([0xF2, 0xF2, 0xF0])
    assert floor @ [0.2126, 0.7152, 0.0722] == pytest.approx(0.5, rel=0.02)


def test_rain_falls_to_where_its_rings_begin(tmp_path):
    scene = {
        "rain": {"rate": 200, "speed": 1, "diameter": 0.004},
        "dynamics": {"grid": [64, 64]},
        "texture": FLAT_BLUE,
        "camera": {"position": [0, 0.15, 1], "look_at": [0, 0.15, 0]},
        "output": {"fps": 50},
    }
    first, later = render(tmp_path, scene, frames=3)["scene"][[0, 2], :160, :, 0] > 20
    columns = np.nonzero(first[:140].any(axis=0))[0]
    assert len(columns) > 0
    falls = [np.nonzero(later[:, x])[0].max() - np.nonzero(first[:, x])[0].max() for x in columns if later[:, x].any()]
    # 4 cm, at between 0.8 and 1.2 m from the eye.
    assert 0.04 / 1.2 < np.median(falls) / Eye(scene["camera"]).focal < 0.04 / 0.8


@pytest.mark.full_size
def test_a_round_pool_lights_its_floor_as_a_square_one_does(tmp_path):
    scene = {
        "dynamics": {"solver": "wave_equation", "grid": [64, 64]},
        "texture": {"preset": "clear", "tiles": WHITE_TILES, "cues": {**NO_CUES, "caustics": True}},
        "lighting": "local",
        "camera": CAMERA,
        "factors": {"pool.shape": ["rectangle", "round"]},
    }
    patches = (clip[0, 90:150, 120:200, 1].reshape(6, 10, 8, 10) for clip in render(tmp_path, scene).values())
    square, round_ = (patch.mean(axis=(1, 3)) for patch in patches)
    assert square.min() > 100 and np.abs(square - round_).max() < 0.5


@pytest.mark.full_size
def test_the_paddle_moves_by_its_stroke(tmp_path):
    scene = {
        "paddle": {"stroke": 0.02, "frequency": 1},
        "dynamics": {"grid": [32, 32]},
        "texture": FLAT_BLUE,
        "camera": {"position": [-0.19, 2, 0], "look_at": [-0.19, 0, 0], "fov": 4},
        "output": {"fps": 4},
    }
    clip = render(tmp_path, scene, frames=6)["scene"]
    shores = [np.nonzero(~is_liquid(frame)[120])[0].max() for frame in clip[[3, 5]]]
    assert (shores[1] - shores[0]) * 2 / Eye(scene["camera"]).focal == pytest.approx(0.02, rel=0.05)


def test_a_shadow_among_many_follows_the_lamp_as_the_pool_moves(tmp_path):
    """Only the tiles that a ball can shade are drawn with it, so a wrong reach would cut its shadow."""
    ball, lamp, shift = np.array([0.16, 0.1, 0]), np.array([-0.1, 0.4, 0]), np.array([-0.1, 0, 0])
    specks = {f"speck{i}": {"radius": 0.001, "position": [i / 100, -0.07, 0], "path": {}} for i in range(4)}
    scene = {
        "pool": {"shake": {"distance": [0.1, 0], "frequency": 0.25}},
        "dynamics": {"grid": [32, 32]},
        "room": {"brick": False},
        "objects": {"ball": {"radius": 0.03, "position": ball.tolist(), "path": {}}, **specks},
        "lighting": {"ambient": 0, "lamps": {"a": {"position": lamp.tolist(), "radius": 0.001, "brightness": 30}}},
        "camera": {"position": [0.2, 3, 0], "look_at": [0.2, 0, 0], "fov": 6},
        "output": {"fps": 1},
    }
    light = render(tmp_path, scene, frames=4)["scene"][3].max(axis=-1)
    eye = Eye(scene["camera"])
    sheet = reach_height(eye.position, eye.rays(), -0.08)
    miss = np.linalg.norm(np.cross(unit(lamp - sheet), ball + shift - sheet), axis=-1)
    clear_of_pool = sheet[..., 0] > 0.17
    shaded, lit = (light[clear_of_pool & where] for where in (miss < 0.027, (miss > 0.033) & (miss < 0.04)))
    assert len(shaded) > 1000 and shaded.max() == 0 and lit.min() > 20


def test_a_sheet_that_open_water_lacks_does_not_decide_its_light(tmp_path):
    scene = {"pool": {"shape": "open"}, "dynamics": "sines", "lighting": {"affects": "room", "surroundings": "sky"}}
    path = write_scene(tmp_path, scene)
    lights = [
        json.loads(run("check", path, "--json", *more).stdout)["conditions"][0]["scene"]["lighting"]
        for more in ([], ["--set", "room.sheet=false", "--set", "room.brick=false"])
    ]
    assert lights[0]["surroundings"] == "sky" and lights[1] == lights[0]


def test_a_bobbing_ball_far_off_leaves_the_near_walls_alone(tmp_path):
    """It passes the slant at which its mirror image could be anywhere."""
    scene = {
        "pool": {"size": [0.4, 2]},
        "dynamics": {"solver": "wave_equation", "grid": [40, 200]},
        "objects": {"ball": {"radius": 0.04, "path": {"points": [[0, 0, 0.3, -0.9], [0.7, 0, 0.06, -0.9]], "smooth": False}}},
        "texture": "clear",
        "camera": {"position": [0.1, 0.22, 1.1]},
    }
    near = render(tmp_path, scene, frames=8)["scene"][:, 150:]
    assert np.abs(near.astype(int) - near[0]).max() <= 1
