"""Rigid bodies against mechanics, through their traces. Draught and terminal speed are validation cases."""

import json

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from harness import run, write_scene
from meshes import cuboid, globe, ring, saved
from sim.theory import DENSITY, GRAVITY, heights, simulate, solvers_that_accept

COARSE = {"solver": "wave_equation", "grid": [16, 16]}
DRY = {"solver": "none"}


def motion(folder, objects, duration, **scene):
    """Each object's places and rotations."""
    trace = simulate(folder, {"duration": duration, "dynamics": COARSE, "objects": objects, **scene})
    return [
        (np.load(trace / f"objects/{name}.npy").astype(float), Rotation.from_quat(np.load(trace / f"objects/{name}.rotation.npy")))
        for name in objects
    ]


def box(*size):
    return {"shape": "box", "size": size}


def tilt(rotation):
    """Degrees between the body's y axis and the vertical."""
    return np.degrees(np.arccos(np.clip(rotation.apply([0, 1, 0])[..., 1], -1, 1)))


# A long square bar floats flat below 0.211 of the liquid's density, and on an edge from 0.281 to 0.719. Between
# them it heels by tan^2 = 12 s (1 - s) - 2.
@pytest.mark.parametrize("share, heel", [(0.1, 0), (0.24, np.degrees(np.arctan(np.sqrt(12 * 0.24 * 0.76 - 2)))), (0.5, 45), (0.9, 0)])
def test_a_square_bar_floats_at_its_stable_heel(tmp_path, share, heel):
    bar = {**box(0.12, 0.02, 0.02), "density": share * DENSITY, "position": [0, 0.01 - 0.02 * share, 0], "rotation": [10, 0, 0]}
    ((_, rotations),) = motion(tmp_path, {"bar": bar}, 8, liquid={"viscosity": 0.03})
    assert tilt(rotations[-1]) == pytest.approx(heel, abs=0.5)


def test_a_plank_set_on_end_falls_flat_and_so_does_its_mesh(tmp_path):
    start = {"density": 500, "position": [0, 0, 0], "rotation": [0, 0, 80]}
    mesh = {**saved(tmp_path, cuboid([6, 1, 3])), "length": 0.06}
    ((places, rotations),) = motion(tmp_path / "box", {"a": {**box(0.06, 0.01, 0.03), **start}}, 3)
    ((mesh_places, mesh_rotations),) = motion(tmp_path / "mesh", {"a": {**mesh, **start}}, 3)
    assert tilt(rotations[-1]) < 0.5
    assert np.abs(mesh_places - places).max() < 5e-4 and np.abs(tilt(mesh_rotations) - tilt(rotations)).max() < 2


def test_a_tumbling_box_keeps_its_angular_momentum(tmp_path):
    size, spin = np.array([0.06, 0.02, 0.04]), np.array([30, 10, 900])
    tumbler = {**box(*size), "position": [0, 10, 0], "spin": spin.tolist()}
    ((_, rotations),) = motion(tmp_path, {"a": tumbler}, 1, dynamics=DRY, output={"fps": 500, "format": "png"})
    inertia = np.sum(size**2) - size**2
    own_spins = (rotations[:-1].inv() * rotations[1:]).as_rotvec(degrees=True) * 500
    momenta = (rotations[:-1] * Rotation.from_rotvec(own_spins / 1000, degrees=True)).apply(inertia * own_spins)
    assert np.abs(momenta - inertia * spin).max() < 0.002 * np.linalg.norm(inertia * spin)
    assert own_spins[:, 2].min() < -800  # it flips over, as one does that spins about its middle axis


