"""Stereo geometry, smooth edges, light and the drivers, on rendered pixels."""

from itertools import product

import numpy as np
import pytest
from PIL import Image

from harness import run, write_scene
from render.optics import Eye, centroid, linear, reach_height, render, render_light

BALL = {"ball": {"drop": {"height": 0.15, "first": 0, "at": [-0.04, 0.03]}}}
# Black but for what a test adds: an index of 1 mirrors nothing.
BLACK = {"texture": {"color": "#000000", "index": 1}, "pool": {"rim": {"color": "#000000"}}}
FROM_ABOVE = {"position": [0, 0.6, 0]}


def psnr(a, b):
    return 10 * np.log10(255**2 / np.mean((a.astype(float) - b) ** 2))


def test_disparity_follows_geometry(tmp_path):
    camera = {"position": [0.15, 0.4, 0.42], "look_at": [0.02, 0, 0], "ipd": 0.07}
    places = {"near": [0.08, 0.12, 0.15], "far": [-0.1, 0.03, -0.08]}
    scene = {
        **BLACK,
        "dynamics": {"grid": [32, 32]},
        "camera": camera,
        "objects": {"ball": {"radius": 0.006, "color": "#ffffff"}},
        "lighting": {"ambient": 100},
        "output": {"size": [640, 720]},
        "factors": {
            "place": {name: {"objects": {"ball": {"position": at}}} for name, at in places.items()},
            "axis": {"0": {"output": {"stereo": "top_bottom"}}, "1": {"output": {"stereo": "side_by_side"}}},
        },
    }
    clips = render(tmp_path, scene)
    for (name, place), axis in product(places.items(), [0, 1]):
        halves = np.split(linear(clips[f"place-{name}_axis-{axis}"][0, ..., 0]), 2, axis)
        for half, offset in zip(halves, (-0.035, 0.035)):
            assert np.abs(centroid(half) - Eye(camera, half.shape[::-1], offset).pixel_of(place)).max() < 0.1


def test_a_raised_surface_is_seen_at_its_height(tmp_path):
    np.save(tmp_path / "level.npy", np.full((64, 64), 0.01, "f4"))
    spot = np.zeros((200, 200), "u1")
    spot[58:62, 128:132] = 255
    Image.fromarray(spot).save(tmp_path / "spot.png")
    camera = {"position": [0, 0.42, 0.42]}
    scene = {
        "dynamics": {"grid": [64, 64]},
        "initial": {"height": "level.npy"},
        "texture": {"image": "spot.png", "index": 1},
        "pool": {"rim": {"color": "#000000"}},
        "camera": camera,
        "output": {"stereo": "side_by_side", "size": [1280, 480]},
    }
    for half, offset in zip(np.split(render_light(tmp_path, scene)[..., 0], 2, 1), (-0.0315, 0.0315)):
        assert np.abs(centroid(half) - Eye(camera, (640, 480), offset).pixel_of([0.06, 0.01, -0.08])).max() < 0.2


@pytest.mark.full_size
@pytest.mark.parametrize("texture, lighting", [("plain", "ambient"), ("fake_caustics", "local"), ("clear", "local")])
def test_moving_pixels_are_within_33_db_of_supersampling(tmp_path, texture, lighting):
    scene = {
        "objects": BALL,
        "texture": texture,
        "lighting": lighting,
        "camera": {"fov": 37.7},  # the middle of a 1080p eye, with pixels of the same size
        "output": {"size": [720, 450], "fps": 7},
        "factors": {"output.supersample": [1, 4]},
    }
    default, fine = (clip for _, clip in sorted(render(tmp_path, scene, frames=5).items()))
    for frame in range(1, 5):
        moved = np.abs(fine[frame].astype(int) - fine[frame - 1]).max(axis=-1) > 2
        assert moved.sum() > 1000
        assert psnr(default[frame][moved], fine[frame][moved]) > 33


def test_still_edges_are_smooth(tmp_path):
    scene = {"room": {"sheet": False}, "camera": {"position": [0.3, 0.4, 0.5]}, "factors": {"output.supersample": [1, 4]}}
    default, fine = (clip[0] for _, clip in sorted(render(tmp_path, scene).items()))
    edges = np.abs(np.diff(fine.astype(int), axis=0, prepend=0)).max(axis=-1) > 30
    assert psnr(default[edges], fine[edges]) > 28


