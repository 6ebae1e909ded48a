"""The solver `sph` in scenes. tests/validation/sph_cases.py sets it beside theory."""

import json

import numpy as np
import pytest

from harness import ROOT, run, write_scene
from sim.sph import block, drop_period, flow, speeds

DRY = {"pool": {"size": [0.3, 0.12], "depth": 0.05}, "initial": {"dry": True}}
SMALL = {"size": [0.08, 0.08], "depth": 0.04}


@pytest.mark.parametrize(
    "patch, words",
    [
        ({"initial": block([-0.3, -0.08, 0], [0, 0, 0.1])}, "initial.block.min: the block reaches x = -0.3, so liquid would start inside the pool's wall"),
        ({"initial": block([0, -0.1, 0], [0.1, 0, 0.1])}, "inside the pool's floor"),
        ({"initial": block([0, 0, 0], [0.1, 0, 0.1])}, "holds no liquid"),
        ({"initial": block([0, -0.08, 0], [0.02, 0, 0.02]), "pool": {"obstacles": {"post": {"size": [0.1, 0.1]}}}}, "inside a wall or an obstacle"),
        ({"faucets": {"tap": {"position": [0.3, 0.1, 0]}}}, "faucets.tap.position"),
        ({"dynamics": {"solver": "sph", "sph": {"particle_radius": 1e-4}}}, "1.6e+09 particles, which would need"),
        ({"dynamics": {"solver": "sph", "sph": {"particle_radius": 0.1}}}, "use a smaller particle_radius"),
        ({"dynamics": {"solver": "sph", "steps_per_second": 60}}, "the nearest that works is 240"),
    ],
)
def test_check_refuses_what_cannot_work(tmp_path, patch, words):
    assert words in run("check", write_scene(tmp_path, {"dynamics": "sph", **patch}), status=2).stderr


@pytest.mark.parametrize("rest, peak, words", [(0.03, 0.03, "average 0.03 m"), (0, 0.5, "reach 0.5 m")])
def test_heights_that_outgrow_the_particles_are_refused(tmp_path, rest, peak, words):
    heights = np.full((16, 16), float(rest))
    heights[3, 5] = peak
    np.save(tmp_path / "start.npy", heights)
    scene = {"pool": SMALL, "dynamics": {"solver": "sph", "grid": [16, 16]}, "initial": {"height": "start.npy"}}
    message = run("check", write_scene(tmp_path, scene), status=2).stderr
    assert "initial.height: " in message and words in message


def test_the_thesis_crosses_with_it():
    assert "4 conditions" in run("check", ROOT / "scenes/thesis.json", "--set", 'factors.dynamics=["sph"]').stdout


def test_a_faucet_gives_its_rate_and_a_cup_holds_it(tmp_path):
    faucet = {"position": [0, 0.06, 0], "radius": 0.008, "rate": 1e-4}
    positions, _ = flow(tmp_path, {**DRY, "duration": 0.8, "faucets": {"tap": faucet}, "containers": {"cup": {}}}, 0.004)
    given = np.isfinite(positions[..., 0]).sum(axis=1) * 0.008**3
    assert given == pytest.approx(1e-4 * np.arange(len(given)) / 30, abs=0.008**3)
    assert np.nanmax(np.hypot(positions[..., 0], positions[..., 2])) < 0.045


@pytest.mark.parametrize("fill, count", [(0, 3 * 5 * 5), (0.2, 50 + 3 * 2 * 5)])
def test_a_block_may_start_in_a_container(tmp_path, fill, count):
    box = {"shape": "box", "size": [0.04, 0.08, 0.04], "fill": fill}
    scene = {"pool": DRY["pool"], "duration": 0.05, "containers": {"box": box}}
    positions, _ = flow(tmp_path, {**scene, "initial": block([-0.02, -0.048, -0.02], [0.004, -0.008, 0.02])}, 0.004)
    assert np.isfinite(positions[0, :, 0]).sum() == count


def test_a_thin_box_keeps_its_liquid_until_it_is_tipped(tmp_path):
    times = np.arange(7) * 0.06
    path = {"points": [[time, 0.01 * (i % 2), 0, 0] for i, time in enumerate(times)], "rotations": [[0.5, 0, 0, 0], [0.8, 0, 0, 120]]}
    box = {"shape": "box", "size": [0.04, 0.09, 0.04], "wall": 0.0005, "fill": 0.25, "path": path}
    positions, _ = flow(tmp_path, {**DRY, "duration": 1.4, "containers": {"box": box}}, 0.004)
    assert positions[:16, :, 1].min() > 0 and np.abs(positions[15, :, ::2]).max() < 0.02
    assert np.median(positions[-1, :, 1]) < -0.04


