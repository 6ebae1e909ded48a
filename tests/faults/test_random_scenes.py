"""A scene drawn from the setting tables is refused by `check`, or runs to its end with finite state.

SEEDS=FIRST-LAST takes other scenes. One that fails is left in its test's folder.
"""

import functools
import json
import os
import random
import re
import resource
import signal
import subprocess

import numpy as np
import pytest

from faults.drawing import SMALL, Drawing, solvers
from harness import WAVETANK, run, write_scene

FIRST, LAST = map(int, os.environ.get("SEEDS", "1-16").split("-"))
RENDER_EVERY = 11  # prime to the number of solvers, so that each has its turn
MOST_DRAWS, MOST_REPAIRS = 12, 12
MOST_COST, MOST_BYTES = 0.15, 5e8  # by check's estimates
MOST_SECONDS = 20  # of processor time, past which a run counts as hung


def attempt(folder, *arguments):
    def limit():
        resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS + 1))

    result = subprocess.run([WAVETANK, *arguments, "scene.json"], cwd=folder, capture_output=True, text=True, preexec_fn=limit)
    assert result.returncode != -signal.SIGXCPU, f"{arguments[0]} hangs"
    return result


def remove(scene, key):
    """Takes out the key, or else the nearest group that holds it, unless that keeps the scene small."""
    path = key.split(".")
    for depth in reversed(range(len(path))):
        group = functools.reduce(lambda node, name: node.get(name) if isinstance(node, dict) else None, path[:depth], scene)
        if isinstance(group, dict) and path[depth] in group:
            if any(f"{kept}.".startswith(".".join(path[: depth + 1]) + ".") for kept in (*SMALL, "dynamics.solver")):
                return False
            del group[path[depth]]
            return True
    return False


def accepted(folder, scene):
    """Takes out what `check` refuses, and shortens a slow scene. Its report, or None if that does not help."""
    for _ in range(MOST_REPAIRS):
        write_scene(folder, scene)
        result = attempt(folder, "check", "--json")
        if result.returncode == 0:
            report = json.loads(result.stdout)["conditions"][0]
            if report["simulation_cost"] <= MOST_COST:
                return report if report["memory_bytes"] <= MOST_BYTES else None
            scene["duration"] *= 0.9 * MOST_COST / report["simulation_cost"]
            if scene["duration"] * scene["output"]["fps"] < 3:
                return None
            continue
        blamed = re.match(r"wavetank: scene.json[:\d]* (?:in the preset \w+, )?([\w.]+): .", result.stderr)
        assert result.returncode == 2 and blamed, result.stderr
        if not remove(scene, blamed[1]):
            return None


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_a_scene_is_refused_or_runs(tmp_path, seed):
    rng, solver = random.Random(seed), solvers()[seed % len(solvers())]
    reports = (accepted(tmp_path, Drawing(rng, solver, tmp_path).scene) for _ in range(MOST_DRAWS))
    report = next(filter(None, reports), None)
    assert report, f"no scene for {solver} was accepted and quick"
    result = attempt(tmp_path, "simulate", "-o", "traces")
    assert result.returncode == 0, result.stderr
    for path in tmp_path.glob("traces/**/*.npy"):
        array = np.load(path)
        assert len(array) == report["frames"] and np.isfinite(array).all(), path
    if seed % RENDER_EVERY == 0:
        result = attempt(tmp_path, "render", "-o", "clips", "--jobs", "1")
        # Only rendering can tell whether a luminance is within reach.
        assert result.returncode == 0 or (result.returncode == 2 and ": match: " in result.stderr), result.stderr
        if result.returncode == 0:
            run("verify", tmp_path / "clips")
