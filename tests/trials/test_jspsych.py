"""The jsPsych export in Chromium, started with the command that the docs give."""

import json
import os
import re
import signal
import subprocess
import urllib.error
import urllib.request

import numpy as np
import pytest
from browser import chromium, console_errors, screenshot, served, wait_for
from harness import read_mp4_frames, read_png_frames
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.support.wait import WebDriverWait
from studies import make_lists, read_csv, render_study

pytestmark = pytest.mark.full_size

PROMPT = "<img src=x onerror=alert(1)> \"é\" </script> ${1}"
FACTORS = {"texture": ["plain", "amber"]}
OUTPUT = {"size": [480, 270], "stereo": "side_by_side"}
MODULES = "trials/jspsych/node_modules"
BALL = {"ball": {"drop": {"height": 0.02, "first": 0, "at": [0, 0]}}}


def make_study(folder, *options, output=OUTPUT, **settings):
    study = render_study(folder, FACTORS, output, objects=BALL, **settings)
    make_lists(study, 3, *options)
    path = study / "trials/design.json"
    if path.exists():
        path.write_text(json.dumps(json.loads(path.read_text()) | {"gap": 0}))
    return study


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """A study, its server's address, and a browser."""
    folder = tmp_path_factory.mktemp("lab")
    study = make_study(folder, "--repeats", 2, "--replay", "--question", PROMPT, "--question", "Thicker?")
    command = ["npm", "start", "--prefix", study / "trials/jspsych", "--", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True,
                          env=os.environ | {"npm_config_prefer_offline": "true"}) as server:
        try:
            address = next(found[0] for line in server.stdout if (found := re.search(r"http://127\S+", line)))
            with chromium((1000, 440), downloads=folder, gpu=True) as page:
                yield study, address, page
        finally:
            os.killpg(server.pid, signal.SIGTERM)


def press(page, selector, key):
    """Waits for a screen, presses a key and returns the text that each eye had."""
    texts = wait_for(page, f"(all => all.length && all.map(p => p.textContent))([...document.querySelectorAll('{selector}')])")
    page.execute_script(f"window.before = document.querySelector('{selector}')")
    ActionChains(page).send_keys(key).perform()
    wait_for(page, "!before.isConnected")
    return texts


def begin(page, address):
    page.get(address)
    press(page, ".instructions", " ")


def test_a_whole_run_with_a_break(lab):
    study, address, page = lab
    page.get(address)
    wait_for(page, "!document.querySelector('form').hidden")
    page.find_element("name", "participant").send_keys("2\n")
    press(page, ".instructions", " ")
    assert press(page, ".prompt", "r") == [PROMPT] * 2
    press(page, ".prompt", "1")
    saved = study / "trials/responses/participant-002.csv"
    WebDriverWait(page, 30, 0.05).until(lambda _: saved.exists())

    begin(page, f"{address}?participant=2")
    assert press(page, ".prompt", "95") == ["Thicker?"] * 2  # 9 is off the scale
    wait_for(page, "document.querySelectorAll('.scale button')[2]").click()
    wait_for(page, "document.querySelector('.prompt').textContent == 'Thicker?'")
    press(page, ".prompt", "2")
    wait_for(page, "document.querySelector('.end')")
    rows, planned = read_csv(saved), read_csv(study / "trials/participant-002.csv")
    assert [{name: row[name] for name in planned[0]} for row in rows] == planned
    assert [(row["response"], row["replays"], row["zoom"]) for row in rows] == list(zip("1532", "1000", "1111"))
    own = json.loads(page.execute_script("return jsPsych.data.get().json()"))
    assert [trial["response"] for trial in own if "left" in trial] == [5, 3, 2]
    assert not console_errors(page)
    page.get(f"{address}?participant=2")
    wait_for(page, "document.body.textContent.includes('finished already')")


def test_the_server_gives_out_only_the_experiment_and_takes_only_the_next_answer(lab):
    study, address, _ = lab

    def status(path, body=None, kind="application/json"):
        request = urllib.request.Request(address + path, body and json.dumps(body).encode(), {"content-type": kind})
        try:
            return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).status
        except urllib.error.HTTPError as error:
            return error.code

    first = {"index": 0, "answer": {"response": "=1+1", "time": "noon"}}
    assert status("trials/jspsych/responses/3", first, "text/plain") == 403
    assert [status("trials/jspsych/responses/3", first) for _ in range(2)] == [200, 200]
    assert [status("trials/jspsych/responses/3", {"index": i, "answer": {"time": "one"}}) for i in (0, 2)] == [409, 409]
    assert [row["response"] for row in read_csv(study / "trials/responses/participant-003.csv")] == ["'=1+1"]
    assert {status(path) for path in ["conditions.csv", "trials/responses/participant-003.csv", "../scene.json"]} == {404}


