"""Viscosity, awkward grids, loops, ambient waves and the moving grid."""

import json

import numpy as np
import pytest
from scipy import special

from harness import run, write_scene
from sim.theory import (
    DENSITY, DEPTH, GRAVITY, IDEAL, field_of, frequency, heights, lamb_exponent, measured_exponent, modes, places,
    simulate, solvers_that_accept, wave_numbers,
)

HONEY = {"density": 1417, "viscosity": 10, "surface_tension": 0.055}
BALL = {"ball": {"drop": {"height": 0.05, "at": [0.03, 0]}}}
JAGGED = {
    "shape": "polygon",
    "corners": [[-0.2, -0.2], [0.2, -0.1], [0.2, 0.2], [0, 0.1], [-0.15, 0.2]],
    "obstacles": {"post": {"at": [0.07, 0.02], "size": [0.08, 0.08]}},
}


def noise(grid):
    return np.random.default_rng(1).normal(0, 1e-4, grid[::-1])


@pytest.mark.parametrize("grid", [[4, 5], [127, 61], [101, 98], [509, 17], [160, 243]])
def test_spectral_is_exact_on_any_grid(tmp_path, grid):
    scene = {"duration": 1, "liquid": {"viscosity": 0}, "output": {"fps": 3}}
    trace = heights(simulate(tmp_path, {**scene, "dynamics": {"solver": "spectral", "grid": grid, "damping": 0}}, noise(grid)))
    expected = field_of(modes(noise(grid)) * np.cos(frequency(wave_numbers(grid, [0.4, 0.4])) * 2 / 3))
    assert np.abs(trace[2] - expected).max() < 1e-8


def test_iwave_heals_a_crater_in_honey_as_spectral_does_and_in_no_more_steps_than_in_water(tmp_path):
    def trace(solver, liquid):
        scene = {"duration": 1, "liquid": liquid, "objects": BALL, "dynamics": {"solver": solver, "grid": [96, 96]}}
        folder = simulate(tmp_path / f"{solver} {liquid}", {**scene, "output": {"fps": 30}})
        return heights(folder), json.loads((folder / "trace.json").read_text())["scene"]["dynamics"]["steps_per_second"]

    (fitted, rate), (exact, _) = trace("iwave", "honey"), trace("spectral", "honey")
    assert np.std(fitted - exact) < 0.05 * np.std(exact)
    assert rate <= trace("iwave", "water")[1]


def test_wave_particles_close_a_dent_in_honey_as_spectral_does(tmp_path):
    def depths(solver):
        scene = {"duration": 0.6, "liquid": "honey", "objects": BALL, "dynamics": {"solver": solver, "grid": [48, 48]}}
        return heights(simulate(tmp_path / solver, {**scene, "output": {"fps": 10}}))[2:].min(axis=(1, 2))

    assert depths("wave_particles") == pytest.approx(depths("spectral"), rel=0.4)


@pytest.mark.parametrize("cause", [{"objects": BALL}, {"rain": {"rate": 300}}], ids=["ball", "rain"])
def test_the_default_timestep_gives_rings_their_height_at_a_low_frame_rate(tmp_path, cause):
    def height(solver, rate):
        dynamics = {"solver": solver, "grid": [32, 32], "steps_per_second": rate}
        return heights(simulate(tmp_path / f"{solver} {rate}", {"duration": 1, **cause, "dynamics": dynamics, "output": {"fps": 10}})).std()

    assert [height("iwave", "auto"), height("spectral", "auto")] == pytest.approx([height("spectral", 1000)] * 2, rel=0.04)


