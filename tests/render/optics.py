"""Renders single frames, and works out from geometry and optics what they should show."""

import numpy as np

from harness import read_png_frames, run, write_scene
from viewing import to_light as linear
from viewing import unit

INDEX = 1.333
BARE_ROOM = {"sheet": False, "brick": False}
NO_CUES = dict.fromkeys(["reflection", "highlights", "caustics", "shadows", "absorption"], False)
WHITE_TILES = {"color": "#ffffff", "grout": "#ffffff", "variation": 0}


def render(folder, scene, *arguments, frames=1):
    """Returns {clip name: [frame, row, column, rgb]}. Output defaults to one small mono frame."""
    output = {"format": "png", "stereo": "mono", "size": [320, 240], "fps": 10, **scene.get("output", {})}
    scene = {"duration": frames / output["fps"], "room": BARE_ROOM, **scene, "output": output}
    run("render", write_scene(folder, scene), "-o", folder / "out", "--quiet", "--force", "--jobs", 1, *arguments)
    return {path.name: read_png_frames(path) for path in (folder / "out").iterdir() if any(path.glob("*.png"))}


def render_light(folder, scene):
    """The first frame of each clip, in linear light; or of the only clip."""
    frames = {name: linear(clip[0]) for name, clip in render(folder, scene).items()}
    return frames if "factors" in scene else frames["scene"]


class Eye:
    """An off-axis pinhole, `offset` metres right of the camera's position."""

    def __init__(self, camera, size=(320, 240), offset=0):
        middle, target = np.array(camera["position"], float), np.array(camera.get("look_at", [0, 0, 0]), float)
        self.forward = unit(target - middle)
        right = np.cross(self.forward, [0, 1, 0])
        self.right = unit(right) if right.any() else np.array([1.0, 0, 0])
        self.down = np.cross(self.forward, self.right)
        self.position = middle + offset * self.right
        self.size = np.array(size)
        self.focal = size[0] / 2 / np.tan(np.radians(camera.get("fov", 48.9)) / 2)
        self.center = self.size / 2 + [self.focal * offset / np.linalg.norm(target - middle), 0]

    def pixel_of(self, point):
        way = np.array(point) - self.position
        return self.center + self.focal * np.array([way @ self.right, way @ self.down]) / (way @ self.forward)

    def rays(self):
        x, y = np.meshgrid(*[(np.arange(n) + 0.5 - c) / self.focal for n, c in zip(self.size, self.center)])
        return unit(self.forward + x[..., None] * self.right + y[..., None] * self.down)


def reach_height(points, rays, height):
    return points + rays * ((height - points[..., 1]) / rays[..., 1])[..., None]


def refract(rays, normals, index=INDEX):
    cosine = -np.sum(rays * normals, axis=-1, keepdims=True)
    return rays / index + (cosine / index - np.sqrt(1 - (1 - cosine**2) / index**2)) * normals


def fresnel(cosine, index=INDEX):
    inner = np.sqrt(1 - (1 - cosine**2) / index**2)
    s, p = (cosine - index * inner) / (cosine + index * inner), (inner - index * cosine) / (inner + index * cosine)
    return (s**2 + p**2) / 2


def centroid(weights):
    rows, columns = np.indices(weights.shape) + 0.5
    return np.array([(columns * weights).sum(), (rows * weights).sum()]) / weights.sum()
