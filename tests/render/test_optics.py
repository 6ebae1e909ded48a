"""Clear liquids, lamps and environment maps against their analytic values, on rendered pixels."""

import json

import numpy as np
import pytest
from PIL import Image

from harness import ROOT, run, write_scene
from render.optics import BARE_ROOM, INDEX, NO_CUES, WHITE_TILES, Eye, centroid, fresnel, linear, reach_height, refract, render, render_light, unit
from viewing import check

STILL = {"dynamics": {"grid": [32, 32]}}  # enough for a level surface
DARK_TILES = {"color": "#101010", "grout": "#101010", "variation": 0}  # next to no light bounces twice
CARD = {"color": "#ffffff", "index": 1}  # an index of 1 mirrors nothing
UP = np.array([0.0, 1, 0])
OBLIQUE = {"position": [0, 0.42, 0.42]}
FROM_ABOVE = {"position": [0, 4, 0], "fov": np.degrees(2 * np.arctan(0.2 / 4))}
# Each count of lamps and objects has shaders of its own, so the tests of one cue keep to one of each.
FAINT_LAMP = {"faint": {"brightness": 1e-6}}
SPECK = {"speck": {"radius": 0.001, "position": [0.198, -0.079, 0.198]}}


def clear(cues={}, **keys):
    return {"preset": "clear", "tiles": WHITE_TILES, "roughness": 0, "cues": {**NO_CUES, **cues}, **keys}


def save_map(folder, pixels, name="map.png"):
    Image.fromarray(np.asarray(pixels, "u1")).save(folder / name)
    return name


def test_fresnel_reflectance_at_every_angle(tmp_path):
    assert np.allclose(fresnel(np.cos(np.radians([0, 45, 60, 80]))), [0.02037, 0.02790, 0.05969, 0.34792], atol=1e-5)
    camera = {"position": [0, 0.3, 0.3], "fov": 100}
    scene = {
        "pool": {"size": [8, 8], "rim": {"height": 0}},
        "texture": clear({"reflection": True}, tiles={"color": "#000000", "grout": "#000000"}),
        "lighting": {"ambient": 2, "environment": save_map(tmp_path, np.full((4, 8), 255))},
        "camera": camera,
    }
    cosine = -Eye(camera).rays()[..., 1]
    seen = cosine > np.cos(np.radians(81))
    assert cosine[seen].max() > 0.99
    codes = render(tmp_path, STILL | scene)["scene"][0][seen][:, 1].astype(int)
    assert ((linear(codes - 1) < 2 * fresnel(cosine[seen])) & (2 * fresnel(cosine[seen]) < linear(codes + 1))).all()


def test_a_sunken_ball_is_where_snell_puts_it(tmp_path):
    camera = {**OBLIQUE, "fov": 25}
    center, radius = np.array([0.03, -0.06, -0.03]), 0.012
    levels = {"water": {}, "dense": {"texture": {"index": 1.6}}, "straight": {"texture": {"cues": {"refraction": False}}}}
    scene = {
        "objects": {"ball": {"radius": radius, "position": list(center), "color": "#ffffff"}},
        "texture": clear(tiles={"color": "#000000", "grout": "#000000"}),
        "lighting": {"ambient": 1000, "lamps": FAINT_LAMP},
        "camera": camera,
        "factors": {"v": levels},
    }
    eye, light = Eye(camera), render_light(tmp_path, STILL | scene)
    for name, index in zip(levels, [INDEX, 1.6, 1]):
        rays = refract(eye.rays(), UP, index)
        miss = np.linalg.norm(np.cross(center - reach_height(eye.position, eye.rays(), 0), rays), axis=-1)
        assert np.abs(centroid(light[f"v-{name}"][..., 0] > 0.5) - centroid(miss < radius)).max() < 0.5


def test_waves_scatter_a_sunken_ball_alike_among_few_bodies_and_many(tmp_path):
    """Among few, only the part of the picture that may show the ball looks for it."""
    waiting = {f"later{i}": {"drop": {"first": 9}} for i in range(4)}
    scene = {
        "dynamics": {"grid": [96, 96]},
        "objects": {"ball": {"color": "#ff0000", "drop": {"height": 0.2, "first": 0, "at": [0, 0]}}},
        "texture": clear(tiles={"color": "#000000", "grout": "#000000"}),
        "camera": {"position": [0.1, 0.3, 0.45], "fov": 40},
        "factors": {"company": {"few": {}, "many": {"objects": waiting}}},
    }
    few, many = (clip[..., 0].astype(int) for _, clip in sorted(render(tmp_path, scene, frames=9).items()))
    assert ((many[4:] > 60).sum(axis=(1, 2)) > 100).all()
    assert ((many > 60) & (few < 10)).sum() < 5


