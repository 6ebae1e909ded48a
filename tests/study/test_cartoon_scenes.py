"""The shipped cartoon scenes against the paper's account of its experiments."""

import json
import re

import numpy as np
import pytest
from harness import run

RESTITUTIONS = [0.7, 0.75, 0.8, 0.85, 0.9, 0.95]


def sets(*changes):
    return [word for change in changes for word in ("--set", change)]


def coarse(*names):
    """The flesh has no say in a path, so little of it will do."""
    return sets(*(f"objects.{name}.soft.{change}" for name in names for change in ("tetrahedra=48", "steps_per_second=30")))


def simulate(folder, name, *options):
    run("init", name, cwd=folder)
    run("simulate", f"{name}.json", "-o", "traces", "--jobs", 1, *options, cwd=folder)
    return {path.parent: json.loads(path.read_text()) for path in sorted(folder.glob("traces/*/trace.json"))}


def test_the_bounce_counts_are_the_papers_and_the_engines_land_alike(tmp_path):
    whole = sets("factors.stop=null", "exclude=null", "end_at=null", "landing=null", "duration=2.7", "output.fps=30")
    landings = {}
    for trace in simulate(tmp_path, "cartoon_bounce", *whole, *coarse("ball")).values():
        restitution = trace["levels"]["objects.ball.restitution"]
        hits = [event["against"] for event in trace["events"] if event["kind"] == "bounce"]
        count = [2, 1, 1, 1, 1, 0][RESTITUTIONS.index(restitution)]
        assert hits[:count + 2] == ["ramp", *["platform"] * count, "floor"]
        landings.setdefault(restitution, []).extend(e["position"][0] for e in trace["events"] if e["kind"] == "landing")
    assert [len(places) for places in landings.values()] == [2] * 6
    assert all(abs(plain - cartoon) < 0.005 for plain, cartoon in landings.values())


def test_each_bounce_clip_ends_at_its_stopping_point(tmp_path):
    traces = simulate(tmp_path, "cartoon_bounce", *coarse("ball"), *sets("output.fps=30")).values()
    assert len(traces) == 6 * 3 * 2 - 2 * 2
    for trace in traces:
        events = [event for event in trace["events"] if event["kind"] in ("bounce", "apex")]
        count = {"far": 2, "mid": 3, "near": 4}[trace["levels"]["stop"]]
        assert [event["kind"] for event in events] == ["bounce", "apex", "bounce", "apex"][:count]
        assert events[-1]["frame"] == trace["frames"] - 1


@pytest.mark.full_size
def test_the_attention_clip_logs_24_words_on_balls_in_view(tmp_path):
    balls = ["first", "second", "third"]
    options = ["--only", "seed=4", *coarse(*balls), *sets("output.fps=4", "output.size=[128,72]")]
    traces = {trace["viewport"]: folder for folder, trace in simulate(tmp_path, "cartoon_attention", *options).items()}
    run("render", "cartoon_attention.json", "-o", "out", "--jobs", 1, *options, cwd=tmp_path)
    labels = json.loads((tmp_path / "out/seed-4.json").read_text())["labels"]
    assert len({label["word"] for label in labels}) == 24 and len({label["frame"] for label in labels}) == 6
    assert sum(label["engine"] == "cartoon" for label in labels) == 12
    for label in labels:
        assert re.fullmatch("[A-Z]{3}", label["word"]) and label["frames"] == 2 and label["viewport"].startswith(label["engine"])
        x, y, z = np.load(traces[label["viewport"]] / f"objects/{label['object']}.npy")[label["frame"]:label["frame"] + 2].T
        assert np.all((abs(x) < 0.45) & (abs(y - 1.1) < 1.1) & (abs(z) < 0.01))


def test_the_bugs_keep_their_height_and_speed_in_an_arena_that_shrinks(tmp_path):
    bugs = ["beetle", "ant", "spider", "moth", "grub"]
    (folder, trace), = simulate(tmp_path, "cartoon_game", "--only", "engine=plain", *coarse(*bugs),
                                *sets("duration=5.5", "output.fps=10")).items()
    assert {trace["scene"]["objects"][bug]["figure"] for bug in bugs} == set(bugs)
    inside = np.load(folder / "objects/right.npy")[:, 0] - 0.025
    assert (inside[-1] / inside[0]) ** 2 == pytest.approx(0.9, abs=0.002)
    for bug in bugs:
        path = np.load(folder / f"objects/{bug}.npy")
        assert np.ptp(path[:, 1]) == 0 and np.all(abs(path[:, ::2]).max(axis=1) < inside)
        assert np.median(np.linalg.norm(np.diff(path, axis=0), axis=1)) * 10 == pytest.approx(0.8, abs=0.01)