def test_a_lamp_falls_off_as_theory_says(tmp_path):
    lamp = np.array([0.05, 0.3, -0.04])
    scene = {
        "texture": {"color": "#ffffff", "index": 1},
        "camera": FROM_ABOVE,
        "lighting": {"ambient": 0, "exposure": -1, "lamps": {"a": {"position": list(lamp), "brightness": 1.6}}},
    }
    eye = Eye(FROM_ABOVE)
    points = reach_height(eye.position, eye.rays(), 0)
    inside = np.abs(points).max(axis=-1) < 0.19
    expected = 0.8 * (lamp @ lamp) * lamp[1] / np.linalg.norm(lamp - points, axis=-1) ** 3
    assert np.allclose(render_light(tmp_path, scene)[inside][:, 1], expected[inside], rtol=0.02)


def test_a_shadow_has_the_umbra_and_penumbra_of_its_lamp(tmp_path):
    scene = {
        "texture": {"color": "#ffffff", "index": 1},
        "camera": {"position": [0, 0.42, 0.42], "fov": 15},
        "objects": {"ball": {"radius": 0.02, "position": [0, 0.2, 0]}},
        "lighting": {"ambient": 0, "lamps": {"sun": {"type": "directional", "position": [0, 1, 0], "radius": 0.05}}},
    }
    eye = Eye(scene["camera"])
    radius = np.linalg.norm(reach_height(eye.position, eye.rays(), 0), axis=-1)
    light = render_light(tmp_path, scene)[..., 1]
    assert light[radius < 0.009].max() < 0.01 and light[radius > 0.031].min() > 0.98
    assert np.abs(light[np.abs(radius - 0.02) < 0.0003] - 0.5).max() < 0.08


def test_lighting_that_affects_the_room_leaves_the_pool_alone(tmp_path):
    scene = {"room": {}, "dynamics": {"grid": [64, 64]}, "objects": BALL, "texture": "fake_caustics", "camera": FROM_ABOVE}
    factors = {"lighting": ["ambient", "local"], "lighting.affects": ["room", "everything"]}
    clips = render(tmp_path, {**scene, "factors": factors}, frames=4)
    eye = Eye(FROM_ABOVE)
    pool = np.abs(reach_height(eye.position, eye.rays(), 0.012)).max(axis=-1) < 0.209
    changed = {}
    for affects in ("room", "everything"):
        a, b = (clip for name, clip in clips.items() if name.endswith(affects))
        changed[affects] = (a != b).any(axis=(0, 3))
    assert not changed["room"][pool].any() and changed["room"][~pool].mean() > 0.5
    assert changed["everything"][pool].mean() > 0.9


@pytest.mark.parametrize("texture, solver", [("fake_caustics", "wave_particles"), ("clear", "iwave")])
def test_a_frame_does_not_depend_on_those_before_it(tmp_path, texture, solver):
    """A ball by the wall shades the stage, and wave particles leave a part level, so that every kind of redrawing takes part."""
    scene = {
        "room": {},
        "dynamics": {"solver": solver, "grid": [64, 64], "steps_per_second": 120},
        "objects": {"ball": {"drop": {"height": 0.15, "first": 0, "at": [0.18, 0]}}},
        "texture": texture,
        "lighting": "local",
        "factors": {"output.fps": [10, 20]},
        "duration": 0.6,
        "output": {"size": [322, 241]},
    }
    slow, fast = (clip for _, clip in sorted(render(tmp_path, scene).items()))
    assert np.array_equal(slow, fast[::2])


def test_the_pattern_moves_with_the_surface(tmp_path):
    scene = {"objects": BALL, "texture": {"preset": "fake_caustics", "index": 1}, "lighting": "local", "camera": FROM_ABOVE}
    clip = linear(render(tmp_path, scene, frames=7)["scene"])[..., 0]
    ring, corner = (slice(110, 170), slice(100, 170)), (slice(10, 30), slice(230, 260))
    assert np.corrcoef(clip[0][corner].ravel(), clip[4][corner].ravel())[0, 1] > 0.99
    assert np.corrcoef(clip[4][ring].ravel(), clip[6][ring].ravel())[0, 1] < 0.8


def test_egl_draws_what_osmesa_draws(tmp_path):
    scene = {"room": {}, "dynamics": {"grid": [64, 64]}, "objects": BALL, "lighting": "local", "factors": {"texture": ["fake_caustics", "clear"]}}
    osmesa, egl = (render(tmp_path, scene, "--gl", gl, frames=4) for gl in ("osmesa", "egl"))
    for name in osmesa:
        assert np.abs(osmesa[name].astype(int) - egl[name]).max() <= 3


@pytest.mark.parametrize("position, complaint", [([0, 0, 0], "lighting.lamps.a.position"), ([0.1, -0.04, 0], "under the liquid")])
def test_a_misplaced_lamp_is_refused(tmp_path, position, complaint):
    scene = write_scene(tmp_path, {"lighting": {"lamps": {"a": {"position": position}}}})
    assert complaint in run("check", scene, status=2).stderr