def test_tiles_are_where_snell_puts_them(tmp_path):
    camera = {**OBLIQUE, "fov": 20}
    tiles = {"size": 0.05, "color": "#000000", "grout": "#ffffff"}
    scene = {"texture": clear(tiles=tiles), "lighting": {"lamps": FAINT_LAMP}, "objects": SPECK, "camera": camera}
    light = render_light(tmp_path, STILL | scene)[..., 1]
    eye = Eye(camera)
    floor = reach_height(reach_height(eye.position, eye.rays(), 0), refract(eye.rays(), UP), -0.08)
    from_joint = np.abs((floor[..., ::2] + 0.025) % 0.05 - 0.025).min(axis=-1)
    on_floor = np.abs(floor[..., 2]) < 0.195
    assert light[on_floor & (from_joint < 0.0015)].min() > 0.4
    assert light[on_floor & (from_joint > 0.003)].max() == 0


def test_absorption_follows_beer_and_lambert(tmp_path):
    absorption = np.array([6.0, 2, 0.5])
    camera = {**OBLIQUE, "fov": 15}
    scene = {
        "texture": clear(absorption=list(absorption), tiles=DARK_TILES),
        "lighting": {"ambient": 0, "lamps": {"sun": {"type": "directional", "position": [0, 1, 0], "brightness": 300}}},
        "camera": camera,
        "objects": SPECK,
        "factors": {"absorbing": {"no": {}, "yes": {"texture": {"cues": {"absorption": True}}}}},
    }
    light = render_light(tmp_path, STILL | scene)
    path = 0.08 + 0.08 / -refract(Eye(camera).rays(), UP)[..., 1:2]
    assert np.allclose(light["absorbing-yes"] / light["absorbing-no"], np.exp(-absorption * path), rtol=0.025)


def test_caustics_match_a_photon_count_and_keep_their_energy(tmp_path):
    def surface(x, z):
        waves = [(0.0006, 110, 40), (0.0005, -60, 130), (0.0004, 150, -90)]
        return sum(a * np.cos(kx * x + kz * z) for a, kx, kz in waves) * np.exp(-((np.hypot(x, z) / 0.13) ** 6))

    centers = (np.arange(256) + 0.5) / 640 - 0.2
    np.save(tmp_path / "waves.npy", surface(*np.meshgrid(centers, centers)))
    sun = unit(np.array([0.2, 1, -0.1]))
    scene = {
        "dynamics": {"grid": [256, 256]},
        "initial": {"height": "waves.npy"},
        "texture": clear({"refraction": False}),
        "lighting": {"ambient": 0, "lamps": {"sun": {"type": "directional", "position": list(sun), "radius": 0.001, "brightness": 0.2}}},
        "camera": FROM_ABOVE,
        "objects": SPECK,
        "output": {"size": [128, 128]},
        "factors": {"focus": {"no": {}, "yes": {"texture": {"cues": {"caustics": True}}}}},
    }
    light = render_light(tmp_path, STILL | scene)
    inner = (slice(12, -12), slice(12, -12), 1)
    drawn = light["focus-yes"][inner] / light["focus-no"][inner]

    x, z = np.meshgrid(*[(np.arange(1024, dtype="f4") + 0.5) / 2560 - 0.2] * 2)
    height = surface(x, z)
    slope_z, slope_x = np.gradient(height, 1 / 2560)
    sun = sun.astype("f4")
    tilted = np.stack([-slope_x, np.ones_like(x), -slope_z], axis=-1)
    landing = reach_height(np.stack([x, height, z], axis=-1), refract(-sun, unit(tilted)), -0.08)
    power = (tilted @ sun) * (1 - fresnel(unit(tilted) @ sun)) / (sun[1] * (1 - fresnel(sun[1])))
    seen = 0.2 * 4.08 / 4
    counted = np.histogram2d(landing[..., 2].ravel(), landing[..., 0].ravel(), 128, [[-seen, seen]] * 2, weights=power.ravel())[0]
    counted = counted[inner[:2]] / 64 / (seen / 0.2) ** 2

    assert counted.std() > 0.15
    assert np.corrcoef(drawn.ravel(), counted.ravel())[0, 1] > 0.9
    assert drawn.mean() == pytest.approx(counted.mean(), rel=0.02)
    assert drawn.std() == pytest.approx(counted.std(), rel=0.15)