@pytest.mark.parametrize("first, second", [("ball", "ball"), ("ball", "box"), ("box", "box"), ("mesh", "ball"), ("box", "mesh")])
def test_a_collision_keeps_momentum_and_its_share_of_speed(tmp_path, first, second):
    shapes = {"ball": {"radius": 0.02}, "box": box(0.04, 0.04, 0.04), "mesh": {**saved(tmp_path, cuboid([1, 1, 1])), "length": 0.04}}
    volumes = {"ball": np.pi / 6, "box": 1, "mesh": 1}
    objects = {
        "a": {**shapes[first], "density": 900, "restitution": 0.6, "position": [-0.05, 1, 0], "velocity": [0.5, 0, 0]},
        "b": {**shapes[second], "density": 2700, "restitution": 0.9, "position": [0.05, 1, 0], "velocity": [-0.2, 0, 0]},
    }
    after = np.array([(places[-1, 0] - places[-4, 0]) * 20 for places, _ in motion(tmp_path, objects, 0.2, dynamics=DRY)])
    masses = np.array([900 * volumes[first], 2700 * volumes[second]])
    assert masses @ after == pytest.approx(masses @ [0.5, -0.2], abs=1e-4 * masses.sum())
    assert after[1] - after[0] == pytest.approx(0.6 * 0.7, rel=0.02)


def test_a_sliding_box_stops_and_a_sliding_ball_rolls(tmp_path):
    push = {"friction": 0.25, "velocity": [0.7, 0, 0]}
    objects = {"box": {**box(0.04, 0.02, 0.04), **push, "position": [-0.15, -0.07, 0.1]}, "ball": {**push, "position": [-0.15, -0.065, 0]}}
    (slid, _), (rolled, _) = motion(tmp_path, objects, 0.4, dynamics=DRY)
    assert slid[-1, 0] - slid[0, 0] == pytest.approx(0.7**2 / (2 * 0.25 * GRAVITY), rel=0.01)
    assert (rolled[-1, 0] - rolled[-2, 0]) * 60 == pytest.approx(5 / 7 * 0.7, rel=0.01)


def test_a_stack_stands_and_a_ball_nests_in_a_ring(tmp_path):
    objects = {str(i): {**box(0.05, 0.02, 0.05), "position": [0.1, -0.069 + 0.021 * i, 0], "rotation": [0, 20 * i, 0]} for i in range(3)}
    objects["ring"] = {**saved(tmp_path, ring(0.25)), "length": 0.08, "position": [-0.1, -0.069, 0]}
    objects["ball"] = {"radius": 0.025, "friction": 0, "position": [-0.1, -0.04, 0]}
    *stack, _, (ball, _) = motion(tmp_path, objects, 0.5, dynamics=DRY)
    for i, (places, _) in enumerate(stack):
        assert places[-1] == pytest.approx([0.1, -0.07 + 0.02 * i, 0], abs=2e-4)
    assert ball[-1, 1] == pytest.approx(-0.07 + np.sqrt(0.035**2 - 0.03**2), abs=5e-4)


@pytest.mark.parametrize("pool, x", [({}, 0.2), ({"shape": "round"}, 0.2), ({"obstacles": {"post": {"at": [0.13, 0], "size": [0.08, 0.08]}}}, 0.09)])
def test_walls_and_obstacles_turn_bodies_back(tmp_path, pool, x):
    throw = {"restitution": 1, "friction": 0, "position": [0, 0.5, 0], "velocity": [1, 0, 0]}
    for name, shape in [("ball", {"radius": 0.02}), ("box", box(0.04, 0.02, 0.004))]:
        ((places, _),) = motion(tmp_path / name, {name: {**shape, **throw}}, 0.3, pool=pool)
        assert places[-1, 0] == pytest.approx(2 * (x - 0.02) - 17 / 60, abs=0.002)


def test_backspin_lifts_a_ball_and_a_slanted_plate_glides(tmp_path):
    ball = {"density": DENSITY, "velocity": [0.3, 0, 0], "spin": [0, 0, 2000], "position": [-0.1, -0.3, 0.1]}
    plate = {**box(0.05, 0.002, 0.05), "rotation": [0, 0, -25], "position": [0, -0.1, 0]}
    (lifted, _), (glided, _) = motion(tmp_path, {"ball": ball, "plate": plate}, 0.2, pool={"depth": 1})
    assert lifted[-1, 1] - lifted[0, 1] > 0.005 and glided[-1, 0] > 0.005


