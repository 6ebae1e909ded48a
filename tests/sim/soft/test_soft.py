"""Soft bodies through their traces. The cantilever, the rebound and the stretch are validation cases."""

import json

import numpy as np
import pytest
from scipy.spatial import ConvexHull
from scipy.spatial.distance import pdist

from harness import run, write_scene
from meshes import cuboid, globe, ring, saved
from sim.theory import DENSITY, GRAVITY, simulate
from validation.soft_cases import dry_trace

FLOOR = -0.1


def jelly(young=2e4, tetrahedra=160, **body):
    shape = {} if "shape" in body else {"radius": 0.05}
    return {**shape, "density": 1000, **body, "soft": {"young": young, "tetrahedra": tetrahedra, **body.get("soft", {})}}


def distortion(nodes):
    """In each frame, the most that a distance between nodes differs from the first frame's."""
    return np.array([np.abs(pdist(frame) - pdist(nodes[0])).max() for frame in nodes])


def test_momentum_is_kept_in_flight_and_in_a_collision(tmp_path):
    """Without gravity, a block hits another off centre, and both fly on, tumbling and wobbling."""
    block = {"shape": "box", "size": [0.08, 0.08, 0.08], "soft": {"damping": 1}}
    objects = {"a": jelly(**block, position=[-0.1, 1, 0], velocity=[1, 0, 0]), "b": jelly(**block, position=[0.1, 1.03, 0], density=3000)}
    arrays, events = dry_trace(tmp_path, objects, 0.8, gravity=0.01)
    centres = {}
    for name in objects:
        nodes = arrays[f"{name}.nodes"]
        on_side = np.isclose(np.abs(nodes[0] - arrays[name][0]), 0.04, atol=1e-5)
        centres[name] = np.average(nodes, axis=1, weights=0.5 ** on_side.sum(1))
        assert np.abs(centres[name] - arrays[name]).max() < 1e-5 and distortion(nodes)[20:].max() > 1e-3
    momentum = np.diff(centres["a"] + 3 * centres["b"], axis=0)[:, 0] * 60
    assert np.abs(momentum - 1).max() < 1e-3 and arrays["b"][-1, 0] > 0.2
    assert {(e["object"], e["against"]) for e in events if e["kind"] == "bounce"} == {("a", "b"), ("b", "a")}


def test_jelly_sags_onto_a_flat_side_and_comes_to_rest(tmp_path):
    """A column shortens by rho g H^2 / 2E. A ball sinks in as Hertz says."""
    objects = {
        "column": jelly(1e4, 700, shape="box", size=[0.1, 0.1, 0.1], position=[1, FLOOR + 0.05, 0], soft={"poisson": 0}),
        "ball": jelly(2e4, 1300, position=[0, FLOOR + 0.08, 0]),
    }
    arrays, _ = dry_trace(tmp_path, objects, 2, fps=10)
    column, ball = arrays["column.nodes"], arrays["ball.nodes"]
    assert 0.1 - np.ptp(column[-1, :, 1]) == pytest.approx(1000 * GRAVITY * 0.1**2 / 2e4, rel=0.1)
    weight, modulus = 1000 * GRAVITY * 4 / 3 * np.pi * 0.05**3, 2e4 / (1 - 0.3**2)
    assert FLOOR + 0.05 - arrays["ball"][-1, 1] == pytest.approx((3 * weight / (4 * modulus * 0.05**0.5)) ** (2 / 3), rel=0.1)
    assert (np.abs(ball[-1, :, 1] - FLOOR) < 3e-4).sum() >= 5
    for nodes in column, ball:
        assert nodes[..., 1].min() > FLOOR - 1e-3 and np.abs(nodes[-1] - nodes[-2]).max() < 2e-5


@pytest.mark.parametrize("size, poisson, tetrahedra", [([1, 0.04, 0.12], 0.45, 300), ([1, 0.05, 0.05], 0, 1300)])
def test_beams_sag_as_theory_says_whatever_the_shape_of_their_cells(tmp_path, size, poisson, tetrahedra):
    soft = {"poisson": poisson, "damping": 60, "steps_per_second": 30, "pin": {"max": [-0.5, 1, 1]}}
    beam = jelly(5e8, tetrahedra, shape="box", size=size, position=[0, 0.2, 0], soft=soft)
    nodes = dry_trace(tmp_path, {"beam": beam}, 0.6, fps=10)[0]["beam.nodes"]
    sag = 0.2 - nodes[-1, nodes[0, :, 0] > 0.4999, 1].mean()
    assert sag == pytest.approx(1.5 * 1000 * GRAVITY / (5e8 * size[1] ** 2), rel=0.05)


