"""Draws scenes from `wavetank schema`, so that a new setting is drawn without a change here."""

import functools
import json
import math
import re
import resource
import signal
import subprocess

import numpy as np
from PIL import Image

from harness import WAVETANK, run, write_scene

NAMES = ["a", "b"]  # of objects and the like, and so of what a text may refer to

# Unless these are small, a scene takes too long. They are always drawn, and from these ranges.
SMALL = {"duration": (0.05, 0.6), "dynamics.grid": (4, 40), "output.size": (16, 48), "output.fps": (5, 60)}

# The chance that a key is given, where the usual one would leave most scenes still or refused.
CHANCES = {"dynamics": 1, "dynamics.solver": 1, "output": 1, "objects": 0.8, "objects.*.drop": 0.6, "pool": 0.6,
           "pool.inflow": 0.3, "initial": 0.25, "initial.block": 0.7, "paddle": 0.25, "containers": 0.5, "faucets": 0.4}

SIMULATED_BY_CHECK = "end_at", "landing"  # so they are left out until the scene is known to be quick
MOST_REPAIRS = 12
MOST_PARTICLES = 3000
MOST_COST, MOST_BYTES = 0.15, 5e8  # by check's estimates
MOST_SECONDS = 20  # of processor time, past which a run counts as hung


@functools.cache
def schema():
    return json.loads(run("schema").stdout)


def solvers():
    return schema()["definitions"]["dynamics.solver"]["enum"]


def write_inputs(folder, grid, rng):
    """A file of each kind, by a word in the key or the description of the settings that take it."""
    noise = np.random.default_rng(rng.getrandbits(32))
    np.save(folder / "heights.npy", noise.random(grid[::-1]) * 10 ** rng.uniform(-4, -1))
    Image.fromarray(noise.integers(0, 256, (5, 7, 3), np.uint8)).save(folder / "image.png")
    corners = "".join("v %g %g %g\n" % tuple(corner) for corner in noise.random((4, 3)))
    (folder / "mesh.obj").write_text(corners + "f 1 2 3\nf 1 4 2\nf 2 4 3\nf 3 4 1\n")
    (folder / "gamma.csv").write_text("level,luminance\n0,0.1\n128,20\n255,100\n")
    (folder / "poses.csv").write_text("time,x,y,z,yaw\n0,0,0.2,0.1,0\n1,0.1,0.3,0.2,40\n")
    return {".npy": "heights.npy", "PNG": "image.png", "photograph": "image.png", "OBJ": "mesh.obj",
            "luminance": "gamma.csv", "CSV": "poses.csv"}


