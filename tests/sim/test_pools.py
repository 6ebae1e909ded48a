"""Shaped pools, rain, the paddle and sloshing, against linear theory and geometry."""

import numpy as np
import pytest
from scipy import optimize, special

from harness import run, write_scene
from sim.theory import GRAVITY, IDEAL, frequency, heights, places, simulate, solvers_that_accept, turning_rate

TRIANGLE = [[-0.2, -0.2], [0.2, -0.2], [-0.2, 0.2]]
POST = {"post": {"at": [0.07, 0.02], "size": [0.08, 0.08]}}
SHAPES = {"rectangle": {}, "round with a post": {"shape": "round", "obstacles": POST}}


def ball(at, **drop):
    return {"ball": {"drop": {"height": 0.016, "at": at, **drop}}}


def mode_rate(folder, pool, grid, mode, liquid=IDEAL):
    scene = {"duration": 1, "pool": pool, "liquid": liquid, "dynamics": {"grid": grid, "damping": 0}}
    return turning_rate(np.sum(heights(simulate(folder, scene, 1e-3 * mode)) * mode, axis=(1, 2)), 60)


@pytest.mark.parametrize("order, root", [(1, 0), (0, 0), (3, 1)])
def test_a_cylinders_modes(tmp_path, order, root):
    radius, depth, grid = 0.04, 0.08, [48, 48]
    x, z = places(grid, [2 * radius] * 2)
    k = special.jnp_zeros(order, root + 1)[root] / radius
    mode = special.jv(order, k * np.hypot(x, z)) * np.cos(order * np.arctan2(z, x)) * (np.hypot(x, z) < radius)
    rate = mode_rate(tmp_path, {"shape": "round", "size": [2 * radius] * 2, "depth": depth}, grid, mode)
    assert rate == pytest.approx(2 * np.pi * 3.380 if order == 1 else frequency(k, depth, 0), rel=0.01)


# Half of a square has the square's modes that are even about its diagonal.
@pytest.mark.parametrize("m, n, grid", [(1, 0, [64, 64]), (9, 4, [64, 64]), (4, 1, [90, 50])])
def test_a_triangles_modes(tmp_path, m, n, grid):
    x, z = places(grid, [0.4, 0.4])
    u, v = np.pi * (0.2 + x) / 0.4, np.pi * (0.2 - z) / 0.4
    mode = (np.cos(m * u) * np.cos(n * v) + np.cos(n * u) * np.cos(m * v)) * (x + z < -1e-9)
    rate = mode_rate(tmp_path, {"shape": "polygon", "corners": TRIANGLE}, grid, mode, {"viscosity": 0})
    assert rate == pytest.approx(frequency(np.pi * np.hypot(m, n) / 0.4), rel=0.01)


# An obstacle that fills one end leaves a shorter rectangle, whose walls are mirrors.
@pytest.mark.parametrize("solver, bound", [("iwave", 0.1), ("wave_particles", 0.05)])
def test_an_obstacles_face_reflects_as_a_wall_does(tmp_path, solver, bound):
    def trace(name, pool, grid, x):
        scene = {"duration": 0.8, "pool": pool, "dynamics": {"solver": solver, "grid": grid}, "objects": ball([x, 0])}
        return heights(simulate(tmp_path / name, scene))

    end = {"end": {"shape": "rectangle", "at": [0.1, 0], "size": [0.1, 0.3]}}
    blocked = trace("blocked", {"size": [0.3, 0.2], "depth": 0.04, "obstacles": end}, [96, 64], 0)
    short = trace("short", {"size": [0.2, 0.2], "depth": 0.04}, [64, 64], 0.05)
    assert np.all(blocked[:, :, 64:] == 0)
    assert np.std(blocked[:, :, :64] - short) < bound * np.std(short)