# None is near critical damping, where the exponents cannot be measured well.
@pytest.mark.parametrize("order, root", [(1, 0), (0, 0), (3, 2)])
def test_honey_in_a_round_pool_follows_lamb(tmp_path, order, root):
    x, z = places([48, 48], [0.2, 0.2])
    k = special.jnp_zeros(order, root + 1)[root] / 0.1
    mode = special.jv(order, k * np.hypot(x, z)) * np.cos(order * np.arctan2(z, x)) * (np.hypot(x, z) < 0.1)
    scene = {"duration": 0.3, "pool": {"shape": "round", "size": [0.2, 0.2]}, "liquid": HONEY}
    trace = heights(simulate(tmp_path, {**scene, "dynamics": {"grid": [48, 48], "damping": 0}}, 1e-3 * mode))
    measured = measured_exponent(np.sum(trace * mode, axis=(1, 2)), 60)
    assert measured == pytest.approx(lamb_exponent(k, HONEY, DEPTH), rel=0.03)


# Long waves in a film: s^2 + (4 nu k^2 + 3 nu / H^2) s + g H k^2 = 0. The last liquid is overdamped.
@pytest.mark.parametrize("viscosity", [0.01, 1, 60])
def test_wave_equation_has_the_viscosity_of_a_film(tmp_path, viscosity):
    grid, start = [48, 40], np.zeros((40, 48))
    start[0, 3] = 0.01
    dynamics = {"solver": "wave_equation", "grid": grid, "damping": 0, "steps_per_second": 2400}
    scene = {"duration": 4 if viscosity < 1 else 0.3, "liquid": {"viscosity": viscosity}, "dynamics": dynamics}
    measured = measured_exponent(modes(heights(simulate(tmp_path, scene, field_of(start))))[:, 0, 3], 60)
    k, nu = 3 * np.pi / 0.4, viscosity / DENSITY
    expected = np.roots([1, 4 * nu * k**2 + 3 * nu / DEPTH**2, GRAVITY * DEPTH * k**2]).real.max()
    assert measured.real == pytest.approx(expected, rel=0.04)


# Noise holds every wave that the grid can. Started at rest and undamped, none may grow.
@pytest.mark.parametrize("viscosity", [0, 0.001, 0.3, 1000])
@pytest.mark.parametrize("solver, pool", [("wave_equation", JAGGED), ("wave_equation", {}), ("spectral", {})])
def test_noise_never_grows(tmp_path, solver, pool, viscosity):
    scene = {"duration": 100, "pool": pool, "liquid": {"viscosity": viscosity}, "output": {"fps": 1}}
    trace = heights(simulate(tmp_path, {**scene, "dynamics": {"solver": solver, "grid": [23, 37], "damping": 0}}, noise([23, 37])))
    assert trace[1:].std(axis=(1, 2)).max() < trace[0].std()
    assert np.ptp(trace.mean(axis=(1, 2))) < 1e-7 * DEPTH


@pytest.mark.parametrize("preset, solver", [("sines", "sines"), ("gerstner", "sines"), ("ocean", "ocean")])
@pytest.mark.parametrize("shape", ["rectangle", "open"])
def test_a_loop_repeats_to_the_bit(tmp_path, preset, solver, shape):
    dynamics = {"preset": preset, "grid": [50, 44], solver: {"loop": 1.1}}
    trace = heights(simulate(tmp_path, {"duration": 4.4, "pool": {"shape": shape}, "dynamics": dynamics, "output": {"fps": 30}}))
    assert np.array_equal(trace[:-33], trace[33:])
    assert np.std(trace[16] - trace[0]) > np.std(trace[0]) > 0


def test_a_gerstner_wave_is_a_trochoid(tmp_path):
    k, amplitude, steepness = 2 * np.pi / 0.1, 0.008, 0.8
    sines = {"count": 1, "direction": 0, "wavelength": 0.1, "height": amplitude * np.sqrt(8), "steepness": steepness}
    scene = {"duration": 0.02, "dynamics": {"solver": "sines", "grid": [512, 16], "sines": sines}}
    row, x = heights(simulate(tmp_path, scene))[0, 0], places([512, 16], [0.4, 0.4])[0][0]
    angles, crest = np.linspace(0, 2 * np.pi, 2000), np.angle(np.sum(row * np.exp(1j * k * x)))
    expected = np.interp(k * x - crest, angles - steepness * np.sin(angles), amplitude * np.cos(angles), period=2 * np.pi)
    assert np.abs(row - (expected - expected.mean())).max() < 0.005 * amplitude


