"""Containers, faucets and the particle_volume solver against geometry and hydrostatics, through their traces."""

import json

import numpy as np
import pytest
from scipy.spatial import ConvexHull, HalfspaceIntersection
from scipy.spatial.transform import Rotation

from harness import ROOT, run, write_scene
from sim.theory import DENSITY, GRAVITY, frequency, simulate

RADIUS, HEIGHT, WALL, FLOOR = 0.04, 0.1, 0.002, -0.08
CUP = {"size": [2 * RADIUS, HEIGHT, 2 * RADIUS]}
AREA = np.pi * RADIUS**2
TRAY = {"initial": {"dry": True}, "dynamics": {"solver": "particle_volume", "particle_volume": {"cells": 24, "particles": 1000}}}


class Trace:
    def __init__(self, folder, scene):
        self.folder = simulate(folder, scene)

    def __getitem__(self, name):
        return np.load(self.folder / f"{name}.npy").astype(float)

    def assert_conserved(self):
        held = sum(np.load(path).astype(float) for path in self.folder.glob("containers/*.volume.npy"))
        there = held + self["volumes/pool"] + self["volumes/falling"] + self["volumes/spilled"]
        assert np.ptp(there - self["volumes/supplied"]) < 1e-6 * there.max()


def tray(folder, duration, containers, **scene):
    trace = Trace(folder, {**TRAY, "duration": duration, "containers": containers, **scene})
    trace.assert_conserved()
    return trace


@pytest.mark.parametrize("fill", [0.9, 0.7, 0.5])
def test_a_cylinder_first_spills_at_the_tilt_of_geometry(tmp_path, fill):
    tipping = {"rotations": [[0, 0, 0, 0], [3, 0, 0, -60]]}
    trace = tray(tmp_path, 3, {"cup": {**CUP, "fill": fill, "position": [0, 0, 0], "path": tipping}}, output={"fps": 120})
    first = np.argmax(trace["volumes/falling"] > 0)
    assert first / 120 * 20 == pytest.approx(np.degrees(np.arctan((1 - fill) * HEIGHT / RADIUS)), abs=0.5)
    # It leaves at the rim's lowest point.
    lip = Rotation.from_quat(trace["containers/cup.rotation"][first]).apply([RADIUS, WALL + HEIGHT, 0])
    assert np.linalg.norm(trace["particles"][first][trace["alive"][first] > 0] - lip, axis=1).max() < 0.01


def volume_under(corners, level):
    """Of a convex solid, by Qhull."""
    planes = np.vstack([ConvexHull(corners).equations, [0, 1, 0, -level]])
    lowest = corners[np.argmin(corners[:, 1])]
    way = corners.mean(0) - lowest
    inner = lowest + way * min(1, (level - lowest[1]) / way[1] / 2)
    return ConvexHull(HalfspaceIntersection(planes, inner).intersections, qhull_options="QJ").volume


def turned(profile, stretch=1):
    angles = np.linspace(0, 2 * np.pi, 128, endpoint=False)
    return np.array([[r * np.cos(a), y, stretch * r * np.sin(a)] for r, y in profile for a in angles])


