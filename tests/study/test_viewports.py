"""Viewports, word labels and the landing place."""

import json
import math

import numpy as np
import pytest
from harness import read_png_frames, run, write_scene

BALL = {"radius": 0.03, "color": "#ff0000", "drop": {"height": 0.1, "spread": [0.1, 0]}}
DRY = {"duration": 1, "gravity": 0.1, "dynamics": "none", "room": {"sheet": False, "brick": False}, "objects": {"ball": BALL},
       "output": {"size": [384, 96], "fps": 10, "stereo": "mono", "format": "png"}}
VIEWPORTS = {"red": {}, "green": {"objects": {"ball": {"color": "#00ff00"}}},
             "Très bleu": {"objects": {"ball": None, "other": BALL | {"color": "#0000ff"}}}}
TILED = DRY | {"viewports": VIEWPORTS, "tiling": {"columns": 3, "shuffle": True, "own_seeds": True}, "factors": {"seed": [1, 2]},
               "presentation": {"lead_in": 0.1},
               "labels": {"count": 2, "first": 0.1, "every": 0.4, "jitter": 0.1, "duration": 0.2, "font_size": 0.2, "color": "#ff00ff"}}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("viewports")
    run("render", write_scene(folder, TILED), "-o", folder / "out", "--jobs", 1)
    return folder / "out"


def cells(study, name):
    """The sidecar, and each view's frames."""
    sidecar, frames = json.loads((study / f"{name}.json").read_text()), read_png_frames(study / name).astype(int)
    places = [view["places"]["mono"] for view in sidecar["views"]]
    return sidecar, [frames[:, y:y + height, x:x + width] for x, y, width, height in places]


def test_each_viewport_shows_its_own_scene_where_the_sidecar_says(study):
    orders = []
    for name in ["seed-1", "seed-2"]:
        sidecar, views = cells(study, name)
        assert [view["viewport"] for view in sidecar["views"]] == list(VIEWPORTS)
        for channel, frames in enumerate(views):
            purity = 2 * frames[0] - frames[0].sum(axis=2, keepdims=True)
            assert list((purity > 80).sum(axis=(0, 1)) > 50) == [i == channel for i in range(3)]
        orders.append([view["cell"] for view in sidecar["views"]])
        assert list(np.argsort(orders[-1])) == list(np.argsort([view["places"]["mono"][0] for view in sidecar["views"]]))
        starts = [event["position"] for event in sidecar["events"] if event["kind"] == "release"]
        assert len({x for x, _, _ in starts}) == 3 and all(abs(x) <= 0.1 and z == 0 for x, _, z in starts)
    assert orders[0] != orders[1]


def test_words_show_on_the_frames_that_are_logged_and_no_others(study):
    sidecar, views = cells(study, "seed-1")
    assert len({label["word"] for label in sidecar["labels"]}) == 6
    for index, frames in enumerate(views):
        inked = np.flatnonzero((frames == [255, 0, 255]).all(axis=3).any(axis=(1, 2)))
        own = [label for label in sidecar["labels"] if label["viewport"] == list(VIEWPORTS)[index]]
        assert list(inked) == [label["frame"] + i for label in own for i in range(2)]


def test_the_sidecar_renders_the_clip_again_and_the_other_commands_know_viewports(study, tmp_path):
    run("render", study / "seed-2.json", "-o", tmp_path, "--jobs", 1)
    assert (tmp_path / "seed-2.json").read_text() == (study / "seed-2.json").read_text()
    run("verify", study)
    assert "seed-2" in (study / "index.html").read_text()
    scene = study.parent / "scene.json"
    assert json.loads(run("check", scene, "--json").stdout)["simulations"] == 6
    traces = json.loads(run("simulate", scene, "--only", "seed=2", "-o", tmp_path / "traces", "--json").stdout)["traces"]
    assert traces[2]["path"].endswith("seed-2_viewport-tres_bleu")
    views = json.loads((study / "seed-2.json").read_text())["views"]
    assert [trace["state_hash"] for trace in traces] == [view["state_hash"] for view in views]
    changed = VIEWPORTS | {"green": {"gravity": 1}}
    assert "viewports.green" in run("render", scene, "-o", study, "--set", f"viewports={json.dumps(changed)}", status=2).stderr


@pytest.mark.parametrize("change, complaint", [
    ({"viewports": {"one": {}}}, "two or more"),
    ({"viewports": {"a": {}, "b": {"output": {"fps": 5}}}}, "output holds for the whole clip"),
    ({"viewports": {"a": {}, "b": {"gravty": 1}}}, 'did you mean "gravity"'),
    ({"factors": {"objects.ball.color": ["#111111", "#222222"]}}, 'the viewport "green" writes this key too'),
    ({"pairs": "stacked"}, "needs a clip that shows one scene"),
    ({"labels": {"words": ["ONE", "TWO"], "first": 0}}, "needs 3 and there are 2"),
    ({"labels": {"first": 0.8}}, "the stimulus ends at 1 s"),
    ({"labels": {"first": 0, "objects": ["ball"]}}, "(in the viewport Très bleu)"),
    ({"viewports": None, "landing": {"within": 0.1}}, "no landing comes"),
])
def test_refusals_name_the_cause(tmp_path, change, complaint):
    assert complaint in run("check", write_scene(tmp_path, TILED | change), status=2).stderr


def test_own_seeds_are_unused_only_if_no_viewport_is_random(tmp_path):
    fixed = {"objects": {"ball": {"drop": {"at": [0, 0]}}}}

    def unused(second):
        scene = DRY | {"viewports": {"a": fixed, "b": second}, "tiling": {"own_seeds": True}}
        return "tiling.own_seeds" in run("check", write_scene(tmp_path, scene)).stdout

    assert unused(fixed | {"gravity": 1}) and not unused({})


def test_the_landing_place_is_a_projectiles_whatever_the_paddle_would_do(tmp_path):
    fall = math.sqrt(2 * (0.1 + 0.08 - 0.03) / 0.1)
    paddle = {"shape": "box", "size": [0.1, 0.05, 0.1], "position": [0.1, -0.05, 0], "path": {}}
    scene = DRY | {"duration": 0.1, "objects": {"a paddle": paddle, "ball": BALL | {"drop": {"height": 0.1, "at": [0, 0]}, "velocity": [0.06, 0, 0]}},
                   "landing": {"paddle": "a paddle"}}
    run("render", write_scene(tmp_path, scene), "-o", tmp_path / "out", "--jobs", 1)
    landing = json.loads((tmp_path / "out/scene.json").read_text())["landing"]
    assert landing["object"] == "ball" and landing["frame"] == math.ceil(10 * fall)
    assert landing["position"] == pytest.approx([0.06 * fall, -0.05, 0], abs=1e-6)
