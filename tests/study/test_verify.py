"""`wavetank verify` on a delivered folder, after the mishaps that copying and converting bring."""

import json
import shutil
import subprocess

import pytest
from PIL import Image

from harness import BARE_ROOM, run, write_scene

SCENE = {
    "duration": 0.3,
    "dynamics": {"grid": [32, 32]},
    "objects": {"ball": {"radius": 0.03, "drop": {"height": 0.05, "first": 0}}},
    "room": BARE_ROOM,
    "output": {"size": [96, 48], "fps": 30},
    "factors": {
        "f": {
            "a": {},
            "b": {"texture": {"color": "#30a070"}},
            "png": {"output": {"format": "png"}},
            "rgb": {"output": {"quality": "lossless", "stereo": "top_bottom"}},
            "web": {"output": {"quality": "web", "stereo": "mono"}},
        }
    },
}


@pytest.fixture(scope="module")
def rendered(tmp_path_factory):
    root = tmp_path_factory.mktemp("verify")
    run("render", write_scene(root, SCENE), "-o", root / "out", "--jobs", 1)
    return root / "out"


@pytest.fixture
def out(rendered, tmp_path):
    return shutil.copytree(rendered, tmp_path / "delivered")


def problems(folder):
    """Those of each clip that has any, as one text."""
    report = json.loads(run("verify", folder, "--json", status=1).stdout)
    return {clip["stimulus"]: "\n".join(clip["problems"]) for clip in report["clips"] if clip["problems"]}


def edit_json(path, change):
    data = json.loads(path.read_text())
    change(data)
    path.write_text(json.dumps(data))


def swap(a, b):
    first = a.read_bytes()
    a.write_bytes(b.read_bytes())
    b.write_bytes(first)


def test_a_moved_study_passes_with_other_files_beside_it(out):
    write_scene(out, SCENE)
    (out / "notes.mp4").write_text("mine")
    table = out / "conditions.csv"
    table.write_text(table.read_text().replace(",", ";").replace("\n", "\r\n"), encoding="utf-8-sig")
    assert run("verify", out).stdout == f"{out}: 5 clips match their sidecars\n"
    assert run("verify", out, "--quiet").stdout == ""


def test_what_is_missing_is_named(out):
    for name in "f-a.mp4", "f-b.mp4", "f-b.json", "f-web.json", "f-png/00004.png":
        (out / name).unlink()
    (out / "f-rgb.json").write_text("{")
    found = problems(out)
    assert "frame 4 is missing" in found.pop("f-png")
    assert found == {"f-a.mp4": "missing", "f-b.mp4": "missing", "f-web.mp4": "its sidecar is missing", "f-rgb.mp4": "its sidecar is damaged"}
    assert "f-a.mp4: missing\n" in run("verify", out, status=1).stdout


@pytest.mark.parametrize("kept", [0, 100, -1000, -1])
def test_a_clip_cut_short_is_named(out, kept):
    (out / "f-a.mp4").write_bytes((out / "f-a.mp4").read_bytes()[:kept])
    (out / "f-png/00008.png").unlink()
    found = problems(out)
    assert list(found) == ["f-a.mp4", "f-png"] and all(text.startswith("cut short") for text in found.values())


def test_swapped_clips_are_named_even_with_their_sidecars(out):
    swap(out / "f-a.mp4", out / "f-b.mp4")
    found = problems(out)
    assert [text.split("\n")[0] for text in found.values()] == [f"swapped: it is the clip that belongs at f-{name}.mp4" for name in "ba"]
    swap(out / "f-a.json", out / "f-b.json")
    assert [text[:7] for text in problems(out).values()] == ["swapped"] * 2


@pytest.mark.parametrize(
    "options, expected",
    [
        ("-crf 10", ["re-encoded", "its pictures differ", "stereo layout as none"]),
        ("-vf scale=64:32", ["frame 0 is 64 x 32, not 96 x 48"]),
        ("-r 25", ["plays at 25 frames a second, not 30"]),
        ("-c copy -frames 5", ["cut short", "it has 5 frames, not 9"]),
        ("-c copy -strict unofficial", ["rewritten"]),
        ("-c copy -strict unofficial -bsf h264_metadata=transfer_characteristics=1", ["stream gives the colours as tv/bt709/bt709/bt709"]),
        ("-c copy -strict unofficial -output_ts_offset 0.1", ["mistimed from frame 0"]),
    ],
)
def test_a_converted_clip_is_named_with_what_changed(out, rendered, options, expected):
    subprocess.run(["ffmpeg", "-v", "error", "-y", "-i", rendered / "f-a.mp4", *options.split(), out / "f-a.mp4"], check=True)
    ((name, text),) = problems(out).items()
    assert name == "f-a.mp4" and all(phrase in text for phrase in expected), text


def test_one_changed_byte_or_pixel_is_found(out):
    data = bytearray((out / "f-a.mp4").read_bytes())
    data[-200] ^= 1
    (out / "f-a.mp4").write_bytes(data)
    frame = Image.open(out / "f-png/00003.png")
    frame.putpixel((40, 30), (255, 0, 255))
    frame.save(out / "f-png/00003.png")
    assert list(problems(out)) == ["f-a.mp4", "f-png"]


def test_edited_records_are_found(out):
    edit_json(out / "f-a.json", lambda data: data["measures"].update(mean_luminance=0.5))
    edit_json(out / "f-b.json", lambda data: data["scene"].update(seed=7))
    edit_json(out / "f-web.json", lambda data: data.update(frames="many", measures=None, clip=[]))
    found = problems(out)
    assert "not 0.5" in found["f-a.mp4"] and "was edited" in found["f-b.mp4"] and len(found) == 3


def test_a_table_with_wrong_levels_fails(out):
    table = out / "conditions.csv"
    table.write_text(table.read_text().replace("f-a.mp4,a", "f-a.mp4,b") + "../x.mp4,c\n")
    said = run("verify", out, status=1).stdout
    assert 'gives f-a.mp4 the wrong f, "b"' in said and "no clip's name" in said


def test_mixed_versions_and_processors_are_reported(out):
    edit_json(out / "f-a.json", lambda data: data.update(processor="aarch64, 0xd0c"))
    edit_json(out / "f-b.json", lambda data: data["versions"].update(mesa="Mesa 99"))
    said = run("verify", out).stdout
    assert "mixes processor types" in said and "1 clip: aarch64, 0xd0c" in said
    assert "mixes versions of mesa" in said and "1 clip: Mesa 99" in said and "x264" not in said


def test_a_folder_without_a_study_is_trouble(tmp_path):
    assert "holds no clips" in run("verify", tmp_path, status=2).stderr
    assert "No such file" in run("verify", tmp_path / "absent", status=2).stderr