def test_a_wall_gets_the_light_that_the_floor_misses(tmp_path):
    sun = unit(np.array([0, 1, 1.0]))
    camera = {"position": [0, 0.42, 0.42], "look_at": [0, 0, -0.15], "fov": 20}
    scene = {
        "texture": clear(tiles=DARK_TILES),
        "lighting": {"ambient": 0, "lamps": {"sun": {"type": "directional", "position": list(sun), "brightness": 300}}},
        "objects": SPECK,
        "camera": camera,
    }
    eye = Eye(camera)
    floor = reach_height(reach_height(eye.position, eye.rays(), 0), refract(eye.rays(), UP), -0.08)[..., 2]
    light = render_light(tmp_path, STILL | scene)[..., 1]
    within = refract(-sun, UP)
    ratio = light[(floor < -0.22) & (floor > -0.245)].mean() / light[floor > -0.18].mean()
    assert ratio == pytest.approx(within[2] / within[1], rel=0.02)


def test_each_cue_changes_the_picture(tmp_path):
    scene = json.loads((ROOT / "scenes/water_optics.json").read_text())
    del scene["objects"]  # which falls only later
    clips = render(tmp_path, {**scene, "duration": 0.1, "dynamics": {"grid": [64, 64]}})
    whole = clips.pop("cues-all").astype(int)
    assert len(clips) == 6
    for name, clip in clips.items():
        assert (np.abs(clip - whole).max(axis=-1) > 5).sum() > 5, name


def test_the_detail_moves_over_still_water(tmp_path):
    scene = {"texture": {"detail": {}}}
    first, second = render(tmp_path, STILL | scene, frames=2)["scene"].astype(int)
    assert (np.abs(first - second).max(axis=-1) > 5).mean() > 0.1


def test_lamp_types_and_temperature(tmp_path):
    card = {"texture": CARD, "camera": FROM_ABOVE, "output": {"size": [100, 100]}}
    lamps = {
        "spot": {"type": "spot", "cone": 40},
        "area": {"type": "area", "size": [0.1, 0.06]},
        "warm": {"type": "directional", "temperature": 2856},
    }
    levels = {name: {"lighting": {"lamps": {"a": {**lamp, "position": [0, 0.3, 0], "brightness": 0.5}}}} for name, lamp in lamps.items()}
    light = render_light(tmp_path, {**card, "lighting": {"ambient": 0}, "factors": {"lamp": levels}})
    x, z = np.meshgrid(*[(np.arange(100) + 0.5) / 250 - 0.2] * 2)
    inside, angle = np.maximum(abs(x), abs(z)) < 0.19, np.degrees(np.arctan2(np.hypot(x, z), 0.3))

    spot = light["lamp-spot"][..., 1]
    assert spot[angle > 21].max() == 0
    assert np.allclose(spot[angle < 14], 0.5 * np.cos(np.radians(angle[angle < 14])) ** 3, rtol=0.02)

    pieces = [(u, v) for u in np.linspace(-0.045, 0.045, 10) for v in np.linspace(-0.025, 0.025, 6)]
    panel = sum(1 / ((x - u) ** 2 + (z - v) ** 2 + 0.09) ** 2 for u, v in pieces)
    assert np.allclose(light["lamp-area"][inside][:, 1], 0.5 * panel[inside] / panel.max(), rtol=0.06)

    to_xyz = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
    xyz = to_xyz @ light["lamp-warm"][50, 50]
    assert xyz[1] == pytest.approx(0.5, rel=0.02)
    assert xyz[:2] / xyz.sum() == pytest.approx([0.44757, 0.40745], abs=0.004)  # CIE illuminant A


def test_a_mirror_shows_the_environment_the_right_way_round(tmp_path):
    colors = {"blue": [0, 0, 255], "red": [255, 0, 0], "green": [0, 255, 0]}
    sky = np.repeat([[0, 0, 0], *colors.values(), [0, 0, 0]], [8, 16, 16, 16, 8], axis=0)
    scene = {
        "texture": {"metal": True, "color": "#ffffff"},
        "lighting": {"ambient": 1, "environment": save_map(tmp_path, [sky] * 16 + [0 * sky] * 16)},
        "factors": {"ahead": {name: {"lighting": {"environment_turn": turn}} for name, turn in zip(colors, [-90, 0, 90])}},
    }
    clips = render(tmp_path, STILL | scene)
    for name, color in colors.items():
        assert clips[f"ahead-{name}"][0, 120, 160] == pytest.approx(color, abs=1)