@pytest.mark.full_size
def test_two_way_coupling_settles_under_every_solver(tmp_path):
    kinds = [({"radius": 0.02}, 1), (box(0.06, 0.01, 0.04), 5), (box(0.04, 0.03, 0.04), 950), ({"radius": 0.02}, 20000)]
    objects = {
        str(i): {**shape, "density": density, "coupling": "two_way", "position": [0.16 * (i % 2) - 0.08, 0.04, 0.16 * (i // 2) - 0.08], "rotation": [8, 0, 5]}
        for i, (shape, density) in enumerate(kinds)
    }
    calm = {"push": 0, "undertow": 0, "particles": 100}
    scene = {"duration": 5, "dynamics": {"grid": [48, 48], "damping": 1, "breaking_wave": calm, "hybrid": {"particles": 700}}, "objects": objects, "output": {"fps": 20}}
    solvers = solvers_that_accept(tmp_path, scene)
    assert {"iwave", "wave_particles", "wave_equation", "spectral", "sines", "ocean"} <= set(solvers)
    for solver in set(solvers) - {"none"}:
        trace = simulate(tmp_path / solver, {**scene, "dynamics": {**scene["dynamics"], "solver": solver}})
        places = np.array([np.load(trace / f"objects/{name}.npy") for name in objects])
        assert places[..., 1].max() < 0.06 and places[3, -1, 1] == pytest.approx(-0.06), solver
        if (trace / "height.npy").exists():
            waves = heights(trace).std(axis=(1, 2))
            assert waves[-20:].max() < (1.2 if solver in ("sines", "ocean") else 0.3) * waves[:20].max(), solver


def test_a_wide_raft_comes_to_rest(tmp_path):
    raft = {**box(0.2, 0.03, 0.15), "density": 700, "coupling": "two_way", "position": [0, 0.01, 0], "rotation": [3, 0, 2]}
    scene = {"duration": 15, "dynamics": {"grid": [48, 48]}, "objects": {"raft": raft}, "output": {"fps": 10}}
    waves = heights(simulate(tmp_path, scene)).std(axis=(1, 2))
    assert waves[-10:].max() < 0.05 * waves.max()


def test_a_box_rests_on_a_sloping_bed_and_a_ball_rolls_down_it(tmp_path):
    pool = {"bed": {"shape": "slope", "height": 0.06, "at": [-0.2, 0]}}
    objects = {"box": {**box(0.04, 0.01, 0.04), "position": [0, -0.03, 0.1]}, "ball": {"position": [0, -0.02, 0]}}
    (lying, rotations), (rolled, _) = motion(tmp_path, objects, 2, pool=pool, dynamics={"solver": "pipes", "grid": [32, 32]})
    slope = np.arctan(0.06 / 0.4)
    assert tilt(rotations[-1]) == pytest.approx(np.degrees(slope), abs=0.1) and abs(lying[-1, 0]) < 0.01
    assert lying[-1, 1] == pytest.approx(-0.05 + 0.15 * lying[-1, 0] + 0.005 / np.cos(slope), abs=1e-4)
    assert rolled[-1, 0] == pytest.approx(-0.185, abs=1e-3)


def test_a_raft_rides_long_waves_only_if_it_feels_them(tmp_path):
    raft = {**box(0.03, 0.004, 0.03), "density": 500, "position": [0, 0, 0]}
    dynamics = {"solver": "sines", "grid": [41, 41], "sines": {"count": 1, "wavelength": 1, "height": 0.01}}
    objects = {"free": {**raft, "coupling": "two_way"}, "deaf": {**raft, "position": [0, 0, 0.1]}}
    trace = simulate(tmp_path, {"duration": 2, "dynamics": dynamics, "objects": objects})
    free, deaf = (np.load(trace / f"objects/{name}.npy")[60:] for name in objects)
    columns, rows = np.rint(free[:, ::2] / 0.4 * 41 + 20).astype(int).T
    surface = heights(trace)[np.arange(60, 120), rows, columns]
    assert np.std(free[:, 1] - surface) < 0.15 * surface.std() and np.abs(deaf[:, 1]).max() < 1e-5


def test_one_way_paths_are_the_same_bits_under_every_solver(tmp_path):
    objects = {
        "box": {**box(0.05, 0.02, 0.03), "density": 600, "rotation": [20, 0, 30], "position": [0, 0.03, 0]},
        "mesh": {**saved(tmp_path, globe(30)), "length": 0.03, "drop": {"at": [0.01, 0], "height": 0.1}},
    }
    first = motion(tmp_path / "first", objects, 1)
    second = motion(tmp_path / "second", objects, 1, dynamics={"solver": "iwave", "grid": [20, 24]})
    assert abs(first[1][0][-1, 0] - 0.01) > 0.005  # they met
    assert all(np.array_equal(a[0], b[0]) for a, b in zip(first, second))


def test_a_path_is_kept_and_its_wake_is_a_mach_cone(tmp_path):
    boat = {"radius": 0.006, "path": {"points": [[0, -0.15, 0, 0], [0.6, 0.15, 0, 0]]}}
    dynamics = {"solver": "wave_equation", "grid": [128, 128], "wave_equation": {"speed": 0.25}}
    trace = simulate(tmp_path, {"duration": 0.6, "dynamics": dynamics, "objects": {"boat": boat}})
    assert np.load(trace / "objects/boat.npy")[:, 0] == pytest.approx(-0.15 + np.arange(36) / 120, abs=1e-6)
    # The boat is at x = 0.1. Each column's front is where its waves are strongest.
    columns = np.arange(66, 86)
    fronts = 64 + np.argmax(heights(trace)[30, 64:, columns], axis=1)
    assert np.degrees(np.arctan(-np.polyfit(columns, fronts, 1)[0])) == pytest.approx(30, abs=2)


def test_a_guided_body_pushes_a_free_one(tmp_path):
    blade = {**box(0.01, 0.04, 0.1), "path": {"points": [[0, -0.1, 0, 0], [1, 0.1, 0, 0]]}}
    (pusher, _), (cork, _) = motion(tmp_path, {"blade": blade, "cork": {"density": 499, "position": [0, 0, 0]}}, 1)
    assert np.min(cork[:, 0] - pusher[:, 0]) == pytest.approx(0.02, abs=3e-4)


@pytest.mark.parametrize(
    "thing, words",
    [
        ({"shape": "mesh"}, "needs its file"),
        (box(0.5, 0.01, 0.01), "does not fit"),
        ({**box(0.1, 0.01, 0.01), "rotation": [0, 0, 90], "position": [0, -0.05, 0]}, "into the floor"),
        ({"path": {"points": [[1, 0, 0, 0], [0, 0.1, 0, 0]]}}, "times must rise"),
        ({"path": {"points": [[0, 0, 0, 0], [1, 0.3, 0, 0]]}}, "in row 2"),
        ({"path": {"points": [[0, 0, 0, 0], [1, 0.1, 0, 0]], "loop": True}}, "must end as it begins"),
        ({"path": {}, "drop": {}}, "not both"),
    ],
)
def test_check_names_what_cannot_be(tmp_path, thing, words):
    assert words in run("check", write_scene(tmp_path, {"objects": {"thing": thing}}), status=2).stderr


def test_keys_that_do_nothing_are_listed(tmp_path):
    objects = {"a": {**box(0.02, 0.02, 0.02), "radius": 0.01, "density": 5, "path": {"points": [[0, 0, 0, 0]]}}}
    report = json.dumps(json.loads(run("check", write_scene(tmp_path, {"objects": objects}), "--json").stdout))
    assert "objects.a.radius" in report and "objects.a.density" in report and "objects.a.size" not in report
