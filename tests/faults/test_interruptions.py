"""A kill, a full disk, a read-only folder and a second run, for each command that writes a folder.

strace stops or fails one system call at a time. EVERY_MOMENT=1 takes every job and call, not a sample.
"""

import collections
import os
import random
import re
import shutil
import signal
import subprocess

import pytest

from harness import WAVETANK, contents, obey_permissions, run, write_scene

pytestmark = pytest.mark.full_size  # LeakSanitizer cannot work under strace

SCENE = {"duration": 0.1, "dynamics": {"grid": [8, 8]}, "objects": {"ball": {"drop": {"height": 0.06}}},
         "output": {"size": [32, 16], "fps": 20, "stereo": "mono"}, "factors": {"seed": [1, 2]}}
FRAMES = ["--set", "output.format=png", "--set", "ground_truth.masks=true", "--only", "seed=1"]
OTHERWISE = ["--set", "objects.ball.radius=0.05", "--force"]
RENDER, SIMULATE = ([command, "../scene.json", "-o", ".", "--jobs", "1"] for command in ("render", "simulate"))
TRIALS = ["trials", ".", "--participants"]

EVERY_MOMENT = "EVERY_MOMENT" in os.environ

# The commands that fill the folder first, and then the one that is disturbed.
JOBS = {
    "render": [RENDER + ["--only", "seed=1"], RENDER],
    "render frames by force": [RENDER + FRAMES, RENDER + FRAMES + OTHERWISE],
    "simulate by force": [SIMULATE + ["--only", "seed=1"], SIMULATE + OTHERWISE],
    "trials": [RENDER, TRIALS + ["2"]],
    "more trials": [RENDER, TRIALS + ["1"], TRIALS + ["2"]],
}

# Only these change what has a name, so a kill before each is a kill at any moment.
NAMING = "?rename,?renameat,renameat2,?mkdir,mkdirat,?unlink,unlinkat,?rmdir"
NEEDING_ROOM = "write,pwrite64,fsync,syncfs,?rename,?renameat,renameat2,?mkdir,mkdirat"


class Job:
    def __init__(self, root, commands):
        write_scene(root, SCENE)
        self.root, self.start, self.folder = root, root / "start", root / "out"
        *earlier, self.command = commands
        self.start.mkdir()
        for command in earlier:
            run(*command, cwd=self.start)
        self.before = contents(self.start)
        assert self.traced(f"--trace={NAMING},{NEEDING_ROOM}", "--decode-fds=path").wait() == 0
        self.after = contents(self.folder)
        self.calls = re.findall(r"^(\w+)\((.*)", (root / "calls").read_text(), re.MULTILINE)

    def reset(self):
        shutil.rmtree(self.folder, ignore_errors=True)
        shutil.copytree(self.start, self.folder)

    def traced(self, *options, more=(), reset=True):
        if reset:
            self.reset()
        command = ["strace", "-o", self.root / "calls", *options, WAVETANK, *self.command, "--quiet", *more]
        return subprocess.Popen(command, cwd=self.folder, stderr=subprocess.PIPE, text=True)

    def moments(self, calls, count):
        """Those that touch the folder, each as a name and its number among the calls of that name."""
        seen, every = collections.Counter(), []
        for call, arguments in self.calls:
            seen[call] += 1
            if call in calls.replace("?", "").split(",") and (str(self.folder) in arguments or arguments.startswith('".')):
                every.append((call, seen[call]))
        return every if EVERY_MOMENT else random.Random(1).sample(every, min(count, len(every)))

    def assert_nothing_is_damaged_or_lost(self, moment):
        """Each file, and each folder of frames or arrays, is all as it was or all as it will be."""
        now, before, after = map(by_product, (contents(self.folder), self.before, self.after))
        for name in now.keys() | before.keys():
            if name == "index.html":  # it may note a missing clip
                assert now[name][name].endswith(b"</html>\n"), moment
            else:
                assert now.get(name) in (before.get(name), after.get(name)), (moment, name)

    def assert_a_rerun_mends_it(self, moment):
        run(*self.command, cwd=self.folder)
        assert contents(self.folder) == self.after, moment
        assert not list(self.folder.rglob(".*")), moment


