"""Input past each stated limit is refused within a second of processor time and 1 GB of memory."""

import json
import re
import resource
import struct
import zlib

import numpy as np
import pytest

from harness import run, write_scene
from studies import outline_study

pytestmark = pytest.mark.full_size  # ASan reserves terabytes

MIB = 1 << 20


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (1, 1))
    resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))


def assert_refused(folder, limit, *arguments):
    before = set(folder.rglob("*"))
    message = run(*arguments, status=2, cwd=folder, preexec_fn=cap).stderr
    assert re.search(rf"(?<![\d.]){limit}(?!\d)", message.replace(",", "")), message
    assert set(folder.rglob("*")) == before


def named(count, item=None, prefix="n"):
    return {f"{prefix}{i}": item or {} for i in range(count)}


def gravities(count):
    return [1 + i / 1000 for i in range(count)]


# Each is the limit that the message must give, and the scene or its text.
SCENES = {
    "values": (1000000, lambda: {"notes": [0] * 1000000}),
    "nesting": (64, lambda: "[" * 1000000),
    "conditions": (10000, lambda: {"factors": {"gravity": gravities(10001)}}),
    "very many levels": (10000, lambda: {"factors": {"a": named(200000)}}),
    "conditions past any integer": (10000, lambda: {"factors": named(32, named(100))}),
    "factors": (32, lambda: {"factors": named(100000, {"a": {}})}),
    "exclude": (1000, lambda: {"factors": {"gravity": [1, 2]}, "exclude": [{"gravity": 1}] * 1001}),
    "pairs": (5000, lambda: {"factors": {"gravity": gravities(10000)}, "pairs": {"which": "all"}}),
    "overlay text": (159, lambda: {"overlays": {"a": {"text": "x" * 160}}}),
    "overlay copies": (256, lambda: {"overlays": {"a": {"copies": [256, 2]}}}),
    "object name": (63, lambda: {"objects": {"x" * 64: {}}}),
    "very many objects": ("(64|1024)", lambda: {"objects": named(200000)}),
    "names": (1024, lambda: {"factors": {"a": {f"l{i}": {"objects": named(1, prefix=f"o{i}")} for i in range(1025)}}}),
    "factor name": (1000, lambda: {"factors": {"x" * 1001: {"a": {"gravity": 1}}}}),
    "level name": (1000, lambda: {"factors": {"a": {"x" * 1001: {"gravity": 1}}}}),
    "path": (1023, lambda: {"texture": {"image": "x/" * 512 + "a.png"}}),
    "duration": (7200, lambda: {"duration": 7201}),
    "grid": (4096, lambda: {"dynamics": {"grid": [4097, 4096]}}),
    "oblong cells": (32, lambda: {"dynamics": {"grid": [4096, 4]}}),
    "frame": (8192, lambda: {"output": {"size": [8194, 16]}}),
    "frame for H.264": (4352, lambda: {"output": {"size": [8192, 8192]}}),
    "memory": ("8 GB", lambda: {"output": {"size": [8192, 8192], "format": "png", "supersample": 2}, "ground_truth": "all", "objects": {"a": {"shape": "box"}}}),
    "shadows": (1024, lambda: {"objects": named(17, {"shape": "box"}), "texture": "clear", "lighting": {"lamps": named(31)}}),
    "viewports": (16, lambda: {"viewports": named(17)}),
    "viewports in all": (10000, lambda: {"viewports": named(2), "factors": {"gravity": gravities(5001)}}),
    "particles": (8000000, lambda: {"dynamics": {"solver": "sph", "sph": {"particle_radius": 0.0001}}}),
    "a breaking wave's past": (r"limit is [\d.]+; use a shorter lag", lambda: {"dynamics": {"solver": "breaking_wave", "breaking_wave": {"lag": 100, "particles": 4000000}}}),
    "rain": (100000, lambda: {"rain": {"rate": 1e6}}),
}


@pytest.mark.parametrize("name", SCENES)
def test_a_scene(tmp_path, name):
    limit, scene = SCENES[name][0], SCENES[name][1]()
    (tmp_path / "scene.json").write_text(scene if isinstance(scene, str) else json.dumps(scene))
    assert_refused(tmp_path, limit, "render", "scene.json")