def test_a_thin_wall_lets_no_particle_through(tmp_path):
    wall = {"wall": {"shape": "rectangle", "at": [0, -0.05], "size": [0.02, 0.4]}}
    dynamics = {"solver": "wave_particles", "grid": [64, 64]}
    scene = {"duration": 0.8, "pool": {"obstacles": wall}, "dynamics": dynamics, "objects": ball([-0.05, -0.1])}
    trace = heights(simulate(tmp_path, scene))
    assert np.ptp(trace[:, :, 34:], axis=(1, 2)).max() < 1e-3 * np.ptp(trace[-1, :, :30])


# A round wall is a mirror that brings a ring from the middle back to it, with its energy.
def test_a_round_wall_focuses_particles(tmp_path):
    dynamics = {"solver": "wave_particles", "grid": [96, 96], "damping": 0, "wave_particles": {"speed": 0.2}}
    scene = {"duration": 3.1, "pool": {"shape": "round"}, "dynamics": dynamics, "objects": ball([0, 0])}
    scene["objects"]["ball"]["drop"]["height"] = 0.1
    trace = heights(simulate(tmp_path, {**scene, "liquid": {"viscosity": 0}}))
    landing = np.sqrt(2 * 0.085 / GRAVITY)
    out, back, again = (trace[round(60 * (landing + time))] for time in (0.5, 1.5, 2.5))
    assert np.argmax(np.abs(trace[60:, 48, 48])) / 60 + 1 == pytest.approx(landing + 2, abs=0.05)
    assert np.std(back) == pytest.approx(np.std(out), rel=0.05)
    assert np.std(again - out) < 0.1 * np.std(out)


@pytest.mark.parametrize("depth, period", [(0.093, 1.919), (0.3553, 1.167)])
def test_a_shaken_tank_sloshes_at_spheric_10s_period(tmp_path, depth, period):
    pool = {"size": [0.9, 0.06], "depth": depth, "shake": {"distance": [0.005, 0], "frequency": 0.5, "cycles": 1}}
    scene = {"duration": 12, "pool": pool, "dynamics": {"grid": [60, 4], "damping": 0}, "output": {"fps": 20}}
    x, _ = places([60, 4], [0.9, 0.06])
    first_mode = np.sum(heights(simulate(tmp_path, scene))[45:] * np.sin(np.pi * x / 0.9), axis=(1, 2))
    assert 2 * np.pi / turning_rate(first_mode, 20) == pytest.approx(period, rel=0.003)


# Each mode is a damped spring whose rest follows the plane of slope -acceleration / g.
def test_steady_shaking_has_the_height_and_phase_of_theory(tmp_path):
    rate, distance, damping = 2 * np.pi * 0.8, 0.004, 2
    pool = {"size": [0.1, 0.4], "shake": {"distance": [0, distance], "frequency": 0.8}}
    scene = {"duration": 9, "pool": pool, "liquid": IDEAL, "dynamics": {"grid": [8, 48], "damping": damping}}
    trace = heights(simulate(tmp_path, scene))[-60:, :, 0]
    z, k = places([8, 48], [0.1, 0.4])[1][:, 0], np.pi * np.arange(1, 48, 2)[:, None] / 0.4
    gain = frequency(k, tension=0) ** 2 / (frequency(k, tension=0) ** 2 - rate**2 + 1j * damping * rate)
    shape = np.sum(gain * -4 / (0.4 * k**2) * np.cos(k * (z + 0.2)), axis=0) * distance * rate**2 / GRAVITY
    expected = np.imag(np.exp(1j * rate * np.arange(480, 540)[:, None] / 60) * shape)
    assert np.std(trace - expected) < 0.02 * np.std(expected)


@pytest.mark.parametrize("pool", SHAPES.values(), ids=SHAPES)
def test_a_tilted_pool_settles_level(tmp_path, pool):
    scene = {"duration": 5, "pool": {**pool, "tilt": {"angle": [0, -8]}}, "dynamics": {"grid": [32, 32], "damping": 6}}
    last = heights(simulate(tmp_path, scene))[-1]
    wet, z = last != 0, places([32, 32], [0.4, 0.4])[1]
    assert last[wet] == pytest.approx(-np.tan(np.radians(8)) * (z[wet] - z[wet].mean()), abs=1e-6)