def by_product(files):
    products = collections.defaultdict(dict)
    for name, content in files.items():
        if not re.search(r"(^|/)\.", name):
            products[name if name.startswith(("trials/", "posters/")) else name.split("/")[0]][name] = content
    return dict(products)


@pytest.fixture(scope="module", params=JOBS if EVERY_MOMENT else ["render", "simulate by force", "trials"])
def job(request, tmp_path_factory):
    return Job(tmp_path_factory.mktemp("job"), JOBS[request.param])


def test_a_kill_at_any_moment(job):
    for call, n in job.moments(NAMING if EVERY_MOMENT else "rename,renameat,renameat2", 2):
        assert job.traced(f"--trace={call}", f"--inject={call}:signal=KILL:when={n}").wait() == -signal.SIGKILL
        job.assert_nothing_is_damaged_or_lost((call, n))
        job.assert_a_rerun_mends_it((call, n))


def test_what_a_dying_run_still_held_at_the_start_is_removed_too(job):
    job.reset()
    folder = job.folder / "trials" if job.command[0] == "trials" else job.folder
    folder.mkdir(exist_ok=True)
    left = folder / ".wavetank-1-0.partial"
    left.touch()
    held_once = f"--trace-path={left}", "--trace=flock", "--inject=flock:error=EAGAIN:when=1"
    assert job.traced(*held_once, reset=False).wait() == 0
    assert "INJECTED" in (job.root / "calls").read_text() and not left.exists()


def test_a_full_disk_at_any_moment(job):
    for call, n in job.moments(NEEDING_ROOM, 1):
        process = job.traced(f"--trace={call}", f"--inject={call}:error=ENOSPC:when={n}")
        message = process.communicate()[1]
        job.assert_nothing_is_damaged_or_lost((call, n))
        if process.returncode == 0:  # it could do without, as it can without a cache
            assert contents(job.folder) == job.after, (call, n)
        else:
            assert process.returncode == 2 and "No space left on device" in message, (call, n)
            assert not list(job.folder.rglob(".*")), (call, n)
            job.assert_a_rerun_mends_it((call, n))


def test_a_read_only_folder(job):
    job.reset()
    subprocess.run(["chmod", "-R", "a-w", job.folder], check=True)
    message = run(*job.command, cwd=job.folder, status=2, preexec_fn=obey_permissions).stderr
    subprocess.run(["chmod", "-R", "u+w", job.folder], check=True)
    assert "Permission denied" in message
    assert contents(job.folder) == job.before


def test_a_folder_is_replaced_where_names_cannot_be_exchanged(tmp_path):
    job = Job(tmp_path, JOBS["simulate by force"])
    assert job.traced("--trace=renameat2", "--inject=renameat2:error=EINVAL").wait() == 0
    assert contents(job.folder) == job.after


DAWDLE = f"--trace={NAMING}", f"--inject={NAMING}:delay_enter=10ms"


def test_two_runs_at_once(job):
    runs = job.traced(*DAWDLE), job.traced(*DAWDLE, reset=False)
    assert [(process.communicate()[1], process.returncode) for process in runs] == [("", 0)] * 2
    assert contents(job.folder) == job.after


def test_two_runs_that_disagree_leave_each_clip_with_its_own_sidecar(tmp_path):
    job = Job(tmp_path, [RENDER])
    runs = job.traced(*DAWDLE), job.traced(*DAWDLE, more=OTHERWISE[:-1], reset=False)
    messages = [process.communicate()[1] for process in runs]
    assert sorted(process.returncode for process in runs) == [0, 2] and "--force" in "".join(messages)
    run("verify", job.folder)
