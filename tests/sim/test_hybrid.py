"""The solvers hybrid and breaking_wave, against theory and their own definitions."""

import numpy as np
import pytest
from harness import run, write_scene

G = 9.81


def simulate(folder, scene):
    """A function that loads the trace's arrays by name."""
    run("simulate", write_scene(folder, scene), "-o", folder / "out", "--jobs", 1, "--quiet")
    (record,) = (folder / "out").glob("*/trace.json")
    return lambda name: np.load(record.parent / f"{name}.npy")


def hybrid(grid=(64, 64), damping=0, **own):
    return {"solver": "hybrid", "grid": grid, "damping": damping, "hybrid": own}


def wave(**own):
    return {"solver": "breaking_wave", "damping": 0, "breaking_wave": own}


def period_of(signal, fps=60):
    rising = np.flatnonzero((signal[:-1] < 0) & (signal[1:] >= 0))
    assert len(rising) >= 2
    return np.diff(rising - signal[rising] / (signal[rising + 1] - signal[rising])).mean() / fps


def sloshing_period(wave_number, depth):
    return 2 * np.pi / np.sqrt(G * wave_number * np.tanh(wave_number * depth))


def centres(cells, size):
    return (np.arange(cells) + 0.5 - cells / 2) * size / cells


def test_a_pool_of_2000_particles_is_still(tmp_path):
    trace = simulate(tmp_path, {"dynamics": "hybrid", "duration": 0.1})
    assert trace("alive").sum(axis=1).tolist() == [2000] * 6
    assert np.abs(trace("height")).max() < 1e-9


@pytest.mark.full_size
def test_a_tank_sloshes_at_its_period_and_keeps_its_volume(tmp_path):
    pool = {"size": [0.4, 0.15], "shake": {"distance": [0.004, 0], "cycles": 1}}
    height = simulate(tmp_path, {"dynamics": hybrid((64, 24), particles=750), "pool": pool, "duration": 3.8})("height")
    lean = (height * centres(64, 0.4)).mean(axis=(1, 2))
    assert period_of(lean[60:]) == pytest.approx(sloshing_period(np.pi / 0.4, 0.08), rel=0.03)
    assert np.abs(height.mean(axis=(1, 2))).max() < 1e-8


@pytest.mark.full_size
def test_a_glass_sloshes_at_its_period(tmp_path):
    shake = {"distance": [0.0005, 0], "frequency": 3.4, "cycles": 1}
    pool = {"shape": "round", "size": [0.08, 0.08], "depth": 0.04, "shake": shake}
    height = simulate(tmp_path, {"dynamics": hybrid(particles=1000), "pool": pool, "duration": 1.05})("height")
    lean = (height * centres(64, 0.08)).mean(axis=(1, 2))
    assert period_of(lean[18:]) == pytest.approx(sloshing_period(1.84118 / 0.04, 0.04), rel=0.05)


def test_a_tilted_pool_ends_as_a_plane_and_its_particles_stop(tmp_path):
    pool = {"size": [0.2, 0.12], "depth": 0.06, "tilt": {"angle": [6, 0]}}
    scene = {"dynamics": hybrid((40, 24), 6, particles=200), "pool": pool, "duration": 7, "output": {"fps": 2}}
    trace = simulate(tmp_path, scene)
    assert np.abs(trace("height")[-1] - np.tan(np.radians(6)) * centres(40, 0.2)).max() < 5e-5
    assert np.array_equal(*trace("particles")[-2:])


@pytest.mark.parametrize("own, speed", [({"ripple_speed": 0.4, "substeps": 3}, 0.4), ({}, 0.304)])
def test_ripples_run_at_their_speed(tmp_path, own, speed):
    """The second is the phase speed of water waves 0.0543 m long, which is two particles."""
    ball = {"radius": 0.004, "drop": {"height": 0.005, "at": [0, 0]}}
    scene = {"dynamics": hybrid((200, 200), particles=640, **own), "objects": {"ball": ball}, "duration": 0.45}
    height = simulate(tmp_path, scene)("height")
    troughs = [110 + height[frame, 100, 110:].argmin() for frame in (14, 26)]
    assert (troughs[1] - troughs[0]) * 0.002 / 0.2 == pytest.approx(speed, rel=0.05)


