"""index.html, opened from the disk in Chromium."""

import json
import re
import time

import numpy as np
import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

from browser import chromium, console_errors, screenshot, wait_for
from harness import BARE_ROOM, read_png_frames, run, write_scene
from measuring import sidecar

HOSTILE = "</script><img src=x onerror=window.hacked=1><!-- \"'{{data}} é\u2028"
SCENE = {
    "notes": HOSTILE,
    "duration": 1,
    "dynamics": {"grid": [32, 32]},
    "objects": {"ball": {"radius": 0.04, "drop": {"height": 0.3, "first": 0, "at": [0, 0]}}},
    "output": {"size": [192, 96], "fps": 20},
    "factors": {
        HOSTILE: {"../x": {}, "<b>=1+1": {"texture": {"color": "#30a070"}}},
        "output.format": ["mp4", "png"],
    },
}


def data_of(folder):
    text = (folder / "index.html").read_text()
    return json.loads(re.search(r'id="data">([^<]*)</script>', text)[1])


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    root = tmp_path_factory.mktemp("report")
    run("render", write_scene(root, SCENE), "-o", root / "a #1 folder", "--jobs", 1)
    return root / "a #1 folder"


@pytest.fixture(scope="module")
def browser():
    with chromium() as page:
        yield page


@pytest.fixture
def page(browser, out):
    browser.get((out / "index.html").as_uri())
    yield browser
    assert not console_errors(browser)


def texts(page, selector):
    return page.execute_script("return [...document.querySelectorAll(arguments[0])].map(n => n.textContent)", selector)


def test_the_page_follows_the_folder_and_spares_anothers(tmp_path):
    scene = write_scene(tmp_path, {"duration": 0.02, "output": {"size": [32, 16], "stereo": "separate"},
                                   "dynamics": {"grid": [16, 16]}, "room": BARE_ROOM, "factors": {"camera.fov": [40, 50]}})

    def rendered(*options):
        run("render", scene, "-o", tmp_path / "out", "--jobs", 1, *options)
        return [clip["rendered"] for clip in data_of(tmp_path / "out")["clips"][::2]]

    assert rendered("--only", "camera.fov=50") == [False, True]
    assert rendered("--only", "camera.fov=40") == [True, True]
    assert data_of(tmp_path / "out")["factors"][0]["changes"] == ["camera.fov"]
    assert rendered("--only", "camera.fov=40", "--set", "pool.depth=0.1", "--force") == [True, False]
    (tmp_path / "out/index.html").write_text("mine")
    assert "did not make it" in run("render", scene, "-o", tmp_path / "out", "--force", status=2).stderr


@pytest.mark.full_size
def test_names_stay_text_and_the_figures_are_the_sidecars(page, out):
    assert texts(page, "#notes") == [HOSTILE] and texts(page, ".group h3") == [f"{HOSTILE} ../x", f"{HOSTILE} <b>=1+1"]
    assert not page.execute_script("return window.hacked")
    measures = [sidecar(out, clip["name"])["measures"]["liquid"] for clip in data_of(out)["clips"]]
    luminance = np.array([clip["mean_luminance"] for clip in measures])
    means = luminance.reshape(2, 2).mean(1)
    assert float(texts(page, "#effects td b")[0][:-1]) == pytest.approx(100 * np.ptp(means) / means.mean(), abs=0.5)
    assert len(texts(page, "#plots svg")) == 10 and len(texts(page, "#plots .dot")) == 40
    (methods,) = texts(page, "#methods p")
    for phrase in "4 clips", "20 frames at 20 frames a second", "192 × 96", "QP of 17", f"{luminance.min():.4f} to {luminance.max():.4f}":
        assert phrase in methods
    assert not re.search("undefined|NaN|null", page.find_element(By.TAG_NAME, "body").text)


@pytest.mark.full_size
def test_clips_show_posters_and_then_play_in_step(page, out):
    frames = read_png_frames(out / data_of(out)["clips"][1]["stimulus"])[:, :, :96].astype(int)

    def frames_shown():
        """For the first video and the PNG clip beside it, the rendered frame that the screen is most like."""
        for screen in page.find_elements(By.CLASS_NAME, "screen")[:2]:
            seen = screenshot(screen)
            rows, columns = (((np.arange(96) + 0.5) * side / 96).astype(int) for side in seen.shape[:2])
            yield int(((frames - seen[rows][:, columns]) ** 2).mean((1, 2, 3)).argmin())

    assert list(frames_shown()) == [10, 10]  # a quarter of a second after the impact
    for _ in range(3):
        page.find_element(By.ID, "forward").click()
    wait_for(page, "[...document.querySelectorAll('video')].every(v => !v.seeking && v.readyState > 1)")
    wait_for(page, "[...document.images].every(image => image.complete)")
    time.sleep(0.2)
    assert list(frames_shown()) == [3, 3] and "frame 3" in texts(page, "#clock")[0]

    # One video is made to lag, and the other must wait for it.
    Select(page.find_element(By.ID, "speed")).select_by_visible_text("0.5")
    page.find_element(By.ID, "play").click()
    wait_for(page, "document.querySelector('video').currentTime > 0.3")
    page.execute_script("document.querySelector('video').currentTime = 0")
    wait_for(page, "(([a, b]) => a.currentTime > 0.4 && Math.abs(a.currentTime - b.currentTime) < 0.05)(document.querySelectorAll('video'))")
    wait_for(page, "document.querySelector('video').currentTime > 0.7")
    wait_for(page, "[...document.querySelectorAll('video')].every(v => v.currentTime < 0.5)")  # they loop


@pytest.mark.full_size
def test_a_thousand_conditions_come_a_page_at_a_time(browser, tmp_path):
    steps = [round(0.1 * i, 1) for i in range(1, 11)]
    factors = {"lighting.ambient": steps, "texture.roughness": [step / 2 for step in steps], "camera.fov": list(range(40, 50))}
    scene = write_scene(tmp_path, {"duration": 0.02, "dynamics": {"grid": [16, 16]}, "output": {"size": [32, 16]}, "factors": factors})
    run("render", scene, "-o", tmp_path / "out", "--only", "lighting.ambient=1", "--only", "texture.roughness=0.05", "--only", "camera.fov=41")
    browser.get((tmp_path / "out/index.html").as_uri())
    assert "999 of 1,000 clips are not rendered" in texts(browser, "#warnings")[0]
    assert len(texts(browser, "figure")) == 10 and not texts(browser, "video")
    Select(browser.find_elements(By.CSS_SELECTOR, "#choices select")[1]).select_by_visible_text("1")
    assert len(texts(browser, "video")) == 1 and len(texts(browser, "#pages option")) == 10
    assert not console_errors(browser)
