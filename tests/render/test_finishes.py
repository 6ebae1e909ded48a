"""Chequered, blinking and shrinking boxes, in a dry scene that is drawn only where it changes."""

import numpy as np
import pytest
from harness import read_png_frames, run, write_scene

# From above, a pixel is 2 mm of the board's top.
SCENE = {
    "duration": 1.1, "gravity": 0.1, "dynamics": "none", "room": {"sheet": False, "brick": False}, "lighting": "local",
    "pool": {"rim": {"color": "#00ff00"}},
    "camera": {"position": [0, 4, 0.001], "look_at": [0, 0, 0], "fov": 5.7248},
    "output": {"size": [200, 200], "fps": 10, "stereo": "mono", "format": "png"},
    "objects": {
        "board": {"shape": "box", "position": [-0.1, -0.01, 0], "path": {}, "sizes": [[0.5, 0.16, 0.02, 0.16], [0.6, 0.08, 0.02, 0.16]],
                  "color": "#ff0000", "checker": {"color": "#0000ff", "size": 0.02},
                  "blink": {"color": "#ff00ff", "first": 0.1, "every": 0.7, "duration": 0.3, "rate": 5}},
        "bug": {"shape": "mesh", "figure": "beetle", "length": 0.04, "position": [0.1, 0.02, -0.15], "velocity": [-0.1, 0, 0.2], "cruise": True},
        "ball": {"radius": 0.01, "position": [0.1, 0.1, 0.15], "velocity": [-0.15, 0, -0.1]}},
    "factors": {"output.fps": [10, 20]}}


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finishes")
    run("render", write_scene(folder, SCENE), "-o", folder, "--jobs", 1)
    return [read_png_frames(folder / f"output_fps-{fps}").astype(int) for fps in (10, 20)]


def test_a_picture_does_not_depend_on_the_frames_before_it(clips):
    assert np.array_equal(clips[0], clips[1][::2])


def test_squares_keep_their_size_as_the_box_shrinks(clips):
    for frame, squares in [(0, 8), (7, 4)]:
        red, green, blue = clips[0][frame, 65, :100].T
        board = np.flatnonzero(green < np.maximum(red, blue))
        assert len(board) == pytest.approx(10 * squares, abs=1)
        assert list(np.diff(np.flatnonzero(np.diff((red > blue)[board])))) == [10] * (squares - 2)


def test_it_blinks_on_time(clips):
    red, _, blue = clips[1][:, 65, 35:65].transpose(2, 0, 1)
    assert list(np.flatnonzero((np.minimum(red, blue) > 150).sum(axis=1) >= 8)) == [2, 3, 6, 7, 16, 17, 20, 21]