@pytest.mark.parametrize("young", [8e3, 3e4])
def test_a_ball_on_a_jelly_comes_to_rest_against_it(tmp_path, young):
    block = jelly(young, 48, shape="box", size=[0.06, 0.05, 0.06], position=[0, FLOOR + 0.025, 0])
    arrays, _ = dry_trace(tmp_path, {"block": block, "ball": jelly(young, 48, radius=0.018, position=[0, 0.05, 0])}, 2, fps=30)
    heights = arrays["ball"][-15:, 1]
    assert np.ptp(heights) < 1e-4 and FLOOR + 0.05 < heights[-1] < FLOOR + 0.05 + 0.018


def test_a_ball_that_a_press_has_crushed_recovers(tmp_path):
    heights = [[0, 0.02], [0.3, -0.055], [0.5, -0.055], [0.8, 0.05]]
    press = {"shape": "box", "size": [0.4, 0.01, 0.4], "path": {"points": [[time, 0, y, 0] for time, y in heights]}}
    arrays, _ = dry_trace(tmp_path, {"ball": jelly(1e6, 400, position=[0, FLOOR + 0.05, 0]), "press": press}, 2, fps=10)
    nodes = arrays["ball.nodes"]
    assert np.ptp(nodes[4, :, 1]) < 0.045 and nodes[4, :, 1].max() < -0.058 and distortion(nodes)[-1] < 1.5e-3


def test_bounces_and_apexes_off_a_ramp_and_a_moving_board(tmp_path):
    """The normal speed is scaled, relative to what is hit, whether the ball is rigid, soft or stylised."""
    ball = {"radius": 0.05, "restitution": 0.6, "friction": 0}
    balls = {"rigid": ball, "plain": jelly(1e6, **ball), "cartoon": jelly(1e6, **ball, cartoon=True)}
    objects = {name: {**body, "position": [0, 1, z]} for z, (name, body) in enumerate(balls.items())}
    objects["ramp"] = {"shape": "box", "size": [0.4, 0.01, 6], "rotation": [0, 0, -20], "path": {"points": [[0, 0, 0.3, 1], [2, 0, 0.7, 1]]}}
    arrays, events = dry_trace(tmp_path, objects, 0.7, fps=120)
    normal, lift = np.array([np.sin(np.radians(20)), np.cos(np.radians(20)), 0]), np.array([0, 0.2, 0])
    for name in balls:
        bounce, apex = [event for event in events if event["object"] == name]
        assert (bounce["kind"], bounce["against"], apex["kind"]) == ("bounce", "ramp", "apex")
        arrival = (GRAVITY * bounce["time"] + 0.2) * normal[1]
        gap = (arrays[name][50] - bounce["position"] - lift * (50 / 120 - bounce["time"])) @ normal
        speed = ((arrays[name][51] - arrays[name][49]) * 60 - lift) @ normal
        assert np.sqrt(speed**2 + 2 * GRAVITY * normal[1] * gap) == pytest.approx(0.6 * arrival, rel=0.002)
        assert apex["position"][1] == pytest.approx(arrays[name][50:, 1].max(), abs=1e-4)
    assert np.array_equal(arrays["plain"][50:, :2], arrays["cartoon"][50:, :2])


def test_cartoon_alone_makes_both_levels_of_its_factor_soft(tmp_path):
    ball = {"radius": 0.02, "restitution": 0.8, "position": [-0.1, 0.1, 0], "velocity": [0.2, 0, 0]}
    engine = {"plain": {}, "cartoon": {"objects": {"ball": {"cartoon": True}}}}
    scene = {"duration": 0.3, "dynamics": "none", "objects": {"ball": ball}, "factors": {"engine": engine}}
    run("simulate", write_scene(tmp_path, scene), "-o", tmp_path / "out")
    cartoon, plain = (np.load(path) for path in sorted(tmp_path.glob("out/**/ball.nodes.npy")))
    assert np.ptp(plain[10, :, 1]) == pytest.approx(0.04, rel=0.01) and np.ptp(cartoon[10, :, 1]) > 0.055
    cartoon, plain = (np.load(path) for path in sorted(tmp_path.glob("out/**/ball.npy")))
    assert np.array_equal(cartoon[-1], plain[-1]) and plain[-1, 1] > plain[-2, 1]


def test_an_error_in_an_object_that_cartoon_softens_names_the_users_line(tmp_path):
    (tmp_path / "scene.json").write_text('{"pool": {"size": [0.01, 0.01]},\n"objects": {"a": {"cartoon": true}}}')
    assert "scene.json:2:" in run("check", tmp_path / "scene.json", status=2).stderr


def test_it_flattens_on_the_thin_floor_of_a_container(tmp_path):
    tray = {"shape": "box", "wall": 0.002, "position": [0, -0.05, 0]}
    scene = {"dynamics": "particle_volume", "initial": {"dry": True}, "containers": {"tray": tray}, "pool": {"size": [0.4, 0.4]}}
    arrays, _ = dry_trace(tmp_path, {"ball": jelly(5e3, 400, radius=0.025, position=[0, 0, 0])}, 0.3, **scene)
    assert arrays["ball"][:, 1].min() - 0.025 < -0.055 and arrays["ball.nodes"][..., 1].min() == pytest.approx(-0.05 + tray["wall"], abs=5e-4)


