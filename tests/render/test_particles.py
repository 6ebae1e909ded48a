"""Pictures and ground truth of particles, against a height field and against optics."""

import numpy as np
import pytest
from render.optics import NO_CUES, WHITE_TILES, Eye, render
from viewing import to_light

LIQUID = 1
SPH = {"preset": "sph", "sph": {"particle_radius": 0.004}}
POOL = {"size": [0.16, 0.16], "depth": 0.048}
CAMERA = {"position": [0, 0.25, 0.2]}
# A slab in mid-air, 48 mm thick.
SLAB = {"block": {"min": [-0.056, 0.016, -0.056], "max": [0.056, 0.064, 0.056]}}


def test_still_particles_look_like_a_still_height_field(tmp_path):
    dynamics = {"field": {"dynamics": {"preset": "iwave", "grid": [32, 32]}}, "particles": {"dynamics": SPH}}
    scene = {"pool": POOL, "camera": CAMERA, "texture": "clear", "lighting": "local", "factors": {"kind": dynamics}}
    clips = render(tmp_path, scene)
    field, particles = (clips[f"kind-{name}"][0].astype(float) for name in dynamics)
    assert 10 * np.log10(255**2 / np.mean((field - particles) ** 2)) > 33


def test_the_floor_beside_a_block_is_the_same_under_a_height_field(tmp_path):
    dynamics = {"field": {"dynamics": {"preset": "shallow_water", "grid": [32, 32]}}, "particles": {"dynamics": SPH}}
    block = {"min": [-0.08, -0.048, -0.08], "max": [-0.048, -0.016, 0.08]}
    scene = {"pool": {**POOL, "bed": {"color": "#c08040"}}, "camera": CAMERA, "initial": {"block": block}}
    clips = render(tmp_path, {**scene, "factors": {"kind": dynamics}})
    field, particles = (clips[f"kind-{name}"][0, :, 160:].astype(int) for name in dynamics)
    assert np.abs(field - particles).mean() < 0.5


def test_a_slab_in_the_air_absorbs_by_its_thickness(tmp_path):
    absorption = np.array([20, 10, 3])
    texture = {"preset": "clear", "cues": {**NO_CUES, "absorption": True}}
    scene = {"pool": POOL, "camera": {"position": [0, 0.6, 0.001], "fov": 20}, "dynamics": SPH, "initial": SLAB}
    factors = {"dye": {name: {"texture": {"absorption": (absorption * on).tolist()}} for on, name in enumerate("ab")}}
    clips = render(tmp_path, {**scene, "texture": texture, "factors": factors})
    clear, dyed = (to_light(clips[f"dye-{name}"][0, 110:130, 150:170]).mean((0, 1)) for name in "ab")
    assert -np.log(dyed / clear) / absorption == pytest.approx([0.048] * 3, abs=0.002)


def test_both_eyes_see_one_surface_and_its_flow_is_its_fall(tmp_path):
    size, fps = (160, 120), 50
    output = {"stereo": "side_by_side", "size": [2 * size[0], size[1]], "fps": fps}
    scene = {"pool": POOL, "camera": CAMERA, "dynamics": SPH, "initial": SLAB, "output": output, "ground_truth": "all"}
    frames = render(tmp_path, scene, frames=3)["scene"]
    for side, (name, offset) in enumerate({"left": -0.0315, "right": 0.0315}.items()):
        depth, masks, normals, flow = (
            np.load(tmp_path / f"out/scene.truth/{name}_{kind}.npy")[1] for kind in ("depth", "masks", "normals", "flow")
        )
        eye = Eye(CAMERA, size, offset)
        liquid = masks == LIQUID
        rays = eye.rays()[liquid]
        points = eye.position + rays * (depth[liquid] / (rays @ eye.forward))[:, None]
        top = (np.abs(points[:, [0, 2]]) < 0.03).all(1)
        assert top.sum() > 500
        assert points[top, 1] == pytest.approx(0.064 - 9.81 / 2 / fps**2, abs=0.001)
        assert normals[liquid][top, 1].min() > np.cos(np.radians(5))
        fall = [0, 9.81 / 2 * 3 / fps**2, 0]
        moves = [eye.pixel_of(point - fall) - eye.pixel_of(point) for point in points[top]]
        assert np.abs(flow[liquid][top] - moves).max() < 0.2

        picture = frames[1][:, side * size[0] : (side + 1) * size[0]].astype(int)
        is_blue = picture[..., 2] - picture[..., 0] > 40
        assert (is_blue != liquid).sum() < 0.04 * liquid.sum()


def test_matching_tones_liquid_behind_a_stream_once(tmp_path):
    """Without any cue a stream cannot be seen against the pool, however the liquid is toned."""
    texture = {"preset": "clear", "tiles": WHITE_TILES, "cues": {**NO_CUES, "refraction": False}}
    tap = {"position": [-0.03, 0.03, 0], "direction": [1, 0, 0], "radius": 0.01, "visible": False}
    scene = {"pool": {"size": [0.3, 0.3]}, "camera": {"position": [0, 0.3, 0.001], "fov": 20}, "faucets": {"tap": tap}}
    scene |= {"dynamics": "particle_volume", "texture": texture, "match": {"luminance": 0.1}, "ground_truth": "all"}
    frame = render(tmp_path, {**scene, "output": {"size": [64, 48], "fps": 20}}, frames=2)["scene"][1]
    assert (np.load(next(tmp_path.rglob("*depth.npy")))[1] < 0.28).sum() > 100
    assert np.ptp(frame[..., 1]) <= 3
