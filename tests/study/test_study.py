"""`wavetank render` as a batch: what it writes, what it skips, and what it never replaces."""

import csv
import json
import os
import pty
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from harness import BARE_ROOM, WAVETANK, contents, obey_permissions, read_mp4_frames, run, write_scene

SIZE = (96, 48)
SCENE = {
    "duration": 0.4,
    "dynamics": {"grid": [32, 32]},
    "objects": {"ball": {"radius": 0.03, "drop": {"height": 0.08, "first": 0, "at": "random"}}},
    "room": BARE_ROOM,
    "output": {"size": SIZE},
    "factors": {"dynamics": ["iwave", "wave_particles"], "texture": ["plain", "fake_caustics"]},
}
NAMES = [f"dynamics-{a}_texture-{b}" for a in SCENE["factors"]["dynamics"] for b in SCENE["factors"]["texture"]]
CLIP_FILES = ["{}.mp4", "{}.json", "posters/{}.png"]
FIRST = NAMES[0]
ONLY_FIRST = ["--only", "dynamics=iwave", "--only", "texture=plain"]


def stamps(folder):
    return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in folder.rglob("*")}


def edit_json(path, change):
    data = json.loads(path.read_text())
    change(data)
    path.write_text(json.dumps(data))


class Study:
    def __init__(self, root):
        self.scene = write_scene(root, SCENE)
        self.out = root / "out"
        self.clip, self.sidecar = self.out / f"{FIRST}.mp4", self.out / f"{FIRST}.json"
        self.table = self.out / "conditions.csv"

    def render(self, *options, **more):
        # Every worker compiles the shaders, which is most of the work at this size.
        jobs = [] if "--jobs" in options else ["--jobs", 1]
        return run("render", self.scene, "-o", self.out, *options, *jobs, **more)

    def rendered(self, *options):
        clips = json.loads(self.render("--json", *options).stdout)["clips"]
        return [clip["stimulus"] for clip in clips if clip["status"] == "rendered"]

    def refusal(self, *options):
        """The message of a run that must fail and touch nothing."""
        before = stamps(self.out)
        message = self.render(*options, status=2).stderr
        assert stamps(self.out) == before
        return message

    def start(self, *options, **more):
        return subprocess.Popen([WAVETANK, "render", self.scene, "-o", self.out, *options], **more)


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    study = Study(tmp_path_factory.mktemp("reference"))
    study.log = study.render().stderr
    return study


@pytest.fixture
def fresh(tmp_path):
    return Study(tmp_path)


@pytest.fixture
def done(fresh, reference):
    shutil.copytree(reference.out, fresh.out)
    return fresh


def test_a_study_is_clips_sidecars_and_a_table(reference):
    assert set(contents(reference.out)) == {"conditions.csv", "index.html"} | {f.format(n) for n in NAMES for f in CLIP_FILES}
    with reference.table.open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row.pop("stimulus") for row in rows] == [f"{name}.mp4" for name in NAMES]
    sidecars = [json.loads((reference.out / f"{name}.json").read_text()) for name in NAMES]
    assert [sidecar["levels"] for sidecar in sidecars] == rows

    hashes = [sidecar["state_hash"] for sidecar in sidecars]
    assert hashes[0] == hashes[1] != hashes[2] == hashes[3]
    first = sidecars[0]
    assert all(sidecar["events"] == first["events"] for sidecar in sidecars)
    (impact,) = [event for event in first["events"] if event["kind"] == "impact"]
    assert impact["time"] == pytest.approx((2 * (0.08 - 0.03) / 9.81) ** 0.5)
    assert (impact["frame"], impact["object"]) == (7, "ball")
    assert (first["format"], first["frames"], first["fps"], first["unused"]) == (1, 24, 60, [])
    assert first["clip"]["bytes"] == reference.clip.stat().st_size
    assert first["versions"]["x264"].encode() in reference.clip.read_bytes()
    assert "Mesa" in first["versions"]["mesa"]
    assert len({(reference.out / f"{name}.mp4").read_bytes() for name in NAMES}) == 4