def test_only_the_chosen_collisions_squash(tmp_path):
    ball = jelly(1e7, restitution=0.9, cartoon=True)
    objects = {name: {**ball, "position": [x, 0.3, 0], "style": {"squash": [name]}} for x, name in enumerate(["floor", "walls"])}
    arrays, _ = dry_trace(tmp_path, objects, 0.3, output={"fps": 480, "format": "png"})
    flattest = {name: np.ptp(arrays[f"{name}.nodes"][..., 1], axis=1).min() / 0.1 for name in objects}
    assert flattest["floor"] < 0.75 and flattest["walls"] > 0.9


def test_it_floats_and_makes_waves_as_a_rigid_body_does(tmp_path):
    ball = {"radius": 0.03, "density": DENSITY / 2, "drop": {"height": 0.08, "at": [0, 0]}}
    scene = {"duration": 0.6, "dynamics": {"solver": "spectral", "grid": [32, 32]}}
    rigid, soft = (simulate(tmp_path / str(i), {**scene, "objects": {"ball": body}}) for i, body in enumerate([ball, jelly(3e3, **ball)]))
    for name in "height.npy", "objects/ball.npy":
        assert np.array_equal(np.load(rigid / name), np.load(soft / name))
    assert "impact" in [event["kind"] for event in json.loads((soft / "trace.json").read_text())["events"]]
    assert 5e-4 < distortion(np.load(soft / "objects/ball.nodes.npy")).max() < 0.02


def two_cubes():
    vertices, faces = cuboid([1, 1, 1])
    return np.concatenate([vertices, vertices + [3, 0, 0]]), np.concatenate([faces, faces + 8])


def holed_globe():
    vertices, faces = globe(200)
    return vertices, faces[3:]


@pytest.mark.parametrize("mesh", [ring(0.25, 16, 8), two_cubes(), holed_globe(), cuboid([1, 0.01, 0.6])], ids=["ring", "parts", "holed", "thin"])
def test_awkward_meshes_yield_to_a_hard_blow_and_recover(tmp_path, mesh):
    body = {**saved(tmp_path, mesh), "length": 0.2, "position": [0, 0.1, 0], "rotation": [0, 0, 25], "velocity": [0, -6, 0]}
    nodes = dry_trace(tmp_path, {"it": jelly(1e6, 300, **body, soft={"damping": 30, "steps_per_second": 60})}, 1.2, fps=30, gravity=0.01)[0]["it.nodes"]
    assert 0.06 > distortion(nodes).max() > 2e-4 and distortion(nodes)[-1] < 2e-3


def test_a_stiff_and_a_soft_body_collide_without_flying_apart(tmp_path):
    objects = {"stiff": jelly(1e10, position=[0, 0.2, 0], velocity=[0, -8, 0], cartoon=True), "limp": jelly(1e3, position=[0.01, FLOOR + 0.05, 0])}
    arrays, _ = dry_trace(tmp_path, objects, 0.5)
    for name in objects:
        assert np.linalg.norm(arrays[f"{name}.nodes"] - arrays[name][:, None], axis=2).max() < 0.11
    assert ConvexHull(arrays["limp.nodes"][-1]).volume > 0.5 * ConvexHull(arrays["limp.nodes"][0]).volume


FLAT = np.array([[0, 0, 0], [1, 0, 0], [0, 0, 1.0]]), np.array([[0, 1, 2], [0, 2, 1]])
OPEN = cuboid([1, 1, 1])[0], cuboid([1, 1, 1])[1][:7]


@pytest.mark.parametrize(
    "body, words",
    [
        ({"cartoon": True, "soft": None}, ["objects.it.cartoon", "soft"]),
        ({"soft": {"pin": {"min": [1, 1, 1]}}}, ["objects.it.soft.pin", "no node"]),
        ({"soft": {"pin": {}}, "drop": {}}, ["objects.it.soft.pin", "drop"]),
        ({"soft": {}, "cartoon": True, "style": {"squash": ["flor"]}}, ["objects.it.style.squash", "flor"]),
        ({"soft": {"tetrahedra": 10**7}}, ["tetrahedra", "200000"]),
        ({"soft": {"poisson": 0.5}}, ["poisson", "0.49"]),
        ({"soft": {}, "mesh": FLAT}, ["mesh.obj"]),
        ({"soft": {}, "mesh": OPEN}, ["mesh.obj"]),
    ],
)
def test_refusals(tmp_path, body, words):
    if "mesh" in body:
        body = {**body, **saved(tmp_path, body["mesh"])}
    message = run("check", write_scene(tmp_path, {"objects": {"it": body}}), status=2).stderr
    assert all(word in message for word in words), message
