"""What the flow solvers do with each part of a scene. Their exact solutions are in validation/flow_cases.py."""

import numpy as np
import pytest

from harness import run, write_scene
from sim.theory import DEPTH, GRAVITY, heights, measured_exponent, places, simulate
from validation.flow_cases import flume

BOTH = pytest.mark.parametrize("solver", ["shallow_water", "pipes"])
WAVE_SPEED = np.sqrt(GRAVITY * DEPTH)


# Along the bed the drag is 3 nu / H^2, as in a film; stretching adds 4 nu k^2.
@BOTH
@pytest.mark.parametrize("viscosity, damping", [(0, 0), (0, 1), (1, 0)])
def test_a_small_modes_frequency_and_decay(tmp_path, solver, viscosity, damping):
    x, z = places([48, 30], [0.4, 0.3])
    mode = np.cos(2 * np.pi * (x / 0.4 + 0.5)) * np.cos(np.pi * (z / 0.3 + 0.5))
    dynamics = {"solver": solver, "grid": [48, 30], "damping": damping}
    scene = {"duration": 1, "pool": {"size": [0.4, 0.3]}, "liquid": {"viscosity": viscosity}, "dynamics": dynamics}
    exponent = measured_exponent(np.sum(heights(simulate(tmp_path, scene, 1e-5 * mode)) * mode, axis=(1, 2)), 60)
    k = np.pi * np.hypot(2 / 0.4, 1 / 0.3)
    assert abs(exponent) == pytest.approx(WAVE_SPEED * k, rel=0.005)
    assert -2 * exponent.real == pytest.approx(damping + viscosity / 998 * (3 / DEPTH**2 + 4 * k**2), rel=0.01, abs=0.01)


@BOTH
def test_a_tilted_pool_bares_its_floor(tmp_path, solver):
    scene, x = flume(0.4, 80, 0.02, solver, tilt={"angle": [15, 0]})
    scene["dynamics"]["damping"] = 6
    depth = heights(simulate(tmp_path, {**scene, "duration": 7}))[-1, 0] + 0.02
    slope = np.tan(np.radians(15))
    shore = 0.2 - np.sqrt(2 * 0.02 * 0.4 / slope)
    assert depth == pytest.approx(np.maximum(slope * (x - shore), 0), abs=2e-4)


@BOTH
def test_a_piston_paddles_wave_height(tmp_path, solver):
    scene, x = flume(4, 400, 0.02, solver)
    scene |= {"duration": 7, "paddle": {"frequency": 0.5, "stroke": 0.001}}
    waves = heights(simulate(tmp_path, scene))[6, 0][(x > -1.8) & (x < -0.6)]
    assert np.ptp(waves) == pytest.approx(0.001 * np.pi * np.sqrt(0.02 / GRAVITY), rel=0.03)


@BOTH
@pytest.mark.parametrize("roughness, damping", [(0.02, 0), (0, 0.05)])
def test_drag_sets_a_streams_slope(tmp_path, solver, roughness, damping):
    scene, x = flume(2, 50, DEPTH, solver, inflow={"speed": 0.1, "lead_in": 60}, outflow={}, roughness=roughness)
    scene["dynamics"]["damping"] = damping
    slope = np.polyfit(x, heights(simulate(tmp_path, {**scene, "duration": 1}))[0, 0], 1)[0]
    assert -slope == pytest.approx((roughness * 0.1**2 / DEPTH + damping * 0.1) / GRAVITY, rel=0.03)


@BOTH
def test_waves_leave_by_both_open_sides(tmp_path, solver):
    scene, x = flume(2, 200, DEPTH, solver, inflow={"speed": 0.1}, outflow={})
    pulse = 1e-3 * (1 - 2 * (x / 0.1) ** 2) * np.exp(-((x / 0.1) ** 2))
    trace = heights(simulate(tmp_path, {**scene, "duration": 3}, np.tile(pulse, (4, 1))))
    assert np.abs(trace[2]).max() < 0.05 * 1e-3


@BOTH
def test_a_stream_is_the_same_from_every_side(tmp_path, solver):
    def stream(inlet, outlet):
        pool = {"bed": {"shape": "bump"}, "inflow": {"side": inlet, "lead_in": 1}, "outflow": {"side": outlet}}
        scene = {"duration": 1, "pool": pool, "dynamics": {"solver": solver, "grid": [30, 30]}, "output": {"fps": 1}}
        return heights(simulate(tmp_path / inlet, scene))[0]

    first = stream("left", "right")
    for turned in stream("right", "left")[:, ::-1], stream("back", "front").T, stream("front", "back")[::-1].T:
        assert np.abs(turned - first).max() < 0.03 * np.ptp(first)


@pytest.mark.parametrize("solver", ["shallow_water", "pipes", "carried_particles"])
@pytest.mark.full_size
def test_floating_balls_take_the_currents_speed(tmp_path, solver):
    ball = {"density": 499, "coupling": "two_way"}
    objects = {"late": {**ball, "position": [-0.7, 0, 0]}, "along": {**ball, "position": [-0.5, 0, 0], "velocity": [0.15, 0, 0]}}
    pool = {"size": [1.6, 0.2], "inflow": {"speed": 0.15, "lead_in": 0}, "outflow": {}}
    scene = {"duration": 8, "pool": pool, "dynamics": {"solver": solver, "grid": [160, 20], "damping": 0}}
    trace = simulate(tmp_path, {**scene, "objects": objects, "output": {"fps": 1}})
    late, along = (np.diff(np.load(trace / f"objects/{name}.npy")[:, 0]) for name in objects)
    assert along == pytest.approx([0.15] * 7, rel=0.03)
    assert late[0] < 0.5 * 0.15 and 0.85 * 0.15 < late[-1] < 1.02 * 0.15  # quadratic drag closes the gap slowly