def test_the_bytes_do_not_depend_on_jobs_or_on_other_clips(fresh, tmp_path):
    reference = Study(tmp_path / "reference")
    for study in fresh, reference:
        edit_json(study.scene, lambda scene: scene.pop("room"))  # a worker keeps the sheet between clips
    reference.render()
    # Three workers share one clip, and then five share the other three.
    assert fresh.rendered(*ONLY_FIRST, "--jobs", 3, "--isa", "scalar") == [fresh.clip.name]
    assert fresh.table.read_bytes() == reference.table.read_bytes()
    assert len(fresh.rendered("--jobs", 5)) == 3
    assert contents(fresh.out) == contents(reference.out)


def test_a_sidecar_makes_its_clip_again(done, reference):
    done.clip.unlink()
    run("render", done.sidecar, "-o", done.out)
    assert contents(done.out) == contents(reference.out)


def test_a_rerun_touches_nothing(done):
    before = stamps(done.out)
    assert "4 clips are up to date" in done.render().stdout
    assert done.rendered("--force") == []
    assert stamps(done.out) == before


def test_a_changed_setting_is_named_and_needs_force(done):
    message = done.refusal("--set", "camera.fov=40")
    assert "camera.fov: 48.9 -> 40" in message and "4 files" in message and "--force" in message
    before = done.clip.read_bytes()
    assert done.rendered("--set", "camera.fov=40", "--force", *ONLY_FIRST) == [done.clip.name]
    assert done.clip.read_bytes() != before


@pytest.mark.parametrize(
    "spoil, cause",
    [
        (lambda s: edit_json(s.sidecar, lambda data: data["versions"].update(x264="core 1")), "x264"),
        (lambda s: edit_json(s.sidecar, lambda data: data.update(format=2)), "later wavetank"),
        (lambda s: s.clip.write_bytes(s.clip.read_bytes()[:-1] + b"\x55"), "damaged or edited"),
        (lambda s: s.sidecar.write_text(s.sidecar.read_text()[:200]), "damaged"),
        (lambda s: s.table.write_text(s.table.read_text().replace("\n", ",answer\n")), "answer"),
    ],
    ids=["version", "format", "clip", "sidecar", "table"],
)
def test_what_would_change_is_replaced_only_by_force(done, reference, spoil, cause):
    spoil(done)
    assert cause in done.refusal()
    done.render("--force")
    assert contents(done.out) == contents(reference.out)


def test_an_edited_sidecar_does_not_vouch_for_its_clip(done):
    edit_json(done.sidecar, lambda data: data["scene"]["camera"].update(fov=40))
    assert "edited" in run("render", done.sidecar, "-o", done.out, status=2).stderr


@pytest.mark.parametrize("name", [f"{FIRST}.mp4", f"{FIRST}.json", "conditions.csv"])
def test_other_peoples_files_are_never_replaced(fresh, name):
    fresh.out.mkdir()
    (fresh.out / name).write_text('{"mine": true}')
    assert f"{name} is in the way" in fresh.refusal("--force")


def test_a_changed_input_file_is_noticed(fresh, tmp_path):
    image = tmp_path / "tiles.png"
    write_scene(tmp_path, {**SCENE, "duration": 0.05, "texture": {"image": image.name}, "factors": {}})
    image.write_text("not yet")
    for command in ("check", "render"):
        assert "tiles.png is not a PNG" in run(command, fresh.scene, status=2, cwd=tmp_path).stderr
    assert not fresh.out.exists()

    Image.new("RGB", (4, 4), (250, 0, 250)).save(image)
    (clip,) = fresh.rendered()
    frame = read_mp4_frames(fresh.out / clip, SIZE)[0].astype(int)
    assert (np.minimum(frame[..., 0], frame[..., 2]) > frame[..., 1] + 80).mean() > 0.05
    Image.new("RGB", (4, 4), (0, 250, 0)).save(image)
    assert "texture.image" in fresh.refusal()
    sidecar = (fresh.out / clip).with_suffix(".json")
    assert "texture.image" in run("render", sidecar, "-o", tmp_path / "again", status=2).stderr


