"""bench --profile NAME on the solvers, and profiles as users write them."""

import json

import pytest

from bench.scenes import TINY_POOL
from guests import assemble, on_profile
from harness import ROOT, run, write_scene

SMALL = ["--set", "dynamics.grid=[40,24]", "--set", "pool.size=[0.4,0.24]"]
SHIPPED = ["pixel2xl", "pixel2xl_little", "quest2", "quest3", "pi3", "pi4", "pi5"]


def bench(*arguments, **options):
    return json.loads(run("bench", "--json", *arguments, **options).stdout)["results"]


@pytest.mark.full_size
def test_every_solver_has_the_hosts_hash_from_any_folder(tmp_path):
    emulated = bench("--profile", "pixel2xl", "--budget", 0.01, *TINY_POOL, cwd=tmp_path)
    native = bench("--seconds", 0, *TINY_POOL)
    assert [(r["solver"], r["state_hash"]) for r in emulated] == [(r["solver"], r["state_hash"]) for r in native]
    for result in emulated:
        exact, estimates = result["exact"], result["estimates"]
        assert result["estimated"] and result["isa"] == "neon" and result["unknown_per_step"] == 0
        assert result["instructions_per_step"] == pytest.approx(sum(exact["groups"].values()))
        assert result["seconds_per_step"] == pytest.approx(estimates["cycles"] / 2.36e9)
        assert result["seconds_per_step_low"] < result["seconds_per_step"] < result["seconds_per_step_high"]
        assert 0 < sum(function["share"] for function in estimates["functions"]) <= 1 + 1e-9


@pytest.mark.full_size
def test_runs_repeat_and_only_estimates_depend_on_the_profile():
    arguments = ["--set", "dynamics=iwave", "--budget", 0.01, *SMALL]
    (slow,), (again,), (fast,) = (bench("--profile", name, *arguments) for name in ["pi3", "pi3", "pi5"])
    assert slow == again
    assert slow["exact"] == fast["exact"] and slow["exact"]["groups"]["vector"] > slow["items"]
    assert slow["seconds_per_step"] > 3 * fast["seconds_per_step"]


@pytest.mark.full_size
def test_the_largest_grid_fits_and_a_larger_does_not():
    # With next to no budget, the search for a largest grid ends at once.
    def measure(grid, budget=0.01):
        (result,) = bench("--profile", "pi3", "--budget", budget, "--set", "dynamics=iwave", "--set", f"dynamics.grid={grid}")
        return result

    largest = measure([32, 32], budget=1)["largest"]
    assert largest["emulated"] and largest["grid"][0] == largest["grid"][1]
    assert measure(largest["grid"])["frame_share_60"] / 60 == pytest.approx(largest["frame_seconds"])
    assert largest["frame_seconds"] <= 1e-3
    assert measure([round(1.15 * side) for side in largest["grid"]])["frame_share_60"] / 60 > 1e-3


def test_the_table_says_what_is_exact_and_what_is_estimated():
    table = run("bench", "--profile", "Pixel2XL-little", "--budget", 0.2, "--set", "dynamics=iwave", *SMALL).stdout
    for words in ["pixel2xl_little", "Times are estimates", "Exact", "Hottest", "bound by", "grid fits 200 us"]:
        assert words in table


def test_a_dry_scene_has_no_largest_size(tmp_path):
    (result,) = bench(write_scene(tmp_path, {"dynamics": {"solver": "none"}}), "--profile", "pi4")
    assert result["largest_items"] is None and result["instructions_per_step"] > 0


@pytest.fixture(scope="module")
def chain(tmp_path_factory):
    return assemble(tmp_path_factory.mktemp("guest") / "chain", "mov x0, 2000; 1: fadd s0, s0, s0; subs x0, x0, 1; b.ne 1b")


def test_every_shipped_profile_runs_and_a_copy_is_the_same(chain):
    estimates = {name: on_profile(name, chain)[0]["estimates"] for name in SHIPPED}
    assert len({each["seconds"] for each in estimates.values()}) == len(SHIPPED)
    assert on_profile(ROOT / "configs/profiles/quest3.json", chain)[0]["estimates"] == estimates["quest3"]


def test_every_shipped_figure_is_marked():
    def check(group):
        for key, value in group.items():
            if isinstance(value, dict) and "basis" in value:
                assert value["basis"] == "assumed" or value["source"]
            elif isinstance(value, dict):
                check(value)
            else:
                assert key in ["format", "description", "notes", "extends", "inherited"]

    for path in (ROOT / "configs/profiles").rglob("*.json"):
        check(json.loads(path.read_text()))


def test_a_users_profile_starts_from_another(tmp_path, chain):
    write_scene(tmp_path, {"extends": "pi4", "clock_ghz": {"value": 3, "basis": "measured"}}, "boards/fast.json")
    slow_add = {"float_add": {"latency": 10, "uses": {"float": 1}}}
    mine = write_scene(tmp_path, {"extends": "fast.json", "inherited": "assumed", "instructions": slow_add}, "boards/mine.json")
    result = on_profile(mine, chain)[0]
    assert result["seconds"] == pytest.approx(2000 * 10 / 3e9, rel=0.01)
    assert result["profile"]["figures"]["measured"] == 0


def test_a_full_queue_waits_only_for_the_next_to_leave(tmp_path, chain):
    core = {"integer_queue": 1, "float_queue": 1}
    slow_add = {"float_add": {"latency": 45, "uses": {"float": 1}}}
    tiny = write_scene(tmp_path, {"extends": "pi4", "core": core, "instructions": slow_add})
    assert on_profile(tiny, chain, timeout=60)[0]["estimates"]["cycles"] == pytest.approx(2000 * 45, rel=0.01)


@pytest.mark.parametrize(
    "text, message",
    [
        ('{"extends": "pi4",\n "clock_gz": 2}', 'mine.json:2:2: unknown key "clock_gz"; did you mean "clock_ghz"'),
        ('{"extends": "pi4",\n "l1": {"kib": 0}}', "kib must be a whole number from 2 to 1024"),
        ('{"extends": "pi4", "clock_ghz": "2"}', "clock_ghz must be a number from 0.1 to 10; a quoted number"),
        ('{"extends": "pi4", "clock_ghz": 2, "Clock GHz": 3}', "given twice"),
        ('{"extends": "pi4", "clock_ghz": {"value": 2, "basis": "guessed"}}', "measured, documented or assumed"),
        ('{"extends": "pi4", "core": {"fetch_bytes": 24}}', "a power of two"),
        ('{"extends": "pi4", "l3": {"kib": 4096}}', "it has no l3.ways"),
        ('{"extends": "pi4", "instructions": {"load": {"latency": 4}}}', 'needs both "latency" and "uses"'),
        ('{"extends": "pi44"}', 'mine.json:1:13: there is no profile or file "pi44"'),
        ('{"extends": "mine.json"}', "in a circle"),
        ('{"format": 2}', "format 1"),
        ("{}", "it has no clock_ghz"),
        ("[]", "must be an object"),
    ],
)
def test_a_bad_profile_is_explained(tmp_path, text, message):
    (tmp_path / "mine.json").write_text(text)
    assert message in run("bench", "--profile", tmp_path / "mine.json", status=2).stderr


def test_an_unknown_name_lists_the_profiles():
    message = run("bench", "--profile", "pixel2", status=2).stderr
    assert all(name in message for name in SHIPPED) and "cortex" not in message
