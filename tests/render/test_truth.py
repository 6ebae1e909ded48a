"""Ground truth against rays traced here, and its life in the output folder."""

import json

import numpy as np
import pytest
from harness import read_png_frames, run
from render.optics import BARE_ROOM
from scipy.fft import dctn
from viewing import EYE, FALLING, Pinhole, check, render, unit

SIZE, GRID, FPS = (160, 120), 64, 20
LIQUID, POOL, SHEET, BRICK, BALL = 1, 2, 3, 4, 16
SIDES = {"left": -1, "right": 1}


def head_at(frame):
    return EYE + 0.05 * np.sin(2 * np.pi * frame / FPS) * Pinhole(0, SIZE).right


def ball_at(frame):
    return np.array([0.05, 0.2 - 9.81 / 2 * (frame / FPS) ** 2, 0.02])


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    """A standing wave, a falling ball and a swaying head."""
    folder = tmp_path_factory.mktemp("truth")
    places = (np.arange(GRID) + 0.5) / GRID
    np.save(folder / "wave.npy", 0.008 * np.outer(np.cos(2 * np.pi * places), np.cos(3 * np.pi * places)))
    out = render(
        folder,
        duration=3 / FPS,
        dynamics={"solver": "iwave", "grid": [GRID, GRID]},
        initial={"height": "wave.npy"},
        objects=FALLING,
        head={"sway": {"period": 1}},
        room={"backdrop": "#0000ff"},
        output={"size": [2 * SIZE[0], SIZE[1]], "fps": FPS},
        ground_truth="all",
    )
    run("simulate", folder / "scene.json", "-o", folder / "traces")
    return out


def wave_at(out, frame):
    """The height as a function of points, from the simulation's own cosine series."""
    (path,) = (out.parent / "traces").rglob("height.npy")
    weights = np.where(np.arange(GRID), 1, 0.5) / GRID
    series = dctn(np.load(path)[frame].astype(float)) * np.outer(weights, weights)
    waves = lambda along: np.cos(np.pi * np.outer(along / 0.4 + 0.5, np.arange(GRID)))
    return lambda points: ((waves(points[:, 2]) @ series) * waves(points[:, 0])).sum(1)


class Sight:
    def __init__(self, out, name, frame=1):
        for kind in ["depth", "disparity", "normals", "flow", "masks"]:
            setattr(self, kind, np.load(out / "scene.truth" / f"{name}_{kind}.npy")[frame])
        self.eye = Pinhole(SIDES[name], SIZE, head_at(frame))
        self.points = self.eye.eye + self.eye.rays() * np.where(self.masks > 0, self.depth, np.nan)[..., None]


@pytest.mark.parametrize("name", SIDES)
def test_solids(out, name):
    sight = Sight(out, name)
    points, normals, masks = sight.points, sight.normals, sight.masks
    assert set(np.unique(masks)) == {0, LIQUID, POOL, SHEET, BRICK, BALL} and masks.dtype == np.uint8
    assert np.allclose(points[masks == SHEET][:, 1], -0.08, atol=5e-5) and (normals[masks == SHEET] == [0, 1, 0]).all()
    reach = (points * normals).sum(-1)[masks == POOL]  # the rim's top, and the walls' outsides and insides
    assert np.abs(reach[:, None] - [0.012, 0.212, -0.2]).min(1).max() < 5e-5

    miss = np.linalg.norm(np.cross(unit(sight.eye.rays()), ball_at(1) - sight.eye.eye), axis=-1)
    assert ((masks == BALL) == (miss < 0.04))[np.abs(miss - 0.04) > 1e-5].all()
    assert np.allclose(points[masks == BALL], ball_at(1) + 0.04 * normals[masks == BALL], atol=1e-5)
    assert ((normals * sight.eye.rays()).sum(-1)[masks == BALL] < 0).all()

    empty = masks == 0
    assert np.isinf(sight.depth[empty]).all() and not normals[empty].any()
    assert np.isnan(sight.disparity[empty]).all() and np.isnan(sight.flow[empty]).all()
    picture = np.split(read_png_frames(out / "scene")[1], 2, axis=1)[name == "right"]
    blue = (picture == [0, 0, 255]).all(-1)
    assert not blue[~empty].any() and blue[empty].mean() > 0.95