@pytest.mark.parametrize(
    "solver, hertz, wall, bound", [("iwave", 1, "left", 0.02), ("iwave", 2.5, "right", 0.02), ("wave_particles", 2.5, "right", 0.05)]
)
def test_a_paddles_waves_follow_piston_theory(tmp_path, solver, hertz, wall, bound):
    k = optimize.brentq(lambda k: frequency(k, tension=0) - 2 * np.pi * hertz, 0.1, 1000)
    wavelength = 2 * np.pi / k
    size = [16 * wavelength, wavelength / 8]
    paddle = {"wall": wall, "stroke": 0.004, "frequency": hertz}
    scene = {"duration": 16 / hertz, "pool": {"size": size}, "liquid": IDEAL, "paddle": paddle}
    trace = heights(simulate(tmp_path, {**scene, "dynamics": {"solver": solver, "grid": [768, 6], "damping": 0}}))
    near = trace[-round(240 / hertz) :, 0, :: 1 if wall == "left" else -1][:, 48:144]
    ratio = 2 * (np.cosh(0.16 * k) - 1) / (np.sinh(0.16 * k) + 0.16 * k)
    assert np.sqrt(8) * np.std(near) == pytest.approx(ratio * 0.004, rel=bound)


def test_rain_falls_evenly_at_its_rate_and_adds_no_volume(tmp_path):
    # Gravity this weak leaves each crater where it fell, so their spread counts the drops.
    scene = {"duration": 0.6, "gravity": 0.01, "liquid": IDEAL, "pool": {"size": [1, 1], "depth": 0.001}}
    scene |= {"dynamics": {"grid": [128, 128]}, "rain": {"rate": 4000, "start": 0.1, "duration": 0.25}}
    trace = heights(simulate(tmp_path / "one", scene))
    radius, volume = 3 / 128, np.pi / 6 * 0.002**3 * 13
    assert np.all(trace[:7] == 0) and np.abs(trace.mean(axis=(1, 2))).max() < 1e-9
    for half in trace[-1, :64], trace[-1, 64:], trace[-1, :, :64]:
        assert np.var(half) == pytest.approx(1000 * volume**2 * 16 / (7 * np.pi * radius**2), rel=0.2)
    other = heights(simulate(tmp_path / "other", {**scene, "seed": 2}))
    assert abs(np.corrcoef(trace[-1].ravel(), other[-1].ravel())[0, 1]) < 0.1


# At every other frame the ball is on the floor.
@pytest.mark.full_size
def test_a_shaped_pool_in_the_rain_keeps_its_volume_and_gains_no_energy(tmp_path):
    pool = SHAPES["round with a post"]
    scene = {"duration": 40, "pool": {**pool, "size": [0.3, 0.3]}, "dynamics": {"grid": [24, 24], "damping": 1, "hybrid": {"particles": 150}}}
    scene |= {"objects": ball([-0.04, 0], height=3, first=0.25, every=2), "rain": {}, "output": {"fps": 1}}
    solvers = solvers_that_accept(tmp_path, scene)
    assert {"iwave", "wave_particles"} <= set(solvers)
    for solver in solvers:
        trace = heights(simulate(tmp_path / solver, {**scene, "dynamics": {**scene["dynamics"], "solver": solver}}))
        wet = trace[2::2][:, trace[-2] != 0]
        rise = 4 / 3 * np.pi * 0.015**3 / (wet.shape[1] * (0.3 / 24) ** 2)
        assert np.abs(wet.mean(axis=1) - rise).max() < 1e-5 * 0.08, solver
        assert wet[13:].var(axis=1).mean() < 1.5 * wet[4:11].var(axis=1).mean(), solver


