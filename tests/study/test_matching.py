"""`match` and `--shard`: the decoded liquid meets its target, and parts of a run equal the whole."""

import json
import shutil
import subprocess

import numpy as np
import pytest

from harness import BARE_ROOM, WAVETANK, contents, read_mp4_frames, run, write_scene
from measuring import measure, sidecar

SIZE = (128, 64)
SCENE = {
    "duration": 0.3,
    "dynamics": {"grid": [32, 32]},
    "objects": {"ball": {"radius": 0.03, "drop": {"height": 0.05, "first": 0, "at": [0, 0]}}},
    "camera": {"position": [0, 0.42, 0.3]},
    "room": BARE_ROOM,
    "output": {"size": SIZE, "fps": 20},
    "match": ["luminance", "contrast"],
    "factors": {"texture.color": ["#2a6fb0", "#30a070"], "dynamics": ["iwave", "wave_particles"]},
}
# The liquid fills this view, so no mask is needed.
FILLED = SCENE | {"objects": {}, "camera": {"position": [0, 0.25, 0.02], "fov": 30}, "texture": "fake_caustics"}
FILLED["factors"] = {"look": {"blue": {}, "green": {"texture": {"color": "#30a070"}}}}


def names(result):
    return [clip["stimulus"].removesuffix(".mp4") for clip in json.loads(result.stdout)["clips"]]


def render(scene, out, *options, **more):
    return run("render", scene, "-o", out, "--json", "--jobs", 1, *options, **more)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    root = tmp_path_factory.mktemp("whole")
    scene = write_scene(root, SCENE)
    return scene, root / "out", names(render(scene, root / "out"))


@pytest.mark.parametrize("match", ["luminance", ["contrast"], {"luminance": 0.3, "contrast": 0.1}], ids=str)
def test_the_decoded_liquid_meets_its_target(tmp_path, match):
    clips = names(render(write_scene(tmp_path, FILLED | {"match": match}), tmp_path / "out"))
    found = [measure(read_mp4_frames(tmp_path / "out" / f"{name}.mp4", SIZE)) for name in clips]
    record = sidecar(tmp_path / "out", clips[1])["tone_match"]
    for key, name in ("luminance", "mean_luminance"), ("contrast", "rms_contrast"):
        target = match[key] if isinstance(match, dict) else found[0][name]
        assert record["before"][key] != pytest.approx(target, rel=0.05)
        if key in match:
            assert [clip[name] for clip in found] == pytest.approx([target] * 2, rel=0.01)
        else:
            assert found[1][name] == pytest.approx(record["before"][key], rel=0.04)  # the codec moves it a little
    assert record["gain"] != 1


def test_only_the_liquid_changes(tmp_path):
    scene = SCENE | {"output": {"size": SIZE, "fps": 20, "quality": "lossless"}}
    scene |= {"room": {}, "match": {}, "factors": {"match.luminance": [None, 0.1]}}
    plain, matched = names(render(write_scene(tmp_path, scene), tmp_path / "out"))
    a, b = (read_mp4_frames(tmp_path / "out" / f"{name}.mp4", SIZE).astype(int) for name in (plain, matched))
    blue = a[..., 2] > a[..., 0] + 20  # unlike the ball, the walls and the room
    near = np.any([np.roll(blue, (y, x), (1, 2)) for y in (-1, 0, 1) for x in (-1, 0, 1)], axis=0)
    changed = (a != b).any(-1)
    assert blue.mean() > 0.2 and changed[blue].mean() > 0.95 and not changed[~near].any()
    assert "tone_match" not in sidecar(tmp_path / "out", plain)


def test_both_are_matched_to_the_first_condition(whole):
    _, out, clips = whole
    first, *others = (sidecar(out, name)["measures"]["liquid"] for name in clips)
    for name in "mean_luminance", "rms_contrast":
        assert [liquid[name] for liquid in others] == pytest.approx([first[name]] * 3, rel=0.01)
    assert [sidecar(out, name)["tone_match"]["gain"] == 1 for name in clips[::2]] == [True, False]


def test_only_and_a_sidecar_give_the_same_clip(whole, tmp_path):
    scene, out, clips = whole
    assert names(render(scene, tmp_path / "only", "--only", "texture.color=#30a070", "--only", "dynamics=wave_particles")) == clips[-1:]
    render(out / f"{clips[-1]}.json", tmp_path / "again")
    for folder in "only", "again":
        for ending in ".mp4", ".json":
            assert (tmp_path / folder / (clips[-1] + ending)).read_bytes() == (out / (clips[-1] + ending)).read_bytes()


