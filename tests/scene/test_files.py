"""Scenes as files: encodings, paths, the user's own presets, sidecars and names."""

import json
import keyword
import re
import shutil

import numpy as np
import pytest
from PIL import Image

from harness import ROOT, run, write_scene

TINY = {"duration": 0.05, "dynamics": {"grid": [32, 32]}, "output": {"size": [64, 32], "format": "png"}}


def check(*arguments, **options):
    return json.loads(run("check", *arguments, "--json", **options).stdout)


def save_image(path, color=(200, 30, 30)):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (8, 8), color).save(path)


def test_the_thesis_is_eight_clips_of_two_simulations():
    report = check(ROOT / "scenes/thesis.json")
    assert [condition["name"] for condition in report["conditions"]] == [
        f"dynamics-{dynamics}_texture-{texture}_lighting-{lighting}"
        for dynamics in ("iwave", "wave_particles")
        for texture in ("plain", "fake_caustics")
        for lighting in ("ambient", "local")
    ]
    assert report["simulations"] == 2
    for condition in report["conditions"]:
        assert condition["scene"]["dynamics"]["solver"] == condition["levels"]["dynamics"]
        assert condition["scene"]["dynamics"]["steps_per_second"] == condition["steps_per_second"]
        assert condition["steps_per_second"] % 60 == 0 and condition["frames"] == 600
        assert condition["unused"] == []


def test_check_tells_people_what_is_unused_and_what_is_alike(tmp_path):
    scene = {"factors": {"output.stereo": ["mono", "top_bottom"], "camera.ipd": [0.05, 0.07]}}
    lines = run("check", write_scene(tmp_path, scene)).stdout.splitlines()
    assert re.fullmatch(r"output_stereo-mono_camera_ipd-0.05 +600 +1/\d+ s +\d+ MB", lines[1])
    assert lines[2].endswith("the same as output_stereo-mono_camera_ipd-0.05")
    assert lines[-1].startswith("camera.ipd is unused in 2 of 4 conditions: ")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be"])
def test_utf16_is_named(tmp_path, encoding):
    (tmp_path / "s.json").write_text("{}", encoding=encoding)
    assert "s.json:1:1: the file is UTF-16" in run("check", tmp_path / "s.json", status=2).stderr


def test_a_file_past_the_limit_is_refused(tmp_path):
    with open(tmp_path / "s.json", "wb") as file:
        file.truncate(1 << 34)
    assert "the limit is" in run("check", tmp_path / "s.json", status=2).stderr


def test_a_path_starts_from_the_file_that_holds_it(tmp_path):
    for name in ("study/a.png", "study/looks/a.png", "a.png"):
        save_image(tmp_path / name)
    write_scene(tmp_path, {"image": "a.png", "preset": "base.json"}, "study/looks/My Look.json")
    write_scene(tmp_path, {"preset": "fake_caustics", "roughness": 0.25, "image": None}, "study/looks/base.json")
    write_scene(tmp_path, {"factors": {"texture": [{"image": "a.png"}, "looks/My Look.json"]}}, "study/s.json")

    own, preset = check("study/s.json", cwd=tmp_path)["conditions"]
    assert own["scene"]["texture"]["image"] == str(tmp_path / "study/a.png")
    assert preset["scene"]["texture"]["image"] == str(tmp_path / "study/looks/a.png")
    assert preset["scene"]["texture"]["roughness"] == 0.25
    assert (preset["name"], preset["levels"]) == ("texture-my_look", {"texture": "looks/My Look.json"})

    images = '--set=factors={"texture.image": ["a.png", "looks/a.png"]}'
    found = [each["scene"]["texture"]["image"] for each in check("study/s.json", images, cwd=tmp_path)["conditions"]]
    assert found == [str(tmp_path / "a.png"), str(tmp_path / "study/looks/a.png")]


def test_a_fault_in_a_preset_is_located_there(tmp_path):
    write_scene(tmp_path, {"camera": "near.json"})
    write_scene(tmp_path, {"position": [0, 0, 0]}, "near.json")
    assert "near.json:2:15: camera.position: " in run("check", "scene.json", cwd=tmp_path, status=2).stderr
    write_scene(tmp_path, {"preset": "near.json"}, "near.json")
    assert "in a circle" in run("check", "scene.json", cwd=tmp_path, status=2).stderr


def test_presets_nest_no_deeper_than_the_limit(tmp_path):
    write_scene(tmp_path, {}, "0.json")
    for depth in range(1, 9):
        write_scene(tmp_path, {"preset": f"{depth - 1}.json", "fov": 30 + depth}, f"{depth}.json")
    write_scene(tmp_path, {"factors": {"camera": [f"{depth}.json" for depth in range(9)]}})
    assert "over 8 deep" in run("check", "scene.json", cwd=tmp_path, status=2).stderr
    assert len(check("scene.json", "--set", 'factors.camera=["7.json"]', cwd=tmp_path)["conditions"]) == 1