def test_the_coarse_cells_leave_no_creases(tmp_path):
    """Bilinear refinement would put all the curvature into one fine cell of every eight."""
    pool = {"size": [0.2, 0.12], "depth": 0.06, "shake": {"distance": [0.01, 0], "frequency": 1.5}}
    scene = {"dynamics": hybrid((160, 96), particles=200, refinement=8), "pool": pool, "duration": 0.6}
    curvature = np.abs(np.diff(simulate(tmp_path, scene)("height")[20:], 2, axis=2))[:, :, 7:151]
    by_phase = curvature.reshape(-1, 8).mean(axis=0)
    assert 0 < by_phase.max() < 1.3 * by_phase.min()


JET = {"position": [-0.05, 0.01, 0], "direction": [0.28, 0.96, 0], "radius": 0.003, "speed": 1.25}


@pytest.mark.parametrize("pumped", [False, True])
def test_a_jet_flies_its_parabola_and_makes_rings_where_it_lands(tmp_path, pumped):
    dynamics = hybrid((80, 48), particles=200, droplets=300, spread=0, pumped=pumped)
    pool = {"size": [0.2, 0.12], "depth": 0.06}
    scene = {"dynamics": dynamics, "pool": pool, "faucets": {"jet": JET | {"stop": 0.5}}, "duration": 1}
    trace = simulate(tmp_path, scene)
    height, alive = trace("height"), trace("alive")
    assert trace("particles")[..., 1].max() == pytest.approx(0.01 + 1.2**2 / (2 * G), rel=0.02)
    flight = (1.2 + np.sqrt(1.2**2 + 2 * G * 0.01)) / G
    first = height[int(flight * 60) + 1]
    assert centres(80, 0.2)[first.min(axis=0).argmin()] == pytest.approx(-0.05 + 0.35 * flight, abs=0.005)
    given = 0 if pumped else np.pi * 0.003**2 * 1.25 * 0.5
    assert height[-1].mean() * 0.2 * 0.12 == pytest.approx(given, abs=5e-8)
    assert alive[-1].sum() == 200 + int(given / (0.2 * 0.12 * 0.06 / 200))


def test_particles_that_fly_clear_leave_the_height_field(tmp_path):
    pool = {"size": [0.2, 0.12], "depth": 0.06, "shake": {"distance": [0.022, 0], "frequency": 1.8, "cycles": 3}}
    trace = simulate(tmp_path, {"dynamics": hybrid((40, 24), 1, particles=400), "pool": pool, "duration": 2.6})
    missing = -trace("height").mean(axis=(1, 2)) / 0.06 * 400
    assert missing == pytest.approx(np.round(missing), abs=1e-3)
    assert missing.max() > 0.9 and abs(missing[-1]) < 0.1


@pytest.mark.parametrize("inflow, outflow, way", [("left", "right", [1, 0]), ("front", "back", [0, -1])])
def test_a_stream_carries_a_leaf_at_its_speed(tmp_path, inflow, outflow, way):
    pool = {"size": [0.24, 0.24], "depth": 0.05, "inflow": {"side": inflow, "speed": 0.1, "lead_in": 0.2}}
    leaf = {"shape": "box", "size": [0.04, 0.004, 0.03], "density": 500, "coupling": "two_way"}
    leaf |= {"position": [-0.06 * way[0], 0, -0.06 * way[1]], "velocity": [0.05 * way[0], 0, 0.05 * way[1]]}
    scene = {"dynamics": hybrid((48, 48), particles=200), "pool": pool | {"outflow": {"side": outflow}}}
    trace = simulate(tmp_path, scene | {"objects": {"leaf": leaf}, "duration": 1.4})
    path = trace("objects/leaf")[:, ::2]
    assert (path[-1] - path[-31]) / 0.5 == pytest.approx(0.1 * np.array(way), abs=0.02)
    assert np.abs(trace("height")).max() < 0.004
    assert trace("alive").sum(axis=1).mean() == pytest.approx(200, rel=0.05)


def layers_of(trace):
    """[frame, layer, particle, xyz]"""
    particles = trace("particles")
    return particles.reshape(len(particles), len(np.unique(particles[0, :, 2])), -1, 3)