# Noise holds every wave that the grid can. Started at rest and undamped, none may grow.
@pytest.mark.parametrize(
    "grid, depth, viscosity",
    [([40, 40], 0.08, 0), ([23, 61], 5, 0), ([30, 24], 0.002, 0.3), ([24, 30], 0.08, 10), ([20, 20], 0.01, 1000)],
)
def test_iwave_is_stable_between_walls(tmp_path, grid, depth, viscosity):
    pool = {"shape": "polygon", "corners": [[-0.2, -0.2], [0.2, -0.1], [0.2, 0.2], [0, 0.1], [-0.15, 0.2]]}
    scene = {"duration": 40, "pool": {**pool, "depth": depth, "obstacles": POST}, "liquid": {"viscosity": viscosity}}
    scene |= {"dynamics": {"grid": grid, "damping": 0}, "output": {"fps": 1}}
    trace = heights(simulate(tmp_path, scene, np.random.default_rng(1).normal(0, 1e-4, grid[::-1])))
    assert trace[1:].std(axis=(1, 2)).max() < trace[0].std()
    assert np.ptp(trace.mean(axis=(1, 2))) < 1e-9


def obstacle(**keys):
    return {"pool": {"obstacles": {"rock": keys}}}


@pytest.mark.parametrize(
    "scene, words",
    [
        ({"pool": {"shape": "round", "size": [0.4, 0.3]}}, "pool.size: a round shape has its diameter twice"),
        ({"pool": {"shape": "polygon"}}, "3 or more corners"),
        ({"pool": {"shape": "polygon", "corners": [[0, 0], [0.1, 0.1], [0.1, 0], [0, 0.2]]}}, "cross"),
        ({"pool": {"shape": "polygon", "corners": [[0, 0], [0.5, 0], [0, 0.1]]}}, "a size of [1, 0.2]"),
        (obstacle(at=[0.3, 0]), "pool.obstacles.rock.at: the obstacle lies outside"),
        (obstacle(shape="rectangle", size=[0.001, 0.1]), "too thin"),
        (obstacle(shape="rectangle", size=[0.02, 1]), "cut the liquid in two"),
        (obstacle(size=[1, 1]), "no room"),
        ({**obstacle(), "dynamics": "iwave_published"}, "use the fitted kernel"),
        ({"pool": {"bed": {"shape": "bump"}}}, "the solver iwave cannot feel the shape of a bed"),
        ({"pool": {"tilt": {}}, "dynamics": "wave_particles"}, "use one of: iwave"),
        ({"pool": {"tilt": {"angle": [25, 0]}}}, "bare the floor"),
        ({"pool": {"shake": {"distance": [0.1, 0], "frequency": 3}}}, "leaves the pool"),
        ({"pool": {"shape": "round"}, "paddle": {}}, "rectangular pool"),
        ({"paddle": {"frequency": 40}}, "paddle.frequency: its waves would be"),
        ({"rain": {"rate": 1e6}}, "rain.rate: that is 1.6e+05 drops a second"),
        ({"rain": {}, "dynamics": "none"}, "the solver none cannot be rained on"),
    ],
)
def test_what_cannot_be_done_is_refused(tmp_path, scene, words):
    assert words in run("check", write_scene(tmp_path, scene), status=2).stderr


def test_keys_that_a_shape_leaves_out_are_reported(tmp_path):
    rock = {"shape": "polygon", "corners": [[0, 0], [0.05, 0], [0, 0.05]], "size": [0.1, 0.1]}
    pool = {"corners": TRIANGLE, "bed": {"height": 0.01}, "obstacles": {"rock": rock}}
    result = run("check", write_scene(tmp_path, {"pool": pool, "dynamics": {"iwave": {"radius": 4}}}))
    for key in "pool.corners", "pool.bed.height", "pool.obstacles.rock.size", "dynamics.iwave.radius":
        assert key in result.stdout + result.stderr
