"""The AR view: photographs and videos behind the scene."""

import subprocess

import numpy as np
import pytest
from harness import run
from PIL import Image
from render.optics import BARE_ROOM
from viewing import EYE, IPD, Pinhole, check, render, render_levels, to_codes, to_light

PHOTO = np.random.default_rng(3).integers(0, 256, (72, 192, 3), np.uint8)
SKY = {"look_at": (2 * EYE).tolist()}  # nothing of the scene is in view


def encode(path, frames, rate, *options):
    size = f"{frames.shape[2]}x{frames.shape[1]}"
    command = ["ffmpeg", "-v", "error", "-f", "rawvideo", "-pix_fmt", "rgb24", "-s", size, "-r", str(rate), "-i", "-", *options, path]
    subprocess.run(command, input=frames.astype(np.uint8).tobytes(), check=True)


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    """Six frames at 15 a second: red on top, and below it a grey that tells the frame."""
    path = tmp_path_factory.mktemp("video") / "room.mp4"
    frames = np.ones((6, 64, 64, 3)) * np.arange(30, 240, 35)[:, None, None, None]
    frames[:, :32] = [200, 40, 60]
    encode(path, frames, 15, "-vf", "scale=out_color_matrix=bt709", "-colorspace", "bt709", "-pix_fmt", "yuv420p", "-qp", "5", "-movflags", "faststart")
    return path


def test_photographs(tmp_path):
    Image.fromarray(PHOTO).save(tmp_path / "room.png")
    settings = {"same": {}, "added": {"blending": "additive"}, "pair": {"eyes": "side_by_side"}, "far": {"distance": 10}}
    levels = {name: {"ar": {"backdrop": "room.png"} | more} for name, more in settings.items()}
    clips = render_levels(tmp_path, levels | {"black": {}, "white": {"room": {"backdrop": "#ffffff"}}})
    clips = {name: frames[0] for name, frames in clips.items()}
    empty, solid = (clips["white"] - clips["black"] == 255).all(-1), (clips["white"] == clips["black"]).all(-1)
    assert empty.mean() > 0.2 and solid.mean() > 0.2

    middle = np.tile(PHOTO[:, 48:144], (1, 2, 1))
    assert (clips["same"][empty] == middle[empty]).all() and (clips["pair"][empty] == PHOTO[empty]).all()
    assert np.abs(clips["same"] - clips["black"])[solid].max() <= 1
    assert np.abs(clips["added"] - to_codes(to_light(clips["black"]) + to_light(middle))).max() < 1.5
    left = Pinhole(-1, (96, 72))
    shift = round(48 - left.project(EYE + 10 * left.forward)[0])
    assert shift == round(left.focal * IPD / 2 * (1 / np.linalg.norm(EYE) - 0.1)) == 3
    shifted = np.concatenate([PHOTO[:, 48 + shift : 144 + shift], PHOTO[:, 48 - shift : 144 - shift]], 1)
    assert (clips["far"][empty] == shifted[empty]).all()


def test_a_video_keeps_its_time_its_colours_and_its_way_up(tmp_path, video):
    turned = tmp_path / "turned.mov"
    subprocess.run(["ffmpeg", "-v", "error", "-i", video, "-c", "copy", "-metadata:s:v", "rotate=90", turned], check=True)
    player = subprocess.run(["ffmpeg", "-v", "error", "-i", turned, "-frames", "1", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"], capture_output=True, check=True)
    levels = {"over": {}, "added": {"ar": {"blending": "additive"}}, "turned": {"ar": {"backdrop": str(turned)}}}
    clips = render_levels(tmp_path, levels, duration=0.7, camera=SKY, room=BARE_ROOM, ar={"backdrop": str(video), "loop": True}, output={"size": [128, 64]})
    for name in ["over", "added"]:
        assert np.abs(clips[name][:, 60, [10, 100]] - (30 + 35 * np.array([0, 1, 3, 4, 0, 1, 3]))[:, None, None]).max() <= 2
        assert np.abs(clips[name][:, 5] - [200, 40, 60]).max() <= 3
    corners = np.frombuffer(player.stdout, np.uint8).reshape(64, 64, 3)[::63, ::63]
    assert np.abs(clips["turned"][0, ::63, :64:63] - corners).max() <= 4


def test_workers_agree_on_a_moving_view(tmp_path, video):
    scene = {"duration": 1, "head": "sway", "ar": {"backdrop": str(video), "loop": True}, "output": {"size": [64, 32], "fps": 40, "format": "mp4"}}
    alone = render(tmp_path, **scene) / "scene.mp4"
    run("render", tmp_path / "scene.json", "-o", tmp_path / "shared", "--jobs", 2)
    assert alone.read_bytes() == (tmp_path / "shared/scene.mp4").read_bytes()


def test_bad_backdrops_stop_everything(tmp_path, video):
    assert "ar.loop" in check(tmp_path, 2, duration=0.5, ar={"backdrop": str(video)})
    Image.new("RGB", (16, 16)).save(tmp_path / "still.png")
    assert "cannot loop" in check(tmp_path, 2, ar={"backdrop": "still.png", "loop": True})
    assert "cannot read" in check(tmp_path, 2, ar={"backdrop": "absent.mp4"})
    whole = video.read_bytes()
    (tmp_path / "room.mp4").write_bytes(whole)
    encode(tmp_path / "wide.mkv", np.zeros((1, 2, 8200, 3)), 1, "-c:v", "ffv1")
    files = {"cut.mp4": whole[:-12], "list.mp4": b"ffconcat version 1.0\nfile room.mp4\n", "empty.png": b"", "cut.png": b"\x89PNG\r\n\x1a\n"}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
        assert "damaged" in check(tmp_path, 2, ar={"backdrop": name, "loop": True})
    assert "8192 pixels" in check(tmp_path, 2, ar={"backdrop": "wide.mkv"})
    assert "ar.backdrop" in run("render", tmp_path / "scene.json", "-o", tmp_path / "out", status=2).stderr
    assert not (tmp_path / "out").exists()


def test_a_changed_backdrop_is_not_up_to_date(tmp_path):
    Image.fromarray(PHOTO).save(tmp_path / "room.png")
    assert check(tmp_path, ar={"backdrop": "room.png"}, room={"backdrop": "#102030"})["unused"] == ["room.backdrop"]
    out = render(tmp_path, ar={"backdrop": "room.png"}, camera=SKY, room=BARE_ROOM)
    Image.fromarray(PHOTO[::-1]).save(tmp_path / "room.png")
    assert "ar.backdrop names has changed" in run("render", tmp_path / "scene.json", "-o", out, status=2).stderr