SHAPES = {
    "cup": ({**CUP, "base": 0.6}, turned([(0.024, 0), (0.04, 0.1)])),
    "box": ({"shape": "box", "size": [0.1, 0.08, 0.06]}, np.array([[x, y, z] for x in (-0.05, 0.05) for y in (0, 0.08) for z in (-0.03, 0.03)])),
    "spoon": ({"shape": "spoon", "size": [0.06, 0.03, 0.04]}, turned([(0.03 * np.sin(a), 0.03 * (1 - np.cos(a))) for a in np.linspace(0, np.pi / 2, 25)], 2 / 3)),
    "barrel": ({"shape": "profile", "profile": [[0, 0], [0.02, 0], [0.04, 0.04], [0.03, 0.1]]}, turned([(0.02, 0), (0.04, 0.04), (0.03, 0.1)])),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_the_level_follows_tilt_and_volume_and_the_rest_spills(tmp_path, shape):
    settings, corners = SHAPES[shape]
    tipping = {"rotations": [[0, 0, 0, 0], [0.5, 25, 10, -40]]}
    trace = tray(tmp_path, 3.5, {"c": {**settings, "fill": 0.8, "position": [0, 0, 0], "path": tipping}}, output={"fps": 10})
    volumes, levels, whole = trace["containers/c.volume"], trace["containers/c.level"], ConvexHull(corners).volume
    assert volumes[0] == pytest.approx(0.8 * whole, rel=0.006)
    for frame in (2, -1):
        placed = Rotation.from_quat(trace["containers/c.rotation"][frame]).apply(corners + [0, WALL, 0])
        assert volume_under(placed, levels[frame]) == pytest.approx(volumes[frame], abs=0.004 * whole)
    assert levels[-1] == pytest.approx(placed[corners[:, 1] == corners[:, 1].max(), 1].min(), abs=1e-4)
    assert trace["volumes/spilled"][-1] > 0.05 * whole


def test_a_faucet_fills_a_cup_in_free_fall(tmp_path):
    tap = {"position": [0, 0.1, 0], "rate": 1e-4, "start": 0.1, "stop": 1.1}
    trace = tray(tmp_path, 1.5, {"cup": CUP}, faucets={"tap": tap})
    assert trace["containers/cup.volume"][-1] == pytest.approx(1e-4, rel=1e-6)
    assert trace["containers/cup.level"][-1] == pytest.approx(FLOOR + WALL + 1e-4 / AREA, abs=1e-6)
    speed, fall = 1e-4 / (np.pi * 0.006**2), 0.1 - trace["containers/cup.level"][50]
    assert trace["volumes/falling"][50] == pytest.approx(1e-4 * (np.sqrt(speed**2 + 2 * GRAVITY * fall) - speed) / GRAVITY, rel=0.05)
    assert trace["containers/cup.surface"][:7].std() == 0 < trace["containers/cup.surface"][50].std()


def test_a_full_cup_overflows_into_the_bowl_that_it_stands_in(tmp_path):
    containers = {"cup": {**CUP, "fill": 1, "position": [0, FLOOR + WALL, 0]}, "bowl": {"shape": "box", "size": [0.3, 0.05, 0.3]}}
    trace = tray(tmp_path, 2.5, containers, faucets={"tap": {"rate": 5e-5, "stop": 0.5}})
    assert trace["containers/bowl.volume"][-1] == pytest.approx(2.5e-5, rel=0.01)
    assert trace["volumes/spilled"][-1] == 0


@pytest.mark.parametrize("host", ["box", "pool"])
def test_a_dipped_cup_raises_the_level_opens_a_hole_and_skims(tmp_path, host):
    side, height, outside = 0.2, 0.04, np.pi * (RADIUS + WALL) ** 2
    path = {"points": [[time, 0, y, 0] for time, y in [(0, 0.01), (0.5, -0.03), (1, -0.03), (1.5, -0.06), (2.5, -0.06), (3.5, 0.02)]]}
    containers = {"cup": {"size": [2 * RADIUS, height, 2 * RADIUS], "path": path}}
    if host == "box":
        containers["box"] = {"shape": "box", "size": [side, 2 * (-FLOOR - WALL), side], "fill": 0.5}
        trace = tray(tmp_path, 4.5, containers, output={"fps": 10}, dynamics={"solver": "particle_volume"})
        levels, wet, cell = trace["containers/box.level"], trace["containers/box.wet"], trace["containers/box.grid"][0, 2] / 96
        assert (wet[0].sum() - wet[8].sum()) * cell**2 == pytest.approx(outside, rel=0.05)
        assert wet[25].sum() == wet[0].sum() == wet[-1].sum()
        waves = trace["containers/box.surface"].std((1, 2))
        assert waves[0] == 0 and waves[:9].max() > 1e-4
    else:
        trace = tray(tmp_path, 4.5, containers, output={"fps": 10}, initial={}, pool={"size": [side, side]}, dynamics={"solver": "particle_volume", "grid": [40, 40]})
        heights = trace["height"]
        assert heights[8, 20, 20] == pytest.approx(-0.03)
        levels = [frame[frame > -0.029].mean() for frame in heights]
    assert levels[8] == pytest.approx(0.03 * outside / (side**2 - outside), abs=1e-6)
    assert trace["containers/cup.volume"][8] == 0
    assert trace["containers/cup.volume"][-1] == pytest.approx(AREA * height, rel=0.002)
    assert levels[-1] == pytest.approx(-AREA * height / side**2, rel=0.002)


def test_a_jolted_cup_sloshes_with_its_true_period(tmp_path):
    jolt = {"points": [[0, 0, 0, 0], [0.05, 0, 0, 0], [0.25, 0.005, 0, 0], [1, 0.005, 0, 0]]}
    trace = tray(tmp_path, 3, {"cup": {**CUP, "fill": 0.8, "path": jolt}}, dynamics={"solver": "particle_volume"})
    surface = trace["containers/cup.surface"]
    lean = (surface * np.linspace(-1, 1, 96)).sum((1, 2))
    assert lean[7] < 0  # it piles up at the wall behind
    spectrum = np.abs(np.fft.rfft(lean[20:] * np.hanning(160), 1 << 14))
    assert np.argmax(spectrum) * 60 / (1 << 14) == pytest.approx(frequency(1.84118 / RADIUS, 0.08, 0) / 2 / np.pi, rel=0.03)
    assert np.abs(surface.mean((1, 2))).max() < 1e-8


def test_objects_float_sink_and_ride_in_a_container(tmp_path):
    lift = {"points": [[0, 0, FLOOR, 0], [1, 0, FLOOR, 0], [2, 0.05, 0.02, 0], [3, 0.05, 0.02, 0]]}
    objects = {
        "cork": {"radius": 0.01, "density": DENSITY / 2, "position": [0.02, 0.03, 0]},
        "stone": {"radius": 0.01, "position": [-0.02, 0.03, 0]},
    }
    trace = tray(tmp_path, 4, {"cup": {**CUP, "fill": 0.5, "path": lift}}, objects=objects, liquid={"viscosity": 0.05}, output={"fps": 10})
    level = 0.02 + WALL + HEIGHT / 2 + 1.5 * 4 / 3 * np.pi * 0.01**3 / AREA
    assert trace["containers/cup.level"][-1] == pytest.approx(level, abs=5e-5)
    assert trace["objects/cork"][-1, 1] == pytest.approx(level, abs=1e-3)
    assert trace["objects/stone"][-1, 1] == pytest.approx(0.02 + WALL + 0.01, abs=1e-5)
    assert trace["containers/cup.surface"][4].std() > 1e-4


def test_the_pool_alone_has_the_waves_of_the_wave_equation(tmp_path):
    scene = {"duration": 0.5, "output": {"fps": 10}, "objects": {"ball": {"drop": {"height": 0.05, "at": [0.02, 0]}}}}
    own, other = (
        Trace(tmp_path / name, {**scene, "dynamics": {"solver": name, "grid": [96, 96], "steps_per_second": 960, name: {"speed": 0.4}}})
        for name in ("particle_volume", "wave_equation")
    )
    assert np.array_equal(own["objects/ball"], other["objects/ball"])
    assert np.corrcoef(own["height"][-1].ravel(), other["height"][-1].ravel())[0, 1] > 0.95
    assert own["height"][-1].std() == pytest.approx(other["height"][-1].std(), rel=0.1)
    assert own["height"][-1].mean() == pytest.approx(other["height"][-1].mean(), rel=1e-3)


@pytest.mark.parametrize("name", ["pouring", "skimming", "stirring"])
def test_a_shipped_scene_keeps_its_liquid_off_the_tray(tmp_path, name):
    scene = json.loads((ROOT / f"scenes/{name}.json").read_text())
    trace = Trace(tmp_path, {**scene, "dynamics": TRAY["dynamics"], "output": {"fps": 4}})
    trace.assert_conserved()
    assert trace["volumes/falling"].max() > 0 == trace["volumes/spilled"][-1]


def test_recorded_paths_lead_containers_and_objects(tmp_path):
    times = np.arange(2001) / 1000
    places = np.stack([0.05 * np.sin(3 * times), 0.1 + 0.01 * times, 0.02 * times], 1)
    turns = Rotation.from_rotvec(np.outer(times, [0.3, 1.9, -0.2]))
    flipped = turns.as_quat() * np.where(np.arange(2001) % 3, 1, -1)[:, None]
    rows = np.column_stack([5000 + 1000 * times, 1000 * places, flipped])
    np.savetxt(tmp_path / "hand.csv", rows, delimiter=";", header="time (ms);x (mm);y (mm);z (mm);qx;qy;qz;qw", comments="")
    led = {"path": {"recording": "hand.csv"}}
    trace = tray(tmp_path, 2, {"cup": {**led, "fill": 0.1}}, objects={"box": {**led, "shape": "box"}}, output={"fps": 30})
    at = np.arange(60) / 30
    for name in ("containers/cup", "objects/box"):
        assert np.allclose(trace[name], np.stack([0.05 * np.sin(3 * at), 0.1 + 0.01 * at, 0.02 * at], 1), atol=1e-6)
        assert (Rotation.from_quat(trace[f"{name}.rotation"]) * Rotation.from_rotvec(np.outer(-at, [0.3, 1.9, -0.2]))).magnitude().max() < 1e-5


def test_compare_sees_a_change_of_volume(tmp_path):
    a, b = (tray(tmp_path / str(fill), 0.1, {"cup": {"fill": fill}}).folder for fill in (0.5, 0.501))
    run("compare", a, a)
    assert "containers/cup.volume" in run("compare", a, b, status=1).stdout
    run("simulate", tmp_path / "0.501/scene.json", "-o", a.parent, "--force")
    run("compare", a, b)


VASE = {"shape": "profile", "profile": [[0.04, 0], [0.02, 0.05], [0.04, 0.1]]}


@pytest.mark.parametrize(
    "scene, key, complaint",
    [
        ({"containers": {"a": VASE}}, "containers.a.profile", "concave"),
        ({"containers": {"a": {"shape": "profile", "profile": [[0.02, 0.1], [0.04, 0]]}}}, "containers.a.profile", "row 2 must be higher"),
        ({"containers": {"a": {"position": [0, -0.1, 0]}}}, "containers.a.position", "into the floor"),
        ({"containers": {"a": {"position": [0.2, -0.08, 0]}}}, "containers.a.position", "in a wall of the pool"),
        ({"containers": {"a": {}, "b": {"position": [0.03, -0.08, 0]}}}, "containers.b.position", "each other's walls"),
        ({"containers": {"a": {"path": {"recording": "low.csv"}}}}, "containers.a.path.recording", "at 1 s the container is"),
        ({"objects": {"a": {"path": {"recording": "low.csv"}}}}, "objects.a.path.recording", "in row 2"),
        ({"containers": {"a": {}}, "faucets": {"b": {"position": [0.036, 0, 0]}}}, "faucets.b.position", "inside the wall of a"),
        ({"containers": {"a": {}}, "pool": {"obstacles": {"post": {"size": [0.2, 0.2]}}}}, "containers.a.position", "in a wall"),
        ({"containers": {"a": {}}, "pool": {"obstacles": {"post": {"size": [0.02, 0.02]}}}}, "containers.a.position", "in a wall"),
        ({"containers": {"a": {"position": [0.5, 0, 0], "fill": 0.5}}, "dynamics": "sph"}, "containers.a.position", "inside a wall"),
        ({"faucets": {"a": {"position": [0, -0.02, 0]}}, "pool": {"obstacles": {"post": {}}}}, "faucets.a.position", "inside a wall"),
        ({"faucets": {"a": {"position": [0.5, 0.1, 0]}}, "dynamics": "hybrid", "initial": {}}, "faucets.a.position", "inside a wall"),
        ({"faucets": {"a": {}}, "dynamics": {"solver": "particle_volume", "particle_volume": {"particle_radius": 1}}}, "dynamics.particle_volume.particle_radius", "too large"),
        ({"faucets": {"a": {"rate": 1}}}, "faucets.a.rate", "a litre a second is 0.001"),
        ({"faucets": {"a": {"start": 2, "stop": 1}}}, "faucets.a.stop", "before it opens"),
        ({"containers": {"a": {}}, "dynamics": "iwave"}, "containers", "particle_volume"),
        ({"dynamics": "iwave"}, "initial.dry", "particle_volume"),
    ],
)
def test_a_scene_that_cannot_work_is_refused(tmp_path, scene, key, complaint):
    (tmp_path / "low.csv").write_text("time,x,y,z\n0,0,0,0\n1,0,-0.2,0\n")
    message = run("check", write_scene(tmp_path, {**TRAY, **scene}), status=2).stderr
    assert f" {key}: " in message and complaint in message