def test_an_environment_lights_level_ground_by_its_cosine(tmp_path):
    maps, expected = {}, {}
    for rows in (9, 32):
        sky = np.zeros((rows, 2 * rows))
        bright = rows // 3
        sky[:bright] = sky[rows // 2 :] = 255
        maps[f"{rows}"] = {"lighting": {"environment": save_map(tmp_path, sky, f"{rows}.png")}}
        expected[f"rows-{rows}"] = np.sin(np.pi * bright / rows) ** 2 + np.cos(np.pi * (rows // 2) / rows) ** 2
    light = render_light(tmp_path, STILL | {"texture": CARD, "lighting": {"ambient": 1}, "factors": {"rows": maps}})
    for name, above in expected.items():
        assert light[name][120, 160] == pytest.approx(above, rel=0.015)


def test_a_bright_window_lights_each_wall_by_its_cosine(tmp_path):
    """The wall that faces away from it keeps the rest of the room's light."""
    sky = np.full((32, 64), 40)
    sky[12:16, 30:34] = 255
    camera = {"position": [0, 0.05, 0.8], "look_at": [0, -0.035, 0.212], "fov": 5}
    lighting = {"ambient": 10, "environment": save_map(tmp_path, sky)}
    scene = {"texture": CARD, "camera": camera, "lighting": lighting, "factors": {"lighting.environment_turn": [0, 180]}}
    away, facing = (light[120, 160, 1] for _, light in sorted(render_light(tmp_path, STILL | scene).items()))
    polar, bearing = np.meshgrid((np.arange(12, 16) + 0.5) * np.pi / 32, (np.arange(-2, 2) + 0.5) * np.pi / 32)
    window = (np.sin(polar) ** 2 * np.cos(bearing)).sum() * np.pi / 32**2
    assert facing / away == pytest.approx(1 + window * (1 / linear(40) - 1), rel=0.02)


def test_a_dwa_file_of_floats_keeps_its_light(tmp_path):
    """Both files are (4, 0.5, 0.125) all over, as written by OpenImageIO."""
    images = ROOT / "tests/render/images"
    lighting = {"ambient": 0.2, "environment": str(images / "dwa_float_rgb.exr")}
    light = render_light(tmp_path, STILL | {"texture": CARD, "lighting": lighting})
    assert light[120, 160] == pytest.approx([0.8, 0.1, 0.025], rel=0.025)
    assert "32-bit alpha" in check(tmp_path, 2, lighting={"environment": str(images / "dwa_float_rgba.exr")})


@pytest.mark.parametrize(
    "scene, key, levels, reason",
    [
        ({}, "texture.cues.caustics", [True, False], "opaque"),
        ({"texture": "clear"}, "texture.cues.caustics", [True, False], "needs a lamp"),
        ({"lighting": {"lamps": {"a": {"brightness": 0}}}}, "texture.cues.highlights", [True, False], "needs a lamp"),
        ({"texture": {"preset": "clear", "index": 1}}, "texture.cues.refraction", [True, False], "index of 1"),
        ({"dynamics": "none"}, "texture.color", ["#ff0000", "#0000ff"], "no liquid"),
        ({"lighting": "local"}, "lighting.lamps.overhead.cone", [20, 40], "only a spot"),
        ({"lighting": {"lamps": {"a": {"brightness": 0}}}}, "lighting.lamps.a.temperature", [3000, 6000], "lamp is off"),
        ({"lighting": {"ambient": 0}}, "lighting.surroundings", ["room", "sky"], "ambient is 0"),
        ({"lighting": {"affects": "room"}, "room": BARE_ROOM}, "lighting.ambient", [0.2, 0.4], "no sheet"),
        ({"camera": {"ipd": 0}}, "output.swap_eyes", [True, False], "ipd is 0"),
        ({"head": {"sway": {"amplitude": [0, 0, 0]}}}, "head.sway.period", [1, 2], "no amplitude"),
    ],
)
def test_a_factor_without_effect_is_refused(tmp_path, scene, key, levels, reason):
    message = run("check", write_scene(tmp_path, scene | {"factors": {key: levels}}), status=2).stderr
    assert "changes nothing" in message and reason in message


def test_a_missing_environment_is_named_before_rendering(tmp_path):
    scene = write_scene(tmp_path, {"lighting": {"environment": "absent.exr"}})
    assert "absent.exr" in run("render", scene, "-o", tmp_path / "out", status=2).stderr
    assert not (tmp_path / "out").exists()