def test_a_design_can_grow_without_force(done, reference):
    # As Excel saves it, from when the design had one texture.
    rows = [row for row in done.table.read_text().splitlines() if "caustics" not in row]
    done.table.write_bytes("\r\n".join(rows).encode("utf-8-sig"))
    assert done.rendered() == []
    assert done.table.read_bytes() == reference.table.read_bytes()


def test_a_key_without_effect_is_reported_and_renders_nothing(done, reference):
    key = "dynamics.wave_particles.cull"
    result = done.render("--set", f"{key}=0.01", "--only", "dynamics=iwave", "--json")
    summary = json.loads(result.stdout)
    assert (summary["rendered"], summary["up_to_date"]) == (0, 2)
    assert key in summary["unused"] and key in result.stderr
    assert json.loads(done.sidecar.read_text())["unused"] == [key]
    assert done.rendered() == []
    assert contents(done.out) == contents(reference.out)


def test_a_change_of_format_leaves_one_clip_and_spares_strays(done, reference):
    as_png = ["--set", "output.format=png", *ONLY_FIRST]
    assert "output.format" in done.refusal(*as_png)
    done.render(*as_png, "--force")
    frames = done.out / FIRST
    assert not done.clip.exists() and len(list(frames.iterdir())) == 24
    assert done.rendered(*as_png) == []
    (frames / "notes.txt").write_text("mine")
    assert "notes.txt is in the way" in done.refusal("--force")
    (frames / "notes.txt").unlink()
    done.render("--force")
    assert contents(done.out) == contents(reference.out)


def test_a_clip_without_its_sidecar_is_adopted_only_if_it_is_the_same(done, reference):
    done.sidecar.unlink()
    assert "--force" in done.render("--set", "camera.fov=40", *ONLY_FIRST, status=2).stderr
    assert done.rendered() == [done.clip.name]
    assert contents(done.out) == contents(reference.out)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=lambda stop: stop.name)
def test_a_stopped_run_leaves_only_whole_clips(done, reference, stop):
    done.clip.unlink()
    done.sidecar.unlink()
    before = contents(done.out)
    # Far too long to finish first. A test runner in the background passes on an ignored SIGINT.
    endless = ["--set", "duration=600", *ONLY_FIRST, "--quiet"]
    with done.start(*endless, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        while process.poll() is None and not any(size(path) for path in done.out.glob(".*")):
            time.sleep(0.01)
        process.send_signal(stop)
    assert process.returncode == -stop
    left = contents(done.out) | {"index.html": before["index.html"]}  # the page may note the gap
    assert {name: data for name, data in left.items() if not name.startswith(".")} == before
    assert (left == before) == (stop == signal.SIGINT)
    assert done.rendered() == [done.clip.name]
    assert contents(done.out) == contents(reference.out)


@pytest.mark.full_size
def test_a_second_worker_draws_with_its_own_copy_of_osmesa(fresh):
    # Sharing one would give the same clips, at the speed of one core.
    with fresh.start("--set", "duration=60", "--jobs", "2", "--gl", "osmesa", "--quiet") as process:
        maps, has_copy = Path(f"/proc/{process.pid}/maps"), False
        while not has_copy and process.poll() is None:
            time.sleep(0.01)
            has_copy = "memfd:libOSMesa" in maps.read_text()
        process.kill()
    assert has_copy


def size(path):
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0


def limit_file_size(limit):
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))}