def test_every_list_and_every_group_of_named_items(tmp_path):
    write_scene(tmp_path, {})
    table = re.findall(r"^\| `(\S+)` \| (?:a list of )?up to (\d+) (items|rows|texts)(?:, each of (\d+))?", run("help", "--markdown").stdout, re.MULTILINE)
    assert len(table) >= 10
    for key, limit, kind, width in table:
        count = int(limit) + 1
        value = named(count) if kind == "items" else [[1] * int(width) if width else "a"] * count
        assert_refused(tmp_path, limit, "render", "scene.json", "--set", f"{key.replace('*', 'a')}={json.dumps(value)}")


def empty(size, start=b""):
    def write(file):
        file.write(start)
        file.truncate(size)

    return write


def png(width, height):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 16, 6, 0, 0, 0))
    return lambda file: file.write(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(bytes(99))) + chunk(b"IEND", b""))


def npy(rows, columns):
    def write(file):
        np.lib.format.write_array_header_1_0(file, {"descr": "<f4", "fortran_order": False, "shape": (rows, columns)})
        file.truncate(file.tell() + 4 * rows * columns)

    return write


def repeated(start, line, count):
    return lambda file: file.write(start + line * count)


TRIANGLE = b"v 0 0 0\nv 1 0 0\nv 0 1 0\n"
FILES = {
    "JSON": (16 * MIB, "camera", "a.json", empty(16 * MIB + 1)),
    "image bytes": (512 * MIB, "texture.image", "a.png", empty(512 * MIB + 1, b"\x89PNG")),
    "image side": (16384, "texture.image", "a.png", png(16385, 1)),
    "image pixels": (70, "ar.backdrop", "a.png", png(16000, 16000)),
    "image past any memory": (16384, "lighting.environment", "a.png", png(100000, 100000)),
    "mesh bytes": (64 * MIB, "objects.a.mesh", "a.obj", empty(64 * MIB + 1)),
    "OBJ triangles": (500000, "objects.a.mesh", "a.obj", repeated(TRIANGLE, b"f 1 2 3\n", 2000000)),
    "OBJ polygon": (500000, "objects.a.mesh", "a.obj", repeated(TRIANGLE + b"f", b" 1 2 3", 200000)),
    "STL triangles": (500000, "objects.a.mesh", "a.stl", empty(84 + 50 * 1300000, bytes(80) + struct.pack("<I", 1300000))),
    "recording": (128 * MIB, "head.recording", "a.csv", empty(128 * MIB + 1)),
    "gamma table": (128 * MIB, "display.gamma_table", "a.csv", empty(128 * MIB + 1)),
    "columns": (128, "head.recording", "a.csv", repeated(b"", b"1,", 1000000)),
    "bed": (8192, "pool.bed.file", "a.npy", npy(50000, 50000)),
    "starting surface": (256, "initial.height", "a.npy", npy(50000, 50000)),
}


@pytest.mark.parametrize("name", FILES)
def test_an_input_file(tmp_path, name):
    limit, key, path, write = FILES[name]
    with open(tmp_path / path, "wb") as file:
        write(file)
    write_scene(tmp_path, {"dynamics": "shallow_water"} | ({"objects": {"a": {"shape": "mesh"}}} if "mesh" in key else {}))
    assert_refused(tmp_path, limit, "render", "scene.json", "--set", f"{key}={path}")
    (tmp_path / path).unlink()


@pytest.mark.parametrize(
    "limit, arguments",
    [
        (200, ["render", "scene.json", *[f"--set=objects.o{i}.radius=0.01" for i in range(201)]]),
        (1024, ["render", "scene.json", "--jobs", 1025]),
        (100000, ["render", "scene.json", "--shard", "1/100001"]),
        (999, ["trials", ".", "--participants", 1000]),
        (1000000, ["trials", ".", "--participants", 999, "--repeats", 100]),
        (9, ["trials", ".", "--participants", 1, *[f"--question={i}?" for i in range(10)]]),
    ],
    ids=["sets", "jobs", "shards", "participants", "rows", "questions"],
)
def test_an_option(tmp_path, limit, arguments):
    write_scene(outline_study(tmp_path), {})
    assert_refused(tmp_path, limit, *arguments)


def test_check_does_not_wait_for_particles_to_settle(tmp_path):
    scene = {"pool": {"shape": "round"}, "dynamics": {"solver": "sph", "sph": {"particle_radius": 0.002}}}
    run("check", write_scene(tmp_path, scene), preexec_fn=cap)