class Drawing:
    def __init__(self, rng, solver, folder):
        self.rng = rng
        self.wildness = self.rng.choice([0, 0.1, 0.5])  # the share of numbers taken from their whole range
        self.files = {}
        # These keys and the groups around them are always given, so that deep ones are not rare.
        own = [key for key in schema()["definitions"] if key.startswith(f"dynamics.{solver}.")]
        self.focus = rng.sample(list(schema()["definitions"]), 4) + rng.sample(own, len(own) // 2)
        grid = self.value(schema()["definitions"]["dynamics.grid"], "dynamics.grid")
        self.files = write_inputs(folder, grid, self.rng)
        self.scene = self.members(schema(), "")
        if self.scene.get("landing"):
            self.scene["landing"]["within"] = rng.uniform(*SMALL["duration"])
        self.scene["dynamics"] |= {"grid": grid, "solver": solver}
        if solver == "breaking_wave":  # it has no grid to keep it small
            own = self.scene["dynamics"]["breaking_wave"]
            own["particles"] = min(own.get("particles", MOST_PARTICLES), MOST_PARTICLES)
        varied = rng.choice(["gravity", "liquid", "objects", "pool", "texture", "camera"])
        patches = {"a": {}, "b": {varied: self.value(schema()["properties"][varied], varied)}}
        self.scene |= rng.choice([{"viewports": patches}, {"factors": {"a": patches}}, {}, {}, {}, {}])

    def members(self, node, path):
        keys = {name: f"{path}.{name}".lstrip(".") for name, member in node["properties"].items() if name not in ("notes", "factors", "exclude", "$schema", "viewports")}
        usual = 0.5 if len(keys) < 5 else 0.25 if path else 0.15
        return {name: self.value(node["properties"][name], key) for name, key in keys.items()
                if key in SMALL or any(f"{other}.".startswith(f"{key}.") for other in self.focus) or self.rng.random() < CHANCES.get(key, usual)}

    def value(self, node, path, default=None, description=""):
        rng = self.rng
        default, description = node.get("default", default), node.get("description", description)
        kind = node.get("type")
        kind = kind[0] if isinstance(kind, list) else kind
        if "$ref" in node:
            return self.value(schema()["definitions"][node["$ref"].split("/")[-1]], path)
        if "anyOf" in node:  # the fullest form comes first
            always = path in CHANCES or path.endswith(("preset", "*"))
            return self.value(node["anyOf"][0] if always or rng.random() < 0.8 else rng.choice(node["anyOf"]), path, default, description)
        if "const" in node or "enum" in node:
            return rng.choice(node.get("enum") or [node["const"]])
        if kind == "object" and node["additionalProperties"]:
            return {name: self.value(node["additionalProperties"], f"{path}.*") for name in NAMES[: rng.randint(1, len(NAMES))]}
        if kind == "object":
            return self.members(node, path)
        if kind == "array":
            count = node.get("minItems") or rng.randint(1, min(4, node.get("maxItems", 2)))
            items = [self.value(node["items"], path, default[i] if isinstance(default, list) and i < len(default) else None) for i in range(count)]
            return sorted(items) if isinstance(items[0], list) else items  # keyframes start with their time
        if kind in ("number", "integer"):
            return self.number(node, path, default, kind == "integer")
        if kind == "string" and node.get("pattern", "").startswith("^#"):
            return f"#{rng.getrandbits(24):06x}"
        if kind == "string" and "minLength" in node:
            return next((file for word, file in self.files.items() if word in description), None)
        if kind == "string" and "maxLength" in node:
            return rng.choice([*NAMES, "Some words é"])
        return rng.random() < 0.5 if kind == "boolean" else None

    def number(self, node, path, default, is_whole):
        rng = self.rng
        low, high = SMALL.get(path, (node["minimum"], node["maximum"]))
        if path in SMALL:
            number = rng.uniform(low, high)
        elif rng.random() < self.wildness:
            anywhere = math.exp(rng.uniform(math.log(low if low > 0 else 1e-4), math.log(high)))
            number = rng.choice([low, high, 0, anywhere, anywhere, anywhere if low >= 0 else -anywhere])
        elif isinstance(default, (int, float)) and default:
            number = default * 3 ** rng.uniform(-1, 1)
        else:
            number = max(low, 0) + rng.uniform(-1 if low < 0 else 0, 1) * (5 if is_whole else 0.15)
        number = min(max(float(f"{number:.3g}"), low), high)
        return round(number / 4) * 4 if path == "output.size" else round(number) if is_whole else number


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
    waiting = {key: scene.pop(key) for key in SIMULATED_BY_CHECK if key in scene}
    for _ in range(MOST_REPAIRS):
        write_scene(folder, scene)
        result = attempt(folder, "check", "--json")
        if result.returncode == 0:
            report = max(json.loads(result.stdout)["conditions"], key=lambda each: each["simulation_cost"])
            if report["memory_bytes"] > MOST_BYTES:
                return None
            if report["simulation_cost"] <= MOST_COST:
                if not waiting:
                    return report
                scene |= waiting
                waiting = {}
                continue
            scene["duration"] *= 0.9 * MOST_COST / report["simulation_cost"]
            if scene["duration"] * scene["output"]["fps"] < 3:
                return None
            continue
        blamed = re.match(r"wavetank: scene.json[:\d]* (?:in the preset \w+, )?([\w.]+): .", result.stderr)
        assert result.returncode == 2 and blamed, result.stderr
        if not remove(scene, blamed[1]):
            return None
