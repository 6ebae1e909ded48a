"""Small rendered folders for tests of trial lists, the players and the analysis."""

import csv
import itertools
import json

from harness import BARE_ROOM, run, write_scene

THESIS = {"dynamics": ["iwave", "wave_particles"], "texture": ["plain", "fake_caustics"], "lighting": ["ambient", "local"]}


def read_csv(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def render_study(folder, factors, output=(), **settings):
    scene = {"duration": 0.2, "dynamics": {"grid": [16, 16]}, "room": BARE_ROOM, "factors": factors,
             "output": {"size": [64, 32], "fps": 10, "stereo": "mono", **dict(output)}, **settings}
    run("render", write_scene(folder, scene), "-o", folder / "study", "--quiet", "--jobs", 1)
    return folder / "study"


def outline_study(folder, factors=THESIS, stereo="mono"):
    """Only what `trials` reads of a rendered folder, for designs that would take long to render."""
    folder.mkdir(exist_ok=True)
    lines = [",".join(["stimulus", *factors])]
    for levels in itertools.product(*factors.values()):
        name = "_".join(f"{factor}-{level}" for factor, level in zip(factors, levels))
        (folder / f"{name}.mp4").touch()
        sidecar = {"levels": dict(zip(factors, levels)), "scene": {"output": {"stereo": stereo}}}
        (folder / f"{name}.json").write_text(json.dumps(sidecar))
        lines.append(",".join([f"{name}.mp4", *map(str, levels)]))
    (folder / "conditions.csv").write_text("\n".join(lines) + "\n")
    return folder


def make_lists(folder, participants, *options):
    run("trials", folder, "--participants", participants, *options)
    return [read_csv(path) for path in sorted(folder.glob("trials/participant-*.csv"))]