def test_a_floating_ball_neither_surfs_nor_bobs_on_its_own_particles(tmp_path):
    def path(name, size, **start):
        ball = {"density": 499, "coupling": "two_way", **start}
        dynamics = {"solver": "wave_particles", "grid": [64, 32], "wave_particles": {"capacity": 16384}}
        scene = {"duration": 8, "pool": {"size": size}, "dynamics": dynamics, "objects": {"ball": ball}}
        return np.load(simulate(tmp_path / name, {**scene, "output": {"fps": 10}}) / "objects/ball.npy")

    for speed in 0.05, 0.25:
        pushed = path(str(speed), [0.8, 0.4], position=[-0.3, 0, 0], velocity=[speed, 0, 0])
        assert np.ptp(pushed[-11:, 0]) < 0.4 * speed
    assert path("lifted", [0.2, 0.2], position=[0.02, 0.008, 0.01])[-20:, 1].std() < 2e-4


def test_hummocks_have_their_height_on_any_grid(tmp_path):
    def dry_bed(cells):
        pool = {"depth": 0.001, "bed": {"hummock_height": 0.05, "hummock_width": 0.05}}
        scene = {"duration": 1, "pool": pool, "dynamics": {"solver": "pipes", "grid": [cells] * 2}, "output": {"fps": 1}}
        return heights(simulate(tmp_path / str(cells), scene))[0] + 0.001

    bed = dry_bed(120)
    assert bed.max() == pytest.approx(0.05, rel=0.01) and bed.mean() == pytest.approx(0.025, rel=0.15)
    assert dry_bed(40) == pytest.approx(bed[1::3, 1::3], abs=1e-7)


def ring(folder, solver, **pool):
    ball = {"drop": {"height": 0.05, "at": [-0.1, 0]}}
    dynamics = {"solver": solver, "grid": [128, 80], "damping": 0, "steps_per_second": 120}
    scene = {"duration": 0.8, "pool": {"size": [0.8, 0.5], **pool}, "dynamics": dynamics, "objects": {"ball": ball}}
    return heights(simulate(folder, {**scene, "output": {"fps": 10}}))


def test_carried_particles_in_still_water_are_wave_particles(tmp_path):
    plain = ring(tmp_path / "plain", "wave_particles")
    assert np.abs(ring(tmp_path / "carried", "carried_particles") - plain).max() < 1e-3 * plain.max()


def test_a_current_carries_a_ring_at_its_own_speed(tmp_path):
    trace = ring(tmp_path, "carried_particles", inflow={"speed": 0.15}, outflow={})
    x, z = places([128, 80], [0.8, 0.5])
    energy = np.sum(np.square(np.gradient(trace[4:], axis=(1, 2))), axis=0)
    middles = [np.average(x, weights=frame) for frame in energy]
    assert np.diff(middles) * 10 == pytest.approx([0.15] * 3, rel=0.05)


def test_churn_follows_the_seed_and_the_velocity_head(tmp_path):
    def ripples(speed, seed):
        dynamics = {"solver": "carried_particles", "grid": [64, 64], "damping": 0, "carried_particles": {"churn": 0.2}}
        dynamics["wave_particles"] = {"radius": 0.02, "cull": 1e-4}
        pool = {"inflow": {"speed": speed}, "outflow": {}}
        scene = {"seed": seed, "duration": 2, "pool": pool, "dynamics": dynamics, "output": {"fps": 2}}
        return heights(simulate(tmp_path / f"{speed} {seed}", scene))

    slow, other, fast = ripples(0.1, 1), ripples(0.1, 2), ripples(0.2, 1)
    assert slow[0].std() == pytest.approx(slow.std(), rel=0.3)
    assert abs(np.corrcoef(slow.ravel(), other.ravel())[0, 1]) < 0.2
    assert 2.5 < fast.std() / slow.std() < 4.5


def wall(x):
    return {"wall": {"shape": "rectangle", "at": [x, 0], "size": [0.1, 0.5]}}


@pytest.mark.parametrize(
    "scene, words",
    [
        ({"pool": {"inflow": {}}}, "fill without end"),
        ({"pool": {"inflow": {}, "outflow": {"side": "left"}}}, "same side"),
        ({"pool": {"outflow": {}, "obstacles": wall(0.2)}}, "close the whole of that side"),
        ({"pool": {"outflow": {}}, "dynamics": "iwave"}, "use one of: shallow_water, pipes, carried_particles"),
        ({"pool": {"shape": "open"}}, "cannot do without walls"),
        ({"pool": {"inflow": {}, "outflow": {}}, "paddle": {}}, "paddle.wall"),
        ({"pool": {"inflow": {}, "outflow": {}, "obstacles": wall(0)}}, "cut the stream in two"),
        ({"pool": {"inflow": {"side": "back"}, "outflow": {}, "bed": {"shape": "channel", "height": 0.1}}}, "is dry"),
        ({"initial": {"block": {"min": [-0.1, -0.02, -0.1]}}}, "must stand on the floor"),
        ({"initial": {"block": {"min": [0.1, -0.08, -0.1]}}}, "holds none of the pool"),
    ],
)
def test_refusals(tmp_path, scene, words):
    assert words in run("check", write_scene(tmp_path, {"dynamics": "shallow_water", **scene}), status=2).stderr
