"""A scene drawn from the setting tables is refused by `check`, or runs to its end with finite state.

SEEDS=FIRST-LAST takes other scenes, and -k chooses a solver. One that fails is left in its test's folder.
"""

import os
import random

import numpy as np
import pytest

from faults.drawing import Drawing, accepted, attempt, solvers
from harness import run, write_scene

FIRST, LAST = map(int, os.environ.get("SEEDS", f"1-{len(solvers())}").split("-"))
RENDER_EVERY = len(solvers()) - 1  # so that each solver has its turn
MOST_DRAWS = 12


@pytest.mark.parametrize("seed, solver", [(seed, solvers()[seed % len(solvers())]) for seed in range(FIRST, LAST + 1)])
def test_scene(tmp_path, seed, solver):
    rng = random.Random(seed)
    reports = (accepted(tmp_path, Drawing(rng, solver, tmp_path).scene) for _ in range(MOST_DRAWS))
    assert any(reports), f"no scene for {solver} was accepted and quick"
    result = attempt(tmp_path, "simulate", "-o", "traces")
    assert result.returncode == 0, result.stderr
    for path in tmp_path.glob("traces/**/*.npy"):
        array = np.load(path)
        assert len(array) > 0 and np.isfinite(array).all(), path
    if seed % RENDER_EVERY == 0:
        result = attempt(tmp_path, "render", "-o", "clips", "--jobs", "1")
        # Only rendering can tell whether a luminance is within reach.
        assert result.returncode == 0 or (result.returncode == 2 and ": match: " in result.stderr), result.stderr
        if result.returncode == 0:
            run("verify", tmp_path / "clips")


@pytest.mark.full_size
def test_a_container_among_obstacles_compiles(tmp_path):
    """LLVM 15 took minutes over one of this scene's shaders."""
    write_scene(tmp_path, {"duration": 0.05, "pool": {"obstacles": {"a": {}, "b": {"shape": "rectangle", "at": [0.04, -0.14]}}},
                           "dynamics": {"solver": "particle_volume", "ambient": "sines", "grid": [16, 16]}, "texture": {"turbidity": 0.06},
                           "containers": {"a": {"fill": 0.1, "position": [-0.12, -0.08, 0.12]}}, "output": {"fps": 20, "size": [20, 36]}})
    assert attempt(tmp_path, "render", "--jobs", "1").returncode == 0
