"""Runs wavetank as a user does, and reads what it writes with outside tools."""

import ctypes
import json
import os
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / os.environ.get("BUILD", "build")
WAVETANK = BUILD / "wavetank"
# For tests that do not look at the room, whose making is half of a small render.
BARE_ROOM = {"sheet": False, "brick": False}


def run(*arguments, status=0, **options):
    """Runs wavetank and checks its exit status."""
    result = subprocess.run([WAVETANK, *map(str, arguments)], capture_output=True, text=True, **options)
    assert result.returncode == status, result.stderr
    return result


def obey_permissions():
    """Takes from root its right to write anywhere. Others have none to lose."""
    capbset_drop, dac_override = 24, 1
    ctypes.CDLL(None).prctl(capbset_drop, dac_override, 0, 0, 0)


def write_scene(folder, scene, name="scene.json"):
    path = Path(folder) / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(scene, indent=2))
    return path


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def read_png_frames(folder):
    """A PNG clip as [frame, row, column, rgb]."""
    return np.stack([np.asarray(Image.open(path).convert("RGB")) for path in sorted(Path(folder).glob("*.png"))])


def probe(path):
    """ffprobe's account of an MP4: its one stream, with its packets under "packets"."""
    command = ["ffprobe", "-v", "error", "-show_streams", "-show_packets", "-of", "json", f"file:{path}"]
    report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    (stream,) = report["streams"]
    return stream | {"packets": report["packets"]}


def decode_mp4(path, pixel_format):
    """Every frame's bytes as ffmpeg decodes them, going by the file's own colour tags."""
    command = ["ffmpeg", "-v", "error", "-xerror", "-i", f"file:{path}", "-vsync", "passthrough"]
    command += ["-sws_flags", "accurate_rnd+full_chroma_int", "-pix_fmt", pixel_format, "-f", "rawvideo", "-"]
    return np.frombuffer(subprocess.run(command, capture_output=True, check=True).stdout, np.uint8)


def read_mp4_frames(path, size):
    """An MP4 clip of this width and height as [frame, row, column, rgb]."""
    return decode_mp4(path, "rgb24").reshape(-1, size[1], size[0], 3)
