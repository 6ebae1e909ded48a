"""Lead-ins, tails, endings, the fixation mark, the photodiode's patch and overlays."""

import json

import numpy as np
import pytest
from harness import ROOT, read_mp4_frames, run
from viewing import EYE, FALLING, Pinhole, check, render_levels, to_light

SIZE = (96, 72)
IMPACT = np.sqrt(2 * (0.2 - 0.04) / 9.81)
GREEN = {"color": "#00ff00"}
BLACK = {"ground": {"size": [2, 2], "color": "#000000", "layer": -1}}
LEVELS = {
    "plain": {},
    "held": {"presentation": {"lead_in": 0.2, "tail": 0.3}, "ground_truth": {"flow": True, "depth": True}},
    "blank": {"presentation": {"lead_in": 0.2, "lead_in_shows": "#808080", "fixation": {"during": "pauses", "size": 0.2, **GREEN}}},
    "ended": {"end_at": {"event": "impact", "object": "Ball", "after": 0.1}},
    "near": {"presentation": {"fixation": {"shape": "dot", "size": 0.1, "distance": 0.3}}, "overlays": BLACK},
    "screen": {"presentation": {"fixation": {"size": 0.2}}, "overlays": BLACK, "display": "monitor"},
    "patch": {
        "presentation": {"lead_in": 0.1, "photodiode": {"events": "impact", "frames": 1, "corner": "top_left", "size": 0.2}},
        "output": {"stereo": "anaglyph"},
    },
    "label": {"overlays": {**BLACK, "word": {"text": "HOH", "font_size": 0.2, "object": "ball", "from": 0.1, "until": 0.3}}},
    "lasting": {
        "presentation": {"lead_in": 0.2, "tail": 0.1},
        "objects": {"late": {"drop": {"first": 0.15, "height": 0.1, "at": [-0.1, 0]}}, "never": {"drop": {"first": 9}}},
        "overlays": {
            **BLACK,
            "a": {"text": "H", "object": "ball", "font_size": 0.2, "color": "#ff0000", "until": 0.1},
            "b": {"text": "O", "object": "late", "font_size": 0.2, **GREEN},
            "c": {"text": "X", "object": "never"},
        },
    },
    "probe": {"overlays": {**BLACK, "probe": {"units": "degrees", "position": [10, 5], "size": [4, 4], "eye": "right", "blink": [2, 1]}}},
}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("presented")
    clips = render_levels(folder, LEVELS, duration=0.5, objects=FALLING)
    records = {name: json.loads((folder / "out" / f"v-{name}.json").read_text()) for name in LEVELS}
    return clips, records, folder / "out"


def middle(picture):
    """The centroid of a picture's light, as x and y."""
    light = to_light(picture[..., 1])
    return [((np.arange(light.shape[1 - axis]) + 0.5) * light.sum(axis)).sum() / light.sum() for axis in (0, 1)]


def eyes(frame):
    return {-1: frame[:, :96], 1: frame[:, 96:]}.items()


def test_pauses_hold_the_first_and_last_frames_and_move_the_events(made):
    clips, records, out = made
    assert (clips["held"] == clips["plain"][[0, 0, 0, 1, 2, 3, 4, 4, 4, 4]]).all()
    record = records["held"]
    assert record["frames"] == 10 and record["state_hash"] == records["plain"]["state_hash"]
    assert {"first_frame": 2, "frames": 5, "lead_in_frames": 2, "held_frames": 3}.items() <= record["views"][0].items()
    (impact,) = [event for event in record["events"] if event["kind"] == "impact"]
    assert (impact["frame"], impact["time"]) == (4, pytest.approx(0.2 + IMPACT))
    flow = np.nan_to_num(np.load(out / "v-held.truth" / "left_flow.npy"))
    assert len(np.load(out / "v-held.truth" / "left_depth.npy")) == 10
    moving = np.abs(flow).max((1, 2, 3)) > 0.01
    assert moving[2:4].all() and not moving[:2].any() and not moving[6:].any()


def test_a_blank_lead_in_has_the_mark_and_the_stimulus_has_not(made):
    clips, _, _ = made
    assert (clips["blank"][2:] == clips["plain"]).all() and (clips["blank"][0] == clips["blank"][1]).all()
    for _, eye in eyes(clips["blank"][0]):
        green = (eye == [0, 255, 0]).all(-1)
        assert np.argwhere(green).mean(0).tolist() == [35.5, 47.5] and green.any(0).sum() == 14
        assert (eye[:26] == 128).all()


def test_a_clip_ends_after_its_event_and_is_made_again_so(made, tmp_path):
    clips, records, out = made
    assert records["ended"]["frames"] == 4 and (clips["ended"] == clips["plain"][:4]).all()
    run("render", out / "v-ended.json", "-o", tmp_path)
    assert (tmp_path / "v-ended.json").read_text() == (out / "v-ended.json").read_text()