@pytest.mark.parametrize("output", ["mp4", "png"])
def test_a_full_disk_keeps_the_finished_clips(done, output):
    before = contents(done.out)
    options = ["--set", "camera.fov=40", "--set", f"output.format={output}", "--force", *ONLY_FIRST, "--jobs", 2]
    message = done.render(*options, status=2, **limit_file_size(2000)).stderr
    assert FIRST in message and "File too large" in message
    assert contents(done.out) | {"conditions.csv": None} == before | {"conditions.csv": None}


def test_without_room_to_share_a_simulation_the_clips_are_the_same(fresh, tmp_path):
    options = "--only", "dynamics=iwave", "--set", "output.size=[96,48]", "--jobs", 2
    run("render", fresh.scene, "-o", tmp_path / "roomy", *options)
    # Room for any clip, but not for 24 snapshots, nor for the frames as raw video.
    fresh.render(*options, **limit_file_size(24 * 32 * 32 * 4))
    assert len(contents(fresh.out)) == 8 and contents(fresh.out) == contents(tmp_path / "roomy")


def test_a_read_only_folder_fails_only_if_there_is_work(done):
    done.clip.unlink()
    done.out.chmod(0o555)
    done.render("--only", "dynamics=wave_particles", preexec_fn=obey_permissions)
    assert "Permission denied" in done.render(status=2, preexec_fn=obey_permissions).stderr
    done.out.chmod(0o755)


@pytest.mark.full_size
def test_two_runs_can_share_a_folder(fresh, reference):
    with fresh.start("-q", "-j1") as one, fresh.start("-q", "-j1", "--only", "texture=plain") as other:
        assert (one.wait(), other.wait()) == (0, 0)
    assert contents(fresh.out) == contents(reference.out)


def test_a_preview_has_a_folder_of_its_own(done, reference):
    preview = done.out / "preview"
    shutil.copytree(reference.out, preview)
    (preview / "notes.txt").write_text("mine")
    done.render("--preview", "--only", "dynamics=iwave", "--set", "output.size=[1280, 320]", "--set", "output.format=png", "--jobs", 2)
    made = contents(preview)
    expected = {form.format(name) for name in NAMES[:2] for form in CLIP_FILES}
    assert set(made) == expected | {"conditions.csv", "index.html", "contact_sheet.png", "first_frame.png", "notes.txt"}
    assert contents(reference.out).items() <= contents(done.out).items()
    run("render", preview / done.sidecar.name, "-o", done.out / "again")
    assert contents(done.out / "again").items() <= made.items()

    first = read_mp4_frames(preview / f"{NAMES[0]}.mp4", (480, 120))[0]
    assert np.abs(first - np.asarray(Image.open(preview / "first_frame.png")).astype(int)).mean() < 2

    # The sheet holds each clip's left eye at the impact, and at two later moments.
    sheet = np.asarray(Image.open(preview / "contact_sheet.png")).astype(int)
    ink = (sheet < 250).any(axis=2)
    tops = np.flatnonzero(np.diff(ink.mean(axis=1) > 0.8, prepend=False))[::2]
    left = np.flatnonzero(ink[tops[0]])[0]
    for name, top in zip(NAMES[:2], tops, strict=True):
        frames = read_mp4_frames(preview / f"{name}.mp4", (480, 120))[:, :, :240]
        assert len(frames) == 12
        errors = np.abs(frames - sheet[top : top + 120, left : left + 240]).mean(axis=(1, 2, 3))
        assert errors.argmin() == 4


def test_progress_is_a_bar_on_a_terminal_and_lines_elsewhere(done, reference):
    assert "\r" not in reference.log
    assert [line.split(",")[0] for line in reference.log.splitlines()[1:]] == [
        f"[{i + 1}/4] {name}" for i, name in enumerate(NAMES)
    ]
    done.clip.unlink()
    screen, terminal = pty.openpty()
    done.start(stdout=subprocess.DEVNULL, stderr=terminal, env={**os.environ, "TERM": "xterm"}).wait()
    shown = os.read(screen, 1 << 16).decode()
    assert "#] 100%, 1 of 1 clips" in shown and "\n" not in shown and shown.endswith("\r\033[K")