@pytest.mark.full_size
def test_a_one_way_ball_keeps_its_path_and_moves_the_liquid(tmp_path):
    ball = {"drop": {"height": 0.04, "first": 0, "every": 0.3, "at": [0, 0]}}
    scene = {"duration": 0.5, "pool": SMALL, "objects": {"ball": ball}}
    positions, trace = flow(tmp_path / "sph", scene, 0.004)
    run("simulate", write_scene(tmp_path, {**scene, "output": {"fps": 30}}), "--set", "dynamics.grid=[16,16]", "-o", tmp_path / "waves")
    path = np.load(trace / "objects/ball.npy")
    assert (path == np.load(next((tmp_path / "waves").rglob("ball.npy")))).all()
    assert 0.2 < speeds(positions).max() < 2
    assert np.linalg.norm(positions - path[:, None], axis=2).min() > 0.013


@pytest.mark.full_size
def test_a_round_pool_with_a_post_is_full_and_tight(tmp_path):
    pool = {"shape": "round", "size": [0.1, 0.1], "depth": 0.04, "obstacles": {"post": {"shape": "round", "size": [0.03, 0.03]}}}
    positions, _ = flow(tmp_path, {"duration": 0.6, "pool": {**pool, "shake": {"distance": [0.005, 0], "frequency": 3}}}, 0.004)
    out = np.hypot(positions[..., 0], positions[..., 2])
    assert 0.015 < out.min() and out.max() < 0.05
    assert positions[0, :, 1].mean() == pytest.approx(-0.02, abs=0.0015)


@pytest.mark.full_size
def test_liquid_starts_at_given_heights_and_a_tilt_gives_its_slope(tmp_path):
    def slope(points):
        return 12 * 0.04 * points[:, 0].mean() / 0.08**2

    ramp = np.tile(0.2 * (np.arange(16) - 7.5) * 0.005, (16, 1))
    positions, _ = flow(tmp_path / "start", {"duration": 0.1, "pool": SMALL, "dynamics": {"grid": [16, 16]}}, 0.004, start=ramp)
    assert slope(positions[0]) == pytest.approx(0.2, rel=0.2)
    tilt = {"angle": [11.3, 0], "start": 0, "duration": 0.8}
    positions, _ = flow(tmp_path / "tilt", {"duration": 1.5, "pool": {**SMALL, "tilt": tilt}}, 0.004)
    assert slope(positions[-15:].reshape(-1, 3)) == pytest.approx(0.2, rel=0.2)


@pytest.mark.full_size
def test_a_drop_oscillates_with_rayleighs_period(tmp_path):
    assert drop_period(tmp_path, 0.0005, 0.072) == pytest.approx(1, abs=0.08)


@pytest.mark.full_size
def test_a_drop_on_the_floor_stands_up_and_lies_still(tmp_path):
    scene = {"duration": 1, "pool": SMALL, "initial": block([-0.003, -0.04, -0.003], [0.003, -0.035, 0.003])}
    positions, _ = flow(tmp_path, scene, 0.0005)
    assert 0.0025 < positions[-1, :, 1].max() + 0.0405 < 0.0045
    assert np.abs(positions[-1, :, ::2].mean(axis=0)).max() < 0.001
    assert np.median(speeds(positions)[-5:]) < 0.003


@pytest.mark.full_size
def test_a_still_tank_stays_still(tmp_path):
    positions, _ = flow(tmp_path, {"duration": 1, "pool": {"size": [0.08, 0.08]}}, 0.004)
    assert np.sqrt(np.mean(speeds(positions) ** 2) / (9.81 * 0.08)) < 0.004


@pytest.mark.full_size
def test_jobs_and_instruction_sets_share_one_state(tmp_path):
    arguments = [ROOT / "tests/golden/sph.json", "--only", "sph=syrup", "--set", "dynamics.sph.particle_radius=0.003", "--set", "duration=0.1"]

    def state(*options):
        report = run("simulate", *arguments, "--json", "-o", tmp_path / options[1], *options)
        return json.loads(report.stdout)["traces"][0]["state_hash"]

    assert state("--jobs", "1") == state("--jobs", "3") == state("--isa", "scalar")


@pytest.mark.full_size
def test_filled_containers_start_with_nothing_spilled(tmp_path):
    containers = {
        "cup": {"size": [0.04, 0.04, 0.04], "wall": 0.0005, "position": [-0.05, 0, 0], "fill": 0.6},
        "bowl": {"shape": "bowl", "size": [0.07, 0.03, 0.07], "wall": 0.0005, "position": [0.05, 0, 0], "fill": 0.6},
    }
    positions, _ = flow(tmp_path, {**DRY, "duration": 0.3, "containers": containers}, 0.002)
    assert positions[..., 1].min() > 0
