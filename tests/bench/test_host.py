"""`wavetank bench` on the host. Nothing here depends on how long anything takes."""

import csv
import json

import numpy as np
import pytest
from PIL import Image

from bench.scenes import TINY_POOL
from harness import run, write_scene


def bench(*arguments, status=0):
    return run("bench", "--seconds", 0, *arguments, status=status)


def results(*arguments, status=0):
    return json.loads(bench("--json", *arguments, status=status).stdout)["results"]


@pytest.mark.full_size
def test_every_solver_is_timed_to_a_hash_that_the_scene_decides():
    solvers = json.loads(run("schema").stdout)["definitions"]["dynamics.solver"]["enum"]
    wide, scalar = results(*TINY_POOL), results(*TINY_POOL, "--isa", "scalar")
    assert [result["solver"] for result in wide] == [name for name in solvers if name != "none"]
    assert [result["state_hash"] for result in wide] == [result["state_hash"] for result in scalar]
    assert scalar[0]["isa"] == "scalar"
    for result in wide:
        step = result["seconds_per_step"]
        assert 0 < result["seconds_per_step_low"] <= step <= result["seconds_per_step_high"] <= result["seconds_per_step_worst"]
        assert result["seconds_per_simulated_second"] == pytest.approx(step * result["steps_per_second"])
        assert result["items"] > 0 and result["items_per_second"] == pytest.approx(result["items"] / step)
        assert result["memory_bytes"] > 21 * 12 * 4


def test_sweeps_cross_and_reach_the_table_csv_and_plot(tmp_path):
    sweeps = ["--sweep", "dynamics=iwave, wave_particles", "--sweep", "dynamics.grid=[[16,16],[32,32]]"]
    found = results(*sweeps, "--csv", tmp_path / "cost.csv", "--plot", tmp_path / "cost.png")
    assert [(result["solver"], result["scene"]["dynamics"]["grid"][0]) for result in found] == [
        ("iwave", 16), ("iwave", 32), ("wave_particles", 16), ("wave_particles", 32)
    ]  # fmt: skip
    assert [result["items"] for result in found[:2]] == [256, 1024]
    with open(tmp_path / "cost.csv", newline="") as file:
        rows = [(json.loads(row["dynamics.grid"]), float(row["seconds_per_step"])) for row in csv.DictReader(file)]
    assert rows == [(result["levels"]["dynamics.grid"], result["seconds_per_step"]) for result in found]
    pixels = np.asarray(Image.open(tmp_path / "cost.png").convert("RGB"))
    for ink in (0x00, 0x72, 0xB2), (0xD5, 0x5E, 0x00):
        assert (pixels == ink).all(axis=2).sum() > 300

    table = bench("--set", "dynamics=iwave", "--sweep", "dynamics.grid=[16,16],[32,32]").stdout.splitlines()
    assert all(heading in table[1] for heading in ["dynamics.grid", "median", "worst", "memory", "60 Hz", "72 Hz", "90 Hz"])
    assert len(table) == 4 and "1024 cells" in table[3]


def test_looks_share_a_result_unless_they_are_rendered(tmp_path):
    scene = {"duration": 0.1, "dynamics": {"grid": [16, 16]}, "output": {"size": [64, 32]}}
    path = write_scene(tmp_path, scene | {"factors": {"texture": ["plain", "fake_caustics"]}})
    assert [result["name"] for result in results(path)] == ["iwave"]
    rendered = results(path, "--render")
    assert [result["name"] for result in rendered] == ["texture=plain", "texture=fake_caustics"]
    stages = [rendered[0][f"{stage}_seconds"] for stage in ["simulation", "drawing", "conversion", "encoding", "measuring"]]
    assert min(stages) > 0 and sum(stages) == pytest.approx(rendered[0]["seconds_per_frame"])


@pytest.mark.full_size
def test_a_baseline_decides_the_exit_status(tmp_path):
    saved = json.loads(bench(*TINY_POOL, "--json").stdout)

    def baseline(*seconds):
        for result, value in zip(saved["results"], seconds):
            result.update(seconds_per_step=value, seconds_per_step_mean=value)
        return write_scene(tmp_path, saved | {"results": saved["results"][: len(seconds)]}, "baseline.json")

    only = ["--sweep", "dynamics=" + ",".join(result["solver"] for result in saved["results"][:2])]
    assert "faster" in bench(*TINY_POOL, *only, "--baseline", baseline(100, 100)).stdout
    found = results(*TINY_POOL, *only, "--baseline", baseline(100, 1e-12), status=1)
    assert [result["slower"] for result in found] == [False, True]
    changed = bench("--set", "dynamics.grid=[16,16]", "--set", "dynamics=iwave", "--baseline", baseline(100, 100)).stdout
    assert "dynamics.grid" in changed and "not measured: 1" in changed
    assert "has no result for dynamics=wave_particles" in bench(*TINY_POOL, "--baseline", baseline(100), status=2).stderr
    assert "above 0" in bench(*TINY_POOL, "--baseline", baseline("fast"), status=2).stderr
    saved["results"][0]["device"] = "pi4"
    assert "for pi4" in bench(*TINY_POOL, "--baseline", baseline(100), status=2).stderr


@pytest.mark.parametrize(
    "arguments, words",
    [
        (["--sweep", "seed"], "expected PATH=VALUE"),
        (["--sweep", "seed=1,,2"], "a value is missing"),
        (["--sweep", "sead=1,2"], '"seed"'),
        (["--sweep", "dynamics.grid=32,64"], "--sweep dynamics.grid=32,64: dynamics.grid: expected 2 whole numbers"),
        (["--sweep", "lighting=ambient,local"], "add --render"),
        (["--csv", "scene.json"], "ends in .csv"),
        (["--plot", "/nowhere/cost.png"], "cannot write /nowhere/cost.png"),
    ],
)
def test_what_cannot_work_is_refused(arguments, words):
    assert words in bench(*arguments, status=2).stderr
