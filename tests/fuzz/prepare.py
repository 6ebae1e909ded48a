"""Fills the current folder with a target's seeds, its dictionary and the files that it reads."""

import json
import random
import re
import shutil
import sys
from pathlib import Path

import numpy as np

from faults.drawing import Drawing, accepted, solvers
from guests import assemble
from harness import ROOT, run, write_scene

SEEDS = Path("seeds")
PICTURE = {"texture", "lighting", "room", "camera", "head", "display", "ar", "ground_truth", "overlays", "end_at",
           "presentation", "pairs", "blinding", "match", "landing", "labels"}
TINY = {"duration": 0.2, "dynamics": {"grid": [8, 8]}, "output": {"size": [32, 16], "fps": 10},
        "objects": {"ball": {"drop": {"height": 0.05}}}}


def seed(*paths):
    for path in paths:
        shutil.copy(path, SEEDS / str(len(list(SEEDS.iterdir()))))


def seed_text(*texts):
    for text in texts:
        Path("text").write_text(text)
        seed("text")


def render(folder, **settings):
    run("render", write_scene(".", TINY | settings), "-o", folder, "--jobs", 1)


def elf():
    body = ".global other; .type other, %function; other: nop; .data; .quad 1; .text"
    seed(assemble("program", body))


def profile():
    seed(*ROOT.glob("configs/profiles/**/*.json"))
    for core in ROOT.glob("configs/profiles/cores/*.json"):
        seed_text(json.dumps(json.loads(core.read_text()) | {"extends": "pi5"}))


def npy():
    run("simulate", write_scene(".", TINY), "-o", "traces")
    (trace,) = Path("traces").glob("*/trace.json")
    seed(*trace.parent.rglob("*.npy"))
    trace.parent.rename("trace")
    for dtype in ("<f4", ">f4", "<f8", ">f8", "bool", "<i4"):
        for order in "CF":
            np.save("array.npy", np.eye(8, dtype=dtype, order=order))
            seed("array.npy")


def csv():
    render("paired", factors={"texture": ["plain", "milk"]}, pairs="side_by_side")
    shutil.copytree("paired", "study")
    seed(*Path("study").glob("*.csv"))
    seed_text("time,x,y,z,qx,qy,qz,qw\n0,0,0.4,0.4,0,0,0,1\n0.1,0.01,0.4,0.4,0,0.1,0,0.99\n",
              "A title\nTime (ms);x_mm;y_mm;z_mm;yaw\n0;1,5;400;400;3\n20;2,5;400;400;4\n",
              "level\tluminance\n\tcd/m2\n0\t0.2\n128\t22\n255\t100\n",
              "0 0 0 0\n0.5 2 7 1\n1 9 30 4\n")


def sidecar():
    render("paired", factors={"seed": [1, 2]}, pairs="side_by_side", match="luminance")
    render("original", factors={"seed": [1]}, ground_truth={"masks": True})
    shutil.copytree("original", "single")
    seed(*Path().glob("[op]*/*.json"))


def scene():
    for path in [*ROOT.glob("scenes/*.json"), *ROOT.glob("tests/golden/*.json")]:
        seed(path)
    for path in ROOT.glob("scenes/*.json"):
        seed_text(json.dumps(json.loads(run("check", path, "--json").stdout)["conditions"][-1]["scene"]))
    for path in ROOT.glob("configs/*/*.json"):
        if path.parent.name != "profiles":
            seed_text(json.dumps({path.parent.name: json.loads(path.read_text())}))


def world():
    """Drawn scenes, less the settings that shape only the picture."""
    for number, solver in enumerate(solvers() * 10):
        drawn = Drawing(random.Random(number), solver, Path()).scene
        drawn = {key: value for key, value in drawn.items() if key not in PICTURE}
        drawn["dynamics"] |= {"grid": [min(side, 16) for side in drawn["dynamics"]["grid"]], "matched": False}
        drawn["output"] = {"fps": 60}
        accepted(Path(), drawn)
        seed_text(json.dumps(drawn))


def write_dictionary():
    """The words of the seeds, and for a scene those of the schema too."""
    text = b" ".join(path.read_bytes() for path in SEEDS.iterdir())
    text += run("schema").stdout.encode() if sys.argv[1] in ("scene", "world") else b""
    words = re.findall(rb'"([a-z_.]{2,40})"', text) or re.findall(rb"[A-Za-z_]{2,20}", text)
    Path("dictionary").write_bytes(b"".join(b'"%s"\n' % word for word in sorted(set(words))))


SEEDS.mkdir()
{target.__name__: target for target in (elf, profile, npy, csv, sidecar, scene, world)}[sys.argv[1]]()
write_dictionary()