def test_colours_on_the_screen_match_the_pngs_and_a_plain_server_gives_a_download(lab, tmp_path):
    first_study, _, page = lab
    output = OUTPUT | {"stereo": "mono"}
    study, frames = (make_study(tmp_path / form, output=output | {"format": form}, room={}) for form in ("mp4", "png"))
    (study / MODULES).symlink_to(first_study / MODULES)
    (row,) = read_csv(study / "trials/participant-001.csv")
    with served(study) as address:
        page.get(f"{address}/trials/jspsych/index.html?participant=1")
        page.execute_script("""Element.prototype.requestFullscreen = undefined;
            window.play = HTMLMediaElement.prototype.play; window.held = 0;
            HTMLMediaElement.prototype.play = function () {
              this.requestVideoFrameCallback(function look(_, frame) {
                frame.mediaTime > 0 ? held++ : video.requestVideoFrameCallback(look); });
              const video = this; this.currentTime = 0.15; };""")
        press(page, ".instructions", " ")
        wait_for(page, "held == 2")
        boxes = page.execute_script("return [...document.querySelectorAll('video')].map(v => [v.offsetLeft, v.offsetTop])")
        screen = screenshot(page).astype(int)
        for side, (x, y) in zip(["left", "right"], sorted(boxes)):
            png = read_png_frames(frames / row[side].removesuffix(".mp4"))[1].astype(int)
            error = screen[y:y + 270, x:x + 480] - png
            # 4:2:0 moves colour across a sharp edge in any decoder, so single pixels stray further.
            tiles = error.reshape(9, 30, 16, 30, 3).mean(axis=(1, 3))
            assert np.abs(tiles).max() <= 3 and np.abs(error).mean() <= 3
        page.execute_script("document.querySelectorAll('video').forEach(video => play.call(video))")
        press(page, ".prompt", "4")
        download = first_study.parent / "participant-001.csv"
        WebDriverWait(page, 30, 0.05).until(lambda _: download.exists() and download.stat().st_size)
    (saved,) = read_csv(download)
    download.unlink()
    assert saved["response"] == "4" and saved["left"] == row["left"]


def test_the_paddle_goes_where_the_pointer_is_and_is_scored_against_the_landing_place(lab, tmp_path):
    first_study, _, page = lab
    paddle = {"shape": "box", "size": [0.04, 0.004, 0.04], "position": [0.14, -0.078, 0], "path": {}, "color": "#0000ff"}
    study = render_study(tmp_path, {"objects.ball.velocity": [[-0.4, 0, 0], [0.2, 0, 0]]}, OUTPUT, dynamics="none",
                         objects={"ball": {"drop": {"height": 0.131, "at": [0, 0]}, "color": "#00c000"}, "paddle": paddle}, landing={"paddle": "paddle"})
    planned = make_lists(study, 2)[0]
    fall = (2 * (0.131 + 0.08 - 0.015) / 9.81) ** 0.5
    assert sorted(float(row["landing_x"]) for row in planned) == pytest.approx([-0.4 * fall, 0.2 * fall], abs=1e-6)
    (study / MODULES).symlink_to(first_study / MODULES)

    def blue_middles(picture):
        """Of the paddle in each eye's half."""
        blue = picture[..., 2].astype(int) - picture[..., :2].max(axis=2) > 80
        half = blue.shape[1] // 2
        return np.array([np.argwhere(blue[:, start:start + half]).mean(axis=0)[::-1] + [start + 0.5, 0.5] for start in (0, half)])

    with served(study) as address:
        page.get(f"{address}/trials/jspsych/index.html?participant=1")
        page.execute_script("Element.prototype.requestFullscreen = undefined")
        press(page, ".instructions", " ")
        corner = wait_for(page, "(still => still && [still.offsetLeft, still.offsetTop])(document.querySelector('canvas'))")
        # It starts where the renderer drew it.
        parked = blue_middles(read_mp4_frames(study / planned[0]["stimulus"], OUTPUT["size"])[-1]) + corner
        assert blue_middles(screenshot(page)) == pytest.approx(parked, abs=1)
        # The middle of the pool is at the focus, and so in the middle of either eye's picture but for its depth.
        x, y = corner[0] + 120, corner[1] + 150
        pointer = ActionBuilder(page)
        pointer.pointer_action.move_to_location(x, y)
        pointer.perform()
        assert blue_middles(screenshot(page))[0, 0] == pytest.approx(x, abs=1)
        ActionChains(page).click().perform()
        wait_for(page, f"document.querySelector('canvas')?.dataset.clip == '{planned[1]['stimulus']}'")
        steps = round((0.14 - float(planned[1]["landing_x"])) / (0.36 / 200))
        ActionChains(page).send_keys(Keys.LEFT * steps, " ").perform()
        download = first_study.parent / "participant-001.csv"
        WebDriverWait(page, 30, 0.05).until(lambda _: download.exists() and download.stat().st_size)
    clicked, keyed = rows = read_csv(download)
    for row in rows:
        assert float(row["error"]) == pytest.approx(float(row["response"]) - float(row["landing_x"]), abs=1e-6)
    assert abs(float(clicked["response"])) < 0.008 and clicked["caught"] == "0"
    assert float(keyed["abs_error"]) <= 0.0009 and keyed["caught"] == "1"
    subprocess.run(["Rscript", study / "trials/analyze.R", download, "-o", tmp_path / "results"], check=True)
    download.unlink()
    means = [float(row["mean"]) for row in read_csv(tmp_path / "results/misses.csv")]
    assert sorted(means) == pytest.approx([float(keyed["abs_error"]), float(clicked["abs_error"])])