def test_the_mark_has_the_disparity_of_its_distance(made):
    clips, _, _ = made
    for side, eye in eyes(clips["near"][0]):
        pinhole = Pinhole(side, SIZE)
        assert middle(eye)[0] == pytest.approx(pinhole.project(EYE + 0.3 * pinhole.forward)[0], abs=0.51)
    left, right = (middle(eye)[0] - Pinhole(side, SIZE).project(EYE + 0.3 * Pinhole(side, SIZE).forward)[0] for side, eye in eyes(clips["near"][0]))
    assert left == pytest.approx(right, abs=0.02)
    for side, eye in eyes(clips["screen"][0]):
        pinhole = Pinhole(side, SIZE, focal=0.6 / (0.299 / 72), window=0.6)
        assert middle(eye) == pytest.approx(pinhole.project(np.zeros(3)), abs=0.02)


def test_the_patch_is_pure_and_changes_on_the_frame_of_the_event(made):
    clips, records, _ = made
    assert records["patch"]["photodiode"] == {"places": [[4, 4, 8, 8]], "turns_white": [3], "turns_black": [4]}
    assert [event["frame"] for event in records["patch"]["events"] if event["kind"] == "impact"] == [3]
    expected = np.zeros((6, 16, 16, 3))
    expected[3, 4:12, 4:12] = 255
    assert (clips["patch"][:, :16, :16] == expected).all()


def test_a_label_follows_its_object_for_its_time(made):
    frames = made[0]["label"]
    assert [frame.any() for frame in frames] == [False, True, True, False, False]
    ball = np.array([0.05, 0.2 - 9.81 * 0.1**2 / 2, 0.02])
    errors = [middle(eye) - Pinhole(side, SIZE).project(ball) for side, eye in eyes(frames[1])]
    assert np.abs(errors).max() < 1.1 and errors[0] == pytest.approx(errors[1], abs=0.05)


def test_labels_are_recorded_for_the_frames_that_show_them(made):
    frames, labels = made[0]["lasting"], made[1]["lasting"]["labels"]
    assert [(label["word"], label["frame"], label["frames"]) for label in labels] == [("H", 0, 3), ("O", 4, 4)]
    assert [np.flatnonzero(frames[..., channel].any((1, 2))).tolist() for channel in (0, 1)] == [[0, 1, 2], [4, 5, 6, 7]]


def test_an_overlay_in_degrees_blinks_in_one_eye(made):
    frames = made[0]["probe"]
    assert not frames[:, :, :96].any() and [frame.any() for frame in frames] == [True, True, False, True, True]
    expected = np.array(SIZE) / 2 + Pinhole(1, SIZE).focal * np.tan(np.radians([10, -5]))
    assert middle(frames[0, :, 96:]) == pytest.approx(expected, abs=0.5)


def test_the_display_check_as_a_player_decodes_it(tmp_path):
    options = ["--set", "output.size=[800, 400]", "--set", "duration=0.2", "--jobs", 2]
    run("render", ROOT / "scenes/display_check.json", "-o", tmp_path, *options)
    frames = read_mp4_frames(tmp_path / "display_check.mp4", (800, 400)).astype(int)
    left, right = frames[:, :, :400, 1], frames[:, :, 400:, 1]
    assert left[0, 10:38].max() > 200 > right[0, 10:38].max() and right[0, 40:66].max() > 200 > left[0, 40:66].max()
    for columns, sign in [(slice(50, 160), 1), (slice(250, 350), -1)]:
        in_left, in_right = (middle(np.where(eye > 72, eye, 0)[72:100, columns])[0] for eye in (frames[0, :, :400], frames[0, :, 400:]))
        assert sign * (in_left - in_right) == pytest.approx(np.radians(20 / 60) * 200 / np.tan(np.radians(48.9 / 2)), abs=0.4)
    assert np.abs(left[0, 146, 35:370:22] - 17 * np.arange(16)).max() <= 2
    for row, first in [(182, 0), (218, 241)]:
        steps = left[0, row, 46:360:44]
        assert np.abs(steps - first - 2 * np.arange(8)).max() <= 1 and (np.diff(steps) > 0).all()
    cells = left[:, (279.2 + 18.4 * np.arange(5)).astype(int)][:, :, (37.2 + 29.6 * np.arange(12)).astype(int)].reshape(12, 60)
    assert ((cells > 250) == np.eye(12, 60)).all() and ((cells < 5) != np.eye(12, 60)).all()


@pytest.mark.parametrize(
    "patch, cause",
    [
        ({"presentation": {"lead_in": 0.01}}, "presentation.lead_in: 0.01 s is less than a frame"),
        ({"presentation": {"lead_in": 1, "lead_in_shows": "#000000"}, "ground_truth": "all"}, "a blank has no depth"),
        ({"presentation": {"photodiode": {"events": ["splash"]}}}, 'unknown name "splash"'),
        ({"presentation": {"photodiode": {"object": "bal"}}, "objects": FALLING}, 'did you mean "ball"'),
        ({"end_at": {}, "objects": FALLING}, "impact number 1 never comes"),
        ({"end_at": {"after": 1}, "objects": FALLING, "duration": 0.5}, "outside the duration"),
        ({"overlays": {"a": {"text": "two\nlines"}}}, "a line of text"),
        ({"overlays": {"a": {"text": "A", "font_size": 24}}}, "overlays.a.font_size: this is a share"),
        ({"overlays": {"a": {"from": 5}}}, "overlays.a.from: 5 s is past the last frame"),
        ({"factors": {"presentation.fixation": [None, {"during": "pauses"}]}}, "changes nothing"),
    ],
)
def test_refusals(tmp_path, patch, cause):
    assert cause in check(tmp_path, 2, **patch)