def test_check_decodes_the_inputs(tmp_path):
    (tmp_path / "a.png").write_text("not an image")
    write_scene(tmp_path, {"texture": {"image": "a.png"}})
    assert "scene.json:3:14: texture.image: " in run("check", "scene.json", cwd=tmp_path, status=2).stderr
    np.save(tmp_path / "h.npy", np.zeros((32, 32)))
    write_scene(tmp_path, {"initial": {"height": "h.npy"}, "factors": {"dynamics.grid": [[32, 32], [64, 64]]}})
    message = run("check", "scene.json", cwd=tmp_path, status=2).stderr
    assert "scene.json:3:15: initial.height: " in message and "dynamics_grid-64_64" in message


@pytest.mark.parametrize("pool, place, refusal", [
    ({}, [0, -0.075, 0], "into the floor"),
    ({"shape": "round"}, [0.109, 0, 0.109], None),  # a box around it would reach into the wall
    ({"obstacles": {"fence": {"shape": "rectangle", "size": [0.02, 0.3], "at": [0, 0]}}}, [0, 0, 0], "into a wall")])
def test_check_places_a_mesh_by_its_own_surface(tmp_path, pool, place, refusal):
    bug = {"shape": "mesh", "figure": "beetle", "length": 0.08, "position": place}
    scene = write_scene(tmp_path, {"pool": pool, "objects": {"bug": bug}})
    assert (refusal or "") in run("check", scene, status=2 if refusal else 0).stderr


def test_any_names_give_safe_and_distinct_slugs(tmp_path):
    names = ["../x", "=1+1", "<script>", "x", "X", "é", "e", "水", "火", "a b", "a-b", "a_b", "[1]", "2", "t"]
    names += ["level", "Level", "frameN", "class", "stimulus", "\n", "n" * 900, "n" * 901, 'say "hi"', ".", "-rf"]
    scene = {"factors": {name: {name: {"objects": {f"o{i}": {}}}} for i, name in enumerate(names[:-1])}}
    scene["factors"][names[-1]] = {name: {"gravity": 1 + i} for i, name in enumerate(names)}
    report = check(write_scene(tmp_path, scene))

    headers = [factor["slug"] for factor in report["factors"]]
    levels = [level["slug"] for level in report["factors"][-1]["levels"]]
    clips = [condition["name"] for condition in report["conditions"]]
    for slugs, pattern in ((headers, r"[a-z][a-z0-9_]*"), (levels, r"[a-z0-9][a-z0-9_]*"), (clips, r"\w[\w-]{,159}")):
        assert len(set(slugs)) == len(names) and all(re.fullmatch(pattern, slug, re.ASCII) for slug in slugs)
    assert not set(headers) & {"stimulus", "filename", "level", "t", "x", "y", "win", *keyword.kwlist}
    assert [condition["levels"]["-rf"] for condition in report["conditions"]] == names

    scene["factors"]["-rf"] = dict(reversed(scene["factors"]["-rf"].items()))
    assert [condition["name"] for condition in check(write_scene(tmp_path, scene))["conditions"]] == clips[::-1]


def test_a_sidecar_makes_its_clip_again_after_a_move(tmp_path):
    study = tmp_path / "study"
    save_image(study / "art/a.png")
    factors = {"look": {"Red": {"texture": {"image": "art/a.png", "color": "#00ff00"}}, "RED": {}}}
    write_scene(study, TINY | {"camera": {"fov": 40.1 + 0.2}, "factors": factors})
    rendered = run("render", "scene.json", "-o", "out", "--only", "look=Red", "--jobs", 1, cwd=study)
    assert "texture.color is unused" in rendered.stderr
    (sidecar,) = (study / "out").glob("*.json")
    before = json.loads(sidecar.read_text())

    moved = study.rename(tmp_path / "moved")
    shutil.copy(moved / "out" / sidecar.name, moved / "out/renamed.json")
    run("render", moved / "out/renamed.json", "-o", tmp_path / "again")
    after = json.loads((tmp_path / "again" / sidecar.name).read_text())
    assert after["scene"]["texture"]["image"] == str(moved / "art/a.png")
    for key in ("clip", "levels", "unused", "state_hash"):
        assert after[key] == before[key]

    again = run("render", "scene.json", "-o", "out", "--only", "look=Red", "--json", cwd=moved)
    assert json.loads(again.stdout)["rendered"] == 0
    save_image(moved / "art/a.png", (0, 0, 0))
    assert "has changed" in run("render", moved / "out/renamed.json", "-o", tmp_path / "third", status=2).stderr