def test_separate_eyes_share_one_adjustment(tmp_path):
    # Only the left eye sees the lamp's reflection.
    scene = FILLED | {"duration": 0.1, "camera": FILLED["camera"] | {"ipd": 0.1}, "lighting": {"lamps": {"a": {"position": [0.16, 0.25, 0], "brightness": 0.1}}}}
    scene = write_scene(tmp_path, scene | {"output": {"size": SIZE, "fps": 20, "stereo": "separate"}})
    out = tmp_path / "out"
    clips = names(render(scene, out))
    frames = [read_mp4_frames(out / f"{name}.mp4", SIZE) for name in clips]
    assert measure(frames[2])["mean_luminance"] != pytest.approx(measure(frames[3])["mean_luminance"], rel=0.02)
    left, right = (sidecar(out, name)["tone_match"] for name in clips[2:])
    assert left == right and left["gain"] != 1
    first, second = (measure(np.concatenate(eyes, axis=2)) for eyes in (frames[:2], frames[2:]))
    for name in "mean_luminance", "rms_contrast":
        assert second[name] == pytest.approx(first[name], rel=0.01)

    whole = contents(out)
    render(out / f"{clips[3]}.json", tmp_path / "again")
    assert contents(tmp_path / "again").items() <= whole.items()
    (out / f"{clips[3]}.mp4").unlink()
    render(scene, out)
    assert contents(out) == whole


def test_a_change_to_the_first_condition_outdates_the_others(whole, tmp_path):
    scene, out, _ = whole
    shutil.copytree(out, tmp_path / "out")
    assert json.loads(render(scene, tmp_path / "out").stdout)["rendered"] == 0
    reordered = ["--set", 'factors.dynamics=["wave_particles", "iwave"]']
    assert "the first condition, which it is matched to, has changed" in render(scene, tmp_path / "out", *reordered, status=2).stderr


@pytest.mark.parametrize(
    "changes, message",
    [
        ({"match": {"luminance": 0.95}, "texture": {"color": "#000040", "cues": {"reflection": False}}}, "cannot be brought within 1%"),
        ({"match": {"luminance": 0.8, "contrast": 0.9}}, "the most is 0.5"),
        ({"camera": {"look_at": [0, 2, 0]}}, "no liquid is in view"),
        ({"match": ["luminence"]}, 'did you mean "luminance"'),
        ({"match": [0.2]}, "write an object"),
        ({"match": {"contrast": 0}}, "from 0.001 to 10"),
    ],
)
def test_what_cannot_be_matched_is_an_error(tmp_path, changes, message):
    scene = write_scene(tmp_path, FILLED | {"duration": 0.05, "factors": {}} | changes)
    assert message in render(scene, tmp_path / "out", status=2).stderr
    assert not list(tmp_path.glob("out/*.mp4"))


@pytest.mark.full_size
def test_shards_at_the_same_time_equal_one_run(whole, tmp_path):
    scene, out, clips = whole
    command = [WAVETANK, "render", scene, "-o", tmp_path, "--json", "--quiet", "--jobs", "1", "--shard"]
    shards = [subprocess.Popen([*command, f"{i}/3"], stdout=subprocess.PIPE) for i in (1, 2, 3)]
    parts = [[clip["stimulus"][:-4] for clip in json.loads(shard.communicate()[0])["clips"]] for shard in shards]
    assert [shard.returncode for shard in shards] == [0] * 3
    assert sorted(parts) == [[], clips[0::2], clips[1::2]]
    assert contents(tmp_path) == contents(out)


@pytest.mark.parametrize("shard", ["0/2", "3/2", "1/0", "2", "1/2/3", "-1/2", "a/b", "1/99999999999999999999"])
def test_a_bad_shard_is_refused(tmp_path, shard):
    assert f"--shard {shard}" in run("render", write_scene(tmp_path, {}), "-o", tmp_path / "out", f"--shard={shard}", status=2).stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.full_size
def test_pairs_take_their_conditions_tones_and_pauses_are_not_measured(tmp_path):
    presentation = {"lead_in": 0.1, "lead_in_shows": "#ffffff", "tail": 0.1}
    scene = write_scene(tmp_path, FILLED | {"pairs": {"layout": "sequential", "gap": 0.1}, "presentation": presentation})
    clips = names(render(scene, tmp_path / "out"))
    own, pair = sidecar(tmp_path / "out", clips[1]), sidecar(tmp_path / "out", clips[2])
    assert pair["tone_match"]["sources"][1] == {key: own["tone_match"][key] for key in ("gain", "offset")}
    assert pair["measures"]["spans"] == [[2, 8], [14, 20]]
    frames = read_mp4_frames(tmp_path / "out" / f"{clips[2]}.mp4", SIZE)
    for first, end in pair["measures"]["spans"]:
        assert measure(frames[first:end])["mean_luminance"] == pytest.approx(own["tone_match"]["target"]["luminance"], rel=0.01)
    assert pair["measures"]["mean_luminance"] == pytest.approx(own["measures"]["mean_luminance"], rel=0.01)
    render(tmp_path / "out" / f"{clips[2]}.json", tmp_path / "again")
    assert contents(tmp_path / "again").items() <= contents(tmp_path / "out").items()
    run("verify", tmp_path / "out")


@pytest.mark.full_size
def test_views_side_by_side_are_matched_at_their_own_size(tmp_path):
    scene = write_scene(tmp_path, FILLED | {"duration": 0.1, "pairs": {}})
    first, _, *pairs = (sidecar(tmp_path / "out", name) for name in names(render(scene, tmp_path / "out")))
    for pair in pairs:
        for name in "mean_luminance", "rms_contrast":
            assert pair["measures"]["liquid"][name] == pytest.approx(first["measures"]["liquid"][name], rel=0.01)
    assert pairs[0]["tone_match"]["sources"] == pairs[1]["tone_match"]["sources"][::-1]
