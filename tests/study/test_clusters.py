"""The GNU parallel line of docs/clusters.md, and how the Slurm script numbers its shards."""

import os
import re
import subprocess

import pytest

from harness import BARE_ROOM, BUILD, ROOT, run, write_scene

SCENE = {
    "duration": 0.2,
    "dynamics": {"grid": [32, 32]},
    "objects": {"ball": {"radius": 0.03, "drop": {"height": 0.05}}},
    "room": BARE_ROOM,
    "output": {"size": [128, 64], "fps": 20, "format": "png"},
    "match": "luminance",
    "pairs": "sequential",
    "factors": {"seed": [1, 2, 3]},
}


@pytest.mark.full_size
def test_the_parallel_line_equals_a_single_run(tmp_path):
    (line,) = re.findall(r"^parallel .*", (ROOT / "docs/clusters.md").read_text(), re.MULTILINE)
    run("render", write_scene(tmp_path, SCENE, "my study.json"), "-o", tmp_path / "single", "--jobs", 1)
    environment = os.environ | {"PATH": f"{BUILD}:{os.environ['PATH']}", "PARALLEL": "--jobs 3"}
    result = subprocess.run(["sh", "-c", line], cwd=tmp_path, env=environment, capture_output=True, text=True, check=True)
    assert result.stdout.count("rendered 3 clips") == 3
    (folder,) = (tmp_path / "out").iterdir()
    subprocess.run(["diff", "-r", folder, tmp_path / "single"], check=True)


@pytest.mark.parametrize(
    "tasks, shards, shard",
    [([1, 2, 3], "", "3/3"), ([3, 7], "8", "7/8"), ([3, 7], "", None), ([0, 1, 2], "", None), ([1, 3], "", None)],
)
def test_an_array_is_never_taken_for_other_shards(tasks, shards, shard):
    array = {"ID": tasks[-1], "MIN": tasks[0], "MAX": tasks[-1], "COUNT": len(tasks)}
    environment = os.environ | {f"SLURM_ARRAY_TASK_{key}": str(value) for key, value in array.items()}
    environment |= {"SLURM_CPUS_PER_TASK": "2", "SHARDS": shards, "WAVETANK": "echo"}
    result = subprocess.run([ROOT / "scripts/render.sbatch", "a  *.json"], env=environment, capture_output=True, text=True)
    expected = (0, f"render --shard {shard} --jobs 2 a  *.json\n") if shard else (2, "")
    assert (result.returncode, result.stdout) == expected
