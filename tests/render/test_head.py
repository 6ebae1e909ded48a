"""Head motion: the poses against their formulas, and the pictures against a still camera's."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation, Slerp
from viewing import EYE, FALLING, Pinhole, check, project, render, render_levels

TIMES = np.arange(5) / 10
POINTS = np.random.default_rng(2).uniform(-0.1, 0.1, (12, 3))
ANGLES = np.array([[5, -40, 0], [-10, -35, 12], [0, -45, -6]])  # yaw, pitch, roll
TURNS = Rotation.from_euler("YXZ", ANGLES, degrees=True)
PLACES = np.array([[0, 0.5, 0.6], [0.1, 0.4, 0.5], [-0.05, 0.45, 0.55]])
KEYFRAMES = {"z": {"time": 0.1}, "a": {"time": 0.3, "position": [0.3, 0.4, 0.5], "look_at": [0.1, 0, 0]}}


def rows(header, *columns, separator=","):
    return header + "\n" + "".join(separator.join(map(str, row)) + "\n" for row in np.column_stack(columns).tolist())


RECORDINGS = {
    "quaternions": rows("time,x,y,z,qx,qy,qz,qw", [0, 0.2, 0.4], PLACES, TURNS.as_quat() * [[1], [-1], [1]]),
    "angles": "Tracker;3\n" + rows("Timestamp [ms];Roll;Pitch;Yaw;pos_x_mm;pos_y_mm;pos_z_mm", [5000, 5200, 5400], ANGLES[:, ::-1], PLACES * 1000, separator=";").replace(".", ","),
    "places": rows("frame\tt\tX\tY\tZ", [1, 2, 3], [0, 0.2, 0.4], PLACES, separator="\t"),
}


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    """Where each motion shows the points, as [frame, point, xy]."""
    folder = tmp_path_factory.mktemp("head")
    heads = {"sway": {"sway": {"amplitude": [0.1, 0.02, 0], "period": 0.8}}, "orbit": {"orbit": {"speed": 200}}, "keyframes": {"keyframes": KEYFRAMES}}
    for name, text in RECORDINGS.items():
        (folder / f"{name}.csv").write_text(text)
        heads[name] = {"recording": f"{name}.csv"}
    levels = {name: {"head": head} for name, head in heads.items()}
    out = render(folder, duration=0.5, output={"size": [96, 72], "stereo": "mono"}, ground_truth={"masks": True}, factors={"v": levels})
    return {name: np.array([project(matrix, POINTS) for matrix in np.load(out / f"v-{name}.truth/mono_projection.npy")]) for name in heads}


def from_places(positions, targets=np.zeros((5, 3))):
    return np.array([Pinhole(0, (96, 72), position, target).project(POINTS) for position, target in zip(positions, targets)])


def test_sway_orbit_and_keyframes(seen):
    still = Pinhole(0, (96, 72))
    swayed = EYE + np.outer(np.sin(2 * np.pi * TIMES / 0.8), 0.1 * still.right - 0.02 * still.down)
    assert np.allclose(seen["sway"], from_places(swayed), atol=1e-3)
    circled = Rotation.from_rotvec(np.outer(200 * TIMES, [0, 1, 0]), degrees=True).apply(EYE)
    assert (circled[1] - EYE) @ still.right > 0
    assert np.allclose(seen["orbit"], from_places(circled), atol=1e-3)
    shares = np.array([0, 0, 0.5, 1, 1])
    assert np.allclose(seen["keyframes"], from_places(EYE + np.outer(shares, [0.3, 0.4, 0.5] - EYE), np.outer(shares, [0.1, 0, 0])), atol=1e-3)


def test_recordings(seen):
    places = np.transpose([np.interp(TIMES, [0, 0.2, 0.4], axis) for axis in PLACES.T])
    assert np.allclose(seen["places"], from_places(places), atol=1e-3)
    still = Pinhole(0, (96, 72))
    for frame, turn in enumerate(Slerp([0, 0.2, 0.4], TURNS)(TIMES)):
        local = turn.inv().apply(POINTS - places[frame])
        expected = still.center + still.focal * local[:, :2] * [1, -1] / -local[:, 2:]
        assert np.allclose([seen["quaternions"][frame], seen["angles"][frame]], expected, atol=2e-3)


def test_a_moving_head_sees_what_a_still_one_would(tmp_path):
    keyframes = {"from": {"position": [-0.4, 0.9, 1.2], "look_at": [0.3, 0, 0]}, "to": {"time": 0.2}}
    clips = render_levels(tmp_path, {"moving": {"head": {"keyframes": keyframes}}, "still": {}}, duration=0.3, objects=FALLING, lighting="local")
    assert np.abs(clips["moving"][2] - clips["still"][2]).max() <= 1
    assert np.abs(clips["moving"][1] - clips["still"][1]).mean() > 10


@pytest.mark.parametrize(
    "text, complaint",
    [
        ("time,x,y,z\n0,0,1,1\n0.1,0,1,1\n", "lasts 0.1 s"),
        ("time,x,y\n0,0,1\n1,0,1\n", "time, x, y and z"),
        ("time,x,y,z\n0,0,1,1\n2,0,1,1\n1,0,1,1\n", "head.csv:4: the time goes back"),
        ("time,x,y,z\n0,0,1,1\n1,NaN,1,1\n", "head.csv:3: column 2"),
        ("time,x,y,z,rot_x,rot_y,rot_z\n0,0,1,1,0,0,0\n", "rotx"),
        ("time,x,y,z,qx,qy,qz,qw\n0,0,1,1,0,0,0,0\n", "unit quaternion"),
        ("time,x,y,z\n0,0,420,420\n1,0,420,420\n", "x (mm)"),
        (rows("time,x,y,z", np.arange(20) * 16, np.ones((20, 3))), "time (ms)"),
        ("time,x,y,z\n0,lost,lost,lost\n1,0,1,1\n3,0,1,1\n", "head.csv:2: column 2"),
        ("time,x,y,z\n#DIV/0!,0,1,1\n1,0,1,1\n3,0,1,1\n", "head.csv:2: column 1"),
        ("time,x,y,z\n0,0,1,1\n# A remark\n#N/A,0,1,1\n3,0,1,1\n", "head.csv:4: column 1"),
        ("time,x (in),y,z\n0,0,1,1\n", "unknown unit"),
    ],
)
def test_a_bad_recording_is_named(tmp_path, text, complaint):
    (tmp_path / "head.csv").write_text(text)
    message = check(tmp_path, 2, duration=1, head={"recording": "head.csv"})
    assert complaint in message and "head.recording" in message


def test_keyframes_leave_nothing_unsaid(tmp_path):
    assert "same time" in check(tmp_path, 2, head={"keyframes": {"a": {}, "b": {}}})
    assert check(tmp_path, head={"keyframes": {"a": {"position": [0, 1, 1]}}})["unused"] == ["camera.position"]


def test_a_recording_takes_the_place_of_the_camera(tmp_path):
    (tmp_path / "head.csv").write_text("time,x,y,z,pitch\n0,0,0.3,0,-90\n1,0,0.3,0,-90\n")
    condition = check(tmp_path, head={"recording": "head.csv"})
    assert condition["unused"] == ["camera.position"]
    assert condition["view"]["disparity_arcminutes"] == pytest.approx([0, 0], abs=0.01)


def test_the_head_stays_out_of_the_liquid_and_above_the_floor(tmp_path):
    wet, dive = {"solver": "iwave", "grid": [32, 32]}, {"a": {}, "b": {"time": 0.5, "position": [0, -0.04, 0.1]}}
    (tmp_path / "head.csv").write_text("time,x,y,z,yaw\n0,0,0,0,0\n1,0,0.01,0,0\n")
    assert "under the liquid" in check(tmp_path, 2, dynamics=wet, head={"recording": "head.csv"})
    assert "under the liquid" in check(tmp_path, 2, dynamics=wet, duration=1, head={"keyframes": dive})
    assert "under the floor" in check(tmp_path, 2, camera={"position": [0, -0.3, 0.6]})
    check(tmp_path, duration=1, head={"keyframes": dive})
    check(tmp_path, dynamics=wet, camera={"position": [0, -0.04, 0.6]})
