"""Containers and what they hold, as drawn, against where geometry puts them."""

import numpy as np
import pytest

from harness import read_png_frames, run, write_scene

FLOOR, RADIUS, WALL = -0.08, 0.04, 0.002
SCENE = {
    "duration": 1,
    "initial": {"dry": True},
    "dynamics": "particle_volume",
    "texture": {"preset": "plain", "color": "#0020ff"},
    "containers": {
        "glass": {"size": [2 * RADIUS, 0.1, 2 * RADIUS], "fill": 0.5, "position": [-0.06, 0.02, 0]},
        "mug": {"size": [2 * RADIUS, 0.1, 2 * RADIUS], "fill": 0.5, "position": [0.06, 0.02, 0], "opaque": True, "color": "#ff2000"},
    },
    "faucets": {"tap": {"position": [0.06, 0.2, 0]}},
    "camera": {"position": [0, 0.11, 2], "look_at": [0, 0.11, 0], "fov": 2 * np.degrees(np.arctan(0.12 / 2))},
    "output": {"size": [240, 240], "fps": 2, "stereo": "mono", "format": "png"},
    "ground_truth": "all",
}


@pytest.mark.full_size
def test_glass_shows_its_liquid_and_china_hides_it(tmp_path):
    run("render", write_scene(tmp_path, SCENE), "-o", tmp_path / "out", "--jobs", 1)
    picture = read_png_frames(tmp_path / "out/scene")[1].astype(int)  # a pixel is a millimetre
    red, blue = picture[..., 0] - picture[..., 2] > 40, picture[..., 2] - picture[..., 0] > 40
    assert blue[170:205, 60].all() and blue[:, 60].sum() == pytest.approx(50, abs=3)
    assert blue[185, :120].sum() == pytest.approx(2000 * RADIUS, abs=2)
    assert red[185, 120:].sum() == pytest.approx(2000 * (RADIUS + WALL), abs=2) and not blue[112:205, 120:].any()
    assert blue[31:105, 176:184].any(axis=1).all()  # the stream has no gap
    assert picture[130, 17:22].max() > picture[130, :10].max() + 20  # the edge of empty glass shows

    (masks,), (depths,) = ((tmp_path / "out").rglob(f"*{name}*.npy") for name in ("masks", "depth"))
    masks, depths = np.load(masks)[1].squeeze(), np.load(depths)[1].squeeze()
    assert [masks[185, 60], masks[185, 180], masks[10, 180], masks[60, 180]] == [8, 9, 5, 1]
    assert depths[185, 60] == pytest.approx(2 - RADIUS - WALL, abs=2e-4)
