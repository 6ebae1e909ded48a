"""A stretched ball is an ellipsoid, so its outline, normals, flow and shadow are known."""

import numpy as np
import pytest
from harness import read_png_frames
from viewing import Pinhole, render, unit

SIZE, FPS, RADIUS, BALL, FLOOR = (320, 240), 20, 0.04, 16, -0.08
START, VELOCITY, GRAVITY = np.array([-0.06, 0.1, 0]), np.array([0.8, 0.6, 0]), np.array([0, -9.81, 0])


def ellipsoid(frame):
    """Its centre, and the strain of equations 2 to 4."""
    time = frame / FPS
    velocity = VELOCITY + GRAVITY * time
    excess = 4 * np.linalg.norm(velocity)
    stretch, along = (1.8 * excess + 1) / (excess + 1), np.outer(unit(velocity), unit(velocity))
    return START + (velocity + VELOCITY) / 2 * time, RADIUS * (stretch * along + (np.eye(3) - along) / np.sqrt(stretch))


def miss_by(origins, rays, frame):
    """How near each ray comes to the centre, where 1 is the surface."""
    centre, strain = ellipsoid(frame)
    inverse = np.linalg.inv(strain)
    return np.linalg.norm(np.cross((origins - centre) @ inverse, unit(rays @ inverse)), axis=-1)


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    ball = {"radius": RADIUS, "position": START.tolist(), "velocity": VELOCITY.tolist(), "soft": {"tetrahedra": 400}}
    return render(
        tmp_path_factory.mktemp("soft"),
        duration=4 / FPS,
        objects={"ball": {**ball, "cartoon": True, "style": {"threshold": 0, "rate": 4}}},
        lighting={"ambient": 0.1, "lamps": {"top": {"type": "directional", "position": [0, 10, 0], "radius": 0.01}}},
        output={"size": SIZE, "fps": FPS, "stereo": "mono"},
        ground_truth="all",
    )


def truth(out, kind, frame):
    (path,) = (out / "scene.truth").glob(f"*_{kind}.npy")
    return np.load(path)[frame]


@pytest.mark.parametrize("frame", [0, 2])
def test_outline_normals_and_flow(out, frame):
    eye, seen = Pinhole(0, SIZE), truth(out, "masks", frame) == BALL
    miss = miss_by(eye.eye, eye.rays(), frame)
    assert seen.sum() > 500 and seen[miss < 0.98].all() and not seen[miss > 1.01].any()

    (centre, strain), (next_centre, next_strain) = ellipsoid(frame), ellipsoid(frame + 1)
    points = eye.eye + eye.rays()[seen] * truth(out, "depth", frame)[seen][:, None]
    at_rest = (points - centre) @ np.linalg.inv(strain)
    assert np.linalg.norm(truth(out, "normals", frame)[seen] - unit(at_rest @ np.linalg.inv(strain)), axis=1).max() < 0.05

    flow = truth(out, "flow", frame)[seen]
    assert np.abs(flow - (eye.project(next_centre + at_rest @ next_strain) - eye.pixels()[seen])).max() < 0.15
    assert np.abs(flow - (eye.project(points + next_centre - centre) - eye.pixels()[seen])).max() > 2


@pytest.mark.parametrize("frame", [0, 3])
def test_the_shadow_deforms_too(out, frame):
    eye = Pinhole(0, SIZE)
    points = eye.eye + eye.rays() * np.nan_to_num(truth(out, "depth", frame), posinf=0)[..., None]
    on_floor = np.abs(points[..., 1] - FLOOR) < 1e-4
    miss, light = miss_by(points, np.array([0, 1, 0]), frame), read_png_frames(out / "scene")[frame][..., 1].astype(int)
    shaded, lit = light[on_floor & (miss < 0.85)], light[on_floor & (miss > 1.15) & (miss < 1.5)]
    assert len(shaded) > 100 and shaded.max() + 50 < np.percentile(lit, 2)
