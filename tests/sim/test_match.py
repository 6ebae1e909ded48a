"""Matched dynamics. The rings are measured here anew, in the scene's own pool."""

import json

import numpy as np
import pytest

from harness import run, write_scene
from sim.theory import heights, places, simulate, solvers_that_accept

GRID, SIZE = [72, 72], [0.5, 0.5]
SCENE = {
    "duration": 0.75,
    "pool": {"size": SIZE},
    "dynamics": {"grid": GRID},
    "objects": {"ball": {"radius": 0.018, "drop": {"height": 0.1, "at": [0, 0]}}},
    "output": {"fps": 30},
}


def matched(folder, solver, scene=SCENE, **dynamics):
    trace = simulate(folder, {**scene, "dynamics": {"solver": solver, "grid": GRID, "matched": True, **dynamics}})
    return trace, json.loads((trace / "trace.json").read_text())


def radii_and_rms(trace):
    late = heights(trace)[12::3]
    energy = (late - late.mean(axis=(1, 2), keepdims=True)) ** 2
    return np.sum(energy * np.hypot(*places(GRID, SIZE)), axis=(1, 2)) / energy.sum(axis=(1, 2)), np.sqrt(energy.mean(axis=(1, 2)))


@pytest.mark.full_size
def test_every_solver_gets_the_ring_of_spectral(tmp_path):
    exact, record = matched(tmp_path / "spectral", "spectral")
    assert record["unused"] == ["dynamics.matched"] and "matched_dynamics" not in record
    solvers = set(solvers_that_accept(tmp_path, {**SCENE, "rain": {}})) - {"spectral", "hybrid"}  # which refuses to be matched
    assert {"iwave", "wave_particles", "wave_equation", "shallow_water", "pipes"} <= solvers
    for solver in solvers:
        trace, record = matched(tmp_path / solver, solver)
        for measured, expected in zip(radii_and_rms(trace), radii_and_rms(exact)):
            assert measured == pytest.approx(expected, rel=0.1), solver
        ring, reference, difference = (record["matched_dynamics"][key] for key in ("ring", "reference", "difference"))
        assert difference == pytest.approx({key: ring[key] - reference[key] for key in ring})
        assert abs(difference["speed"]) < 0.02 * reference["speed"], solver
        assert abs(difference["height"]) < 0.02 * reference["height"], solver


def test_a_given_speed_stays_and_its_difference_is_reported(tmp_path):
    match = matched(tmp_path, "wave_equation", wave_equation={"speed": 0.4})[1]["matched_dynamics"]
    assert match["fitted"]["speed_scale"] == 1
    assert match["ring"]["speed"] == pytest.approx(0.4, rel=0.1)
    assert match["difference"]["speed"] > 0.1


def test_a_stream_stays_as_it_is(tmp_path):
    def before_the_drop(is_matched):
        pool = {"inflow": {"lead_in": 0.5}, "outflow": {}, "bed": {"shape": "bump"}}
        dynamics = {"solver": "shallow_water", "grid": [24, 24], "matched": is_matched}
        scene = {"duration": 0.2, "pool": pool, "dynamics": dynamics, "objects": {"ball": {"drop": {"first": 1}}}}
        return heights(simulate(tmp_path / str(is_matched), scene))

    assert np.array_equal(before_the_drop(True), before_the_drop(False))


def test_the_fit_ignores_the_seed_and_its_record_makes_the_same_trace(tmp_path):
    scene = {**SCENE, "objects": {"ball": {"drop": {"height": 0.1, "at": "random"}}}, "liquid": {"surface_tension": 0.03}}
    _, first = matched(tmp_path / "first", "wave_equation", scene)
    assert first["unused"] == []
    assert matched(tmp_path / "second", "wave_equation", {**scene, "seed": 2})[1]["matched_dynamics"] == first["matched_dynamics"]
    again = json.loads((simulate(tmp_path / "again", first["scene"]) / "trace.json").read_text())
    assert (again["state_hash"], again["matched_dynamics"]) == (first["state_hash"], first["matched_dynamics"])


@pytest.mark.parametrize(
    "objects, words", [({}, "give an object a drop"), ({"ball": {"drop": {"height": -0.03}}}, "makes no ring")]
)
def test_matching_needs_an_impact(tmp_path, objects, words):
    scene = {"dynamics": {"matched": True, "grid": [32, 32]}, "objects": objects}
    assert words in run("check", write_scene(tmp_path, scene), status=2).stderr


@pytest.mark.parametrize("thing", [{"shape": "box"}, {"density": 500, "coupling": "two_way"}], ids=["box", "two_way"])
def test_other_objects_are_matched_in_speed(tmp_path, thing):
    scene = {**SCENE, "objects": {"thing": {**thing, "drop": {"height": 0.1}}}}
    match = matched(tmp_path, "wave_equation", scene)[1]["matched_dynamics"]
    assert match["ring"]["speed"] == pytest.approx(match["reference"]["speed"], rel=0.03)
    assert (match["fitted"]["height_scale"] == 1) == ("coupling" in thing)