@pytest.mark.parametrize("ambient", ["sines", "ocean"])
@pytest.mark.full_size
def test_ambient_waves_add_to_every_solver(tmp_path, ambient):
    scene = {"duration": 0.3, "objects": BALL, "dynamics": {"grid": [48, 40]}, "output": {"fps": 20}}

    def trace(solver, under="none", objects=BALL):
        dynamics = {"solver": solver, "ambient": under, "grid": [48, 40]}
        return heights(simulate(tmp_path / f"{solver} {under}", {**scene, "objects": objects, "dynamics": dynamics}))

    alone = trace(ambient, objects={})
    for solver in set(solvers_that_accept(tmp_path, scene | {"dynamics": {"ambient": ambient, "grid": [48, 40]}})) - {"none"}:
        assert np.abs(trace(solver, ambient) - trace(solver) - alone).max() < 1e-7, solver


@pytest.mark.parametrize(
    "dynamics, words",
    [
        ({"solver": "sines", "ambient": "sines"}, "cannot lie under itself"),
        ({"solver": "sines", "sines": {"loop": 0.05}}, "shorter than the main waves' period"),
        ({"solver": "sines", "sines": {"wavelength": 0.002}}, "too short for the grid"),
        ({"solver": "ocean", "ocean": {"wind_speed": 10}}, "do not fit the pool"),
    ],
)
def test_impossible_waves_are_refused(tmp_path, dynamics, words):
    assert words in run("check", write_scene(tmp_path, {"dynamics": dynamics}), status=2).stderr


def test_a_solver_without_surface_tension_says_so(tmp_path):
    scene = {"duration": 0.02, "liquid": IDEAL, "dynamics": {"solver": "wave_equation", "grid": [8, 8]}}
    assert json.loads((simulate(tmp_path, scene) / "trace.json").read_text())["unused"] == ["liquid.surface_tension"]


def towed(folder, solver, pool, grid, heading):
    """The last frame, with a ball that has run 1 m at 0.4 m/s, and ends at the origin."""
    points = [[0, -heading[0], 0.01, -heading[1]], [2.5, 0, 0.01, 0]]
    ball = {"radius": 0.025, "followed": True, "path": {"points": points, "smooth": False}}
    dynamics = {"solver": solver, "grid": grid, "steps_per_second": 120, "damping": 1, "wave_equation": {"speed": 0.25}}
    scene = {"duration": 3, "pool": {**pool, "depth": 0.5}, "liquid": IDEAL, "dynamics": dynamics, "objects": {"ball": ball}}
    return heights(simulate(folder, {**scene, "output": {"fps": 2}}))[5]


@pytest.mark.parametrize("solver", ["spectral", "iwave", "wave_equation"])
def test_the_moving_grid_shows_the_wake_of_a_wide_pool(tmp_path, solver):
    window = towed(tmp_path / "open", solver, {"shape": "open", "size": [0.72, 0.72]}, [60, 60], [0.8, -0.6])
    wide = towed(tmp_path / "wide", solver, {"size": [2.16, 2.16]}, [180, 180], [0.8, -0.6])[70:110, 70:110]
    assert np.std(window[10:50, 10:50] - wide) < 0.05 * np.std(wide)
    assert np.all(window[[0, -1]] == 0) and np.all(window[:, [0, -1]] == 0), "no step where the window ends"


def test_a_wakes_transverse_waves_have_kelvins_length(tmp_path):
    behind = towed(tmp_path, "spectral", {"shape": "open", "size": [1.2, 0.6]}, [200, 100], [1, 0])[50, 35:92]
    rising = np.flatnonzero((behind[:-1] < 0) & (behind[1:] >= 0))
    crossings = rising + behind[rising] / (behind[rising] - behind[rising + 1])
    assert np.diff(crossings).mean() * 0.006 == pytest.approx(2 * np.pi * 0.4**2 / GRAVITY, rel=0.03)