@pytest.mark.parametrize(
    "crest, lag, frames_back",
    [("peeling", 4 / 60, [0, 1, 2, 3, 4]), ("peeling", -4 / 60, [4, 3, 2, 1, 0]), ("wedge", 2 / 60, [2, 1, 0, 1, 2])],
)
def test_a_layer_is_the_slice_of_a_past_step(tmp_path, crest, lag, frames_back):
    scene = {"dynamics": wave(particles=1600, crest=crest, lag=lag), "pool": {"size": [0.4, 0.05]}, "duration": 0.3}
    layers = layers_of(simulate(tmp_path, scene))
    assert layers[0, :, 0, 2] == pytest.approx(centres(5, 0.05))
    now = layers[:, frames_back.index(0), :, :2]
    assert np.abs(now[-1] - now[-2]).max() > 0.005
    for layer, back in enumerate(frames_back):
        assert np.array_equal(layers[:, layer, :, :2], now[np.maximum(np.arange(18) - back, 0)])


def tallest_cavity(points, spacing):
    """The most air between two bodies of liquid, each at least two particles, on an upright line."""
    tallest = 0
    for x in np.arange(points[:, 0].min(), points[:, 0].max(), spacing):
        gaps = np.diff(np.sort(points[np.abs(points[:, 0] - x) < spacing, 1]))
        for i in range(3, len(gaps) - 3):
            if gaps[i + 1 : i + 4].max() < 1.5 * spacing:
                tallest = max(tallest, gaps[i] - spacing)
    return tallest


@pytest.mark.parametrize("push, overturns", [(1, True), (0.3, False)])
def test_the_surface_is_multi_valued_when_the_wave_overturns(tmp_path, push, overturns):
    dynamics = wave(particles=2890, crest="straight", push=push, undertow=push)
    scene = {"dynamics": dynamics, "pool": {"size": [0.4, 0.01]}, "duration": 0.45}
    slices = layers_of(simulate(tmp_path, scene))[:, 0]
    cavity = max(tallest_cavity(points, 0.08 / 17) for points in slices[12:])
    assert cavity > 0.03 if overturns else cavity < 0.005
    assert np.abs(slices[..., 0]).max() < 0.2 and slices[..., 1].min() > -0.08


@pytest.mark.full_size
def test_a_slice_sloshes_at_its_period(tmp_path):
    pool = {"size": [0.4, 0.014], "shake": {"distance": [0.004, 0], "cycles": 1}}
    scene = {"dynamics": wave(particles=1440, push=0, undertow=0), "pool": pool, "duration": 3}
    middle = simulate(tmp_path, scene)("particles")[60:, :, 0].mean(axis=1)
    assert period_of(middle) == pytest.approx(sloshing_period(np.pi / 0.4, 0.08), rel=0.03)


def test_the_usual_wave_shows_100000_particles(tmp_path):
    assert simulate(tmp_path, {"dynamics": "breaking_wave", "duration": 0.02})("alive").sum() >= 100000


STREAM = {"inflow": {}, "outflow": {}}


@pytest.mark.parametrize(
    "scene, words",
    [
        ({"dynamics": hybrid((400, 400), refinement=7)}, "the nearest that works is 8"),
        ({"dynamics": hybrid((1021, 1019))}, "multiples of one number"),
        ({"dynamics": hybrid(particles=100)}, "needs 200 or more"),
        ({"dynamics": hybrid((400, 400), substeps=1) | {"steps_per_second": 240}}, "the nearest that works is 420"),
        ({"dynamics": hybrid(), "pool": {"outflow": {}}}, "needs an inflow"),
        ({"dynamics": hybrid(), "pool": STREAM | {"inflow": {"speed": 1}}}, "slower than its long waves"),
        ({"dynamics": hybrid(), "pool": STREAM | {"shape": "round"}}, "needs a rectangle"),
        ({"dynamics": wave(lag=100, particles=1000000)}, "shorter lag"),
        ({"dynamics": wave(), "pool": {"size": [100, 100], "depth": 0.01}}, "five to ten times"),
        ({"dynamics": wave(), "pool": {"tilt": {"angle": [0, 5]}}}, "cannot move along z"),
    ],
)
def test_what_cannot_work_is_refused(tmp_path, scene, words):
    assert words in " ".join(run("check", write_scene(tmp_path, scene), status=2).stderr.split())
