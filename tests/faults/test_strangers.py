"""A scene from a stranger writes only in the output folder, and makes nothing open a URL."""

import json
import re
import subprocess

import pytest

from faults.drawing import schema
from harness import WAVETANK, run, write_scene

pytestmark = pytest.mark.full_size  # LeakSanitizer cannot work under strace

TINY = {"duration": 0.1, "dynamics": {"grid": [8, 8]}, "output": {"size": [32, 16], "fps": 20, "stereo": "mono"}}
URL = "http://localhost.invalid/a.mp4"


def traced(folder, *arguments):
    """The exit status, and each call that names a file or uses the network. No socket can open."""
    log = folder.parent / "calls"
    command = ["strace", "-f", "-o", log, "-s", "4096", "--trace=%file,%network", "--inject=socket:error=EACCES"]
    status = subprocess.run([*command, WAVETANK, *arguments], cwd=folder, capture_output=True).returncode
    return status, log.read_text()


def test_names_lead_nowhere_else(tmp_path):
    home = tmp_path / "home"
    names = ["../../up", str(tmp_path / "root"), "..", "pipe:1"]
    scene = TINY | {"objects": {name[:60]: {"position": [i / 20, 0.1, 0]} for i, name in enumerate(names)},
                    "factors": {"../..": {name: {"gravity": 1 + i} for i, name in enumerate(names)}}}
    write_scene(home, scene, "...json")
    for command in "render", "simulate":
        run(command, "...json", "--jobs", 1, cwd=home)
    (out,) = (home / "out").iterdir()
    run("trials", out, "--participants", 1)
    assert len(list(out.glob("*.mp4"))) == len(list(out.glob("traces/*/trace.json"))) == len(names)
    assert {path for path in tmp_path.rglob("*") if out not in path.parents} == {home, home / "...json", home / "out", out}

    sidecar = json.loads(next(out.glob("*.json")).read_text())
    for name in [*names, ".", "a/b", ""]:
        assert "plain file name" in run("render", write_scene(home, sidecar | {"name": name}), "-o", out, status=2).stderr


def test_no_setting_takes_a_url(tmp_path):
    home = write_scene(tmp_path / "home", {}).parent
    keys = [key for key, node in schema()["definitions"].items() if "minLength" in node]
    assert "ar.backdrop" in keys
    for key in keys:
        mesh = ["--set", key.replace("*.mesh", "a.shape=mesh")] if key.endswith("*.mesh") else []
        status, calls = traced(home, "check", "scene.json", "--set", f"{key.replace('*', 'a')}={URL}", *mesh)
        assert status == 2 and "socket(" not in calls, key


@pytest.mark.parametrize(
    "name, content",
    [
        ("a.m3u8", f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nprivate.mp4\n#EXTINF:1,\n{URL}\n#EXT-X-ENDLIST\n"),
        ("a.mp4", f"ffconcat version 1.0\nfile private.mp4\nfile {URL}\n"),
        ("concat:private.mp4|private.mp4", "not a video"),
    ],
    ids=["playlist", "script", "protocol"],
)
def test_a_backdrop_cannot_lead_to_other_files(tmp_path, name, content):
    home = write_scene(tmp_path / "home", {"ar": {"backdrop": name}}).parent
    (home / name).write_text(content)
    (home / "private.mp4").write_text("private")
    status, calls = traced(home, "check", "scene.json")
    assert status == 2 and "socket(" not in calls
    assert name in calls and not re.search(r'["/]private.mp4"', calls)