@pytest.mark.parametrize("name", SIDES)
def test_the_liquid(out, name):
    sight, height = Sight(out, name), wave_at(out, 1)
    points = sight.points[sight.masks == LIQUID]
    assert len(points) > 2000 and np.ptp(points[:, 1]) > 0.01 and np.abs(points[:, ::2]).max() <= 0.2 + 1e-6
    assert np.abs(points[:, 1] - height(points)).max() < 5e-5
    slopes = [(height(points + step) - height(points - step)) / 2e-5 for step in np.eye(3)[::2] * 1e-5]
    expected = unit(np.stack([-slopes[0], np.ones(len(points)), -slopes[1]], -1))
    errors = np.abs(sight.normals[sight.masks == LIQUID] - expected).max(1)
    # Between the last cell's centre and the wall, the drawn slope is that cell's.
    assert errors[np.abs(points[:, ::2]).max(1) < 0.2 - 0.2 / GRID].max() < 0.002 and errors.max() < 0.02


def test_ripples_that_a_low_eye_grazes(tmp_path):
    places = ((np.arange(GRID) + 0.5) / GRID - 0.5) * 0.4
    heights = 0.004 * np.cos(2 * np.pi * places / 0.05)
    np.save(tmp_path / "wave.npy", np.outer(heights, np.ones(GRID)))
    eye = np.array([0.05, 0.07, 0.36])
    out = render(tmp_path, dynamics={"solver": "iwave", "grid": [GRID, GRID]}, initial={"height": "wave.npy"},
                 room=BARE_ROOM, camera={"position": eye.tolist()}, output={"size": SIZE, "stereo": "mono"},
                 ground_truth={"depth": True, "masks": True})
    depth, masks = (np.load(out / "scene.truth" / f"mono_{kind}.npy")[0] for kind in ("depth", "masks"))
    points = eye + Pinhole(0, SIZE, eye).rays()[masks == LIQUID] * depth[masks == LIQUID, None]
    # Cells that are this few pixels wide are joined by straight lines.
    assert len(points) > 1000 and np.abs(points[:, 1] - np.interp(points[:, 2], places, heights)).max() < 5e-5


@pytest.mark.parametrize("name", SIDES)
def test_disparity_and_flow(out, name):
    sight = Sight(out, name)
    seen = sight.masks > 0
    left, right = (Pinhole(side, SIZE, head_at(1)).project(sight.points) for side in SIDES.values())
    assert np.allclose(sight.disparity[seen], (left - right)[seen][:, 0], atol=1e-3)
    assert (sight.disparity[sight.masks == BALL] > 0).all()

    moved = sight.points.copy()
    moved[sight.masks == BALL] += ball_at(2) - ball_at(1)
    moved[sight.masks == LIQUID, 1] = wave_at(out, 2)(moved[sight.masks == LIQUID])
    expected = Pinhole(SIDES[name], SIZE, head_at(2)).project(moved) - sight.eye.pixels()
    assert np.abs(sight.flow - expected)[seen].max() < 0.01 and np.abs(moved - sight.points)[sight.masks == LIQUID].max() > 0.003
    assert np.load(out / "scene.truth" / f"{name}_flow.npy").shape == (2, SIZE[1], SIZE[0], 2)


def test_arrays_live_and_die_with_their_clip(tmp_path):
    out = render(tmp_path, objects=FALLING, room=BARE_ROOM, ground_truth={"depth": True, "masks": True})
    again = lambda *options, status=0: run("render", tmp_path / "scene.json", "-o", out, "--json", *options, status=status)
    depth, sidecar = out / "scene.truth/left_depth.npy", out / "scene.json"
    original = depth.read_bytes()
    assert json.loads(sidecar.read_text())["ground_truth"]["labels"]["objects"] == {"ball": BALL}
    assert json.loads(again().stdout)["rendered"] == 0

    depth.write_bytes(original[:-4])
    assert "scene.truth would change" in again(status=2).stderr
    depth.unlink()
    assert json.loads(again().stdout)["rendered"] == 1 and depth.read_bytes() == original
    sidecar.unlink()
    again()

    mine = out / "scene.truth/notes.txt"
    mine.write_text("keep")
    assert "in the way" in again("--force", "--set", "seed=2", "--set", "camera.fov=50", status=2).stderr
    mine.unlink()
    again("--force", "--set", "ground_truth.depth=false", "--set", "ground_truth.masks=false")
    assert sorted(path.name for path in out.iterdir()) == ["conditions.csv", "index.html", "scene", "scene.json"]


def test_the_estimate_of_memory_counts_ground_truth(tmp_path):
    without, with_truth = (check(tmp_path, output={"size": [2000, 1000]}, ground_truth=kind)["memory_bytes"] for kind in ("none", "all"))
    assert with_truth - without > 2000 * 1000 * 2 * 16  # four floats a pixel, at two instants
