"""The schema, the reference page and the examples in the docs agree with the program."""

import json
import re

import jsonschema
import pytest

from harness import ROOT, run, write_scene

RIGHT = [
    {},
    {"$schema": "s.json", "notes": ["a", "b"], "objects": {"notes": "c", "a": {"drop": {"at": [0, 0.1]}}}},
    {"texture": {"preset": "plain", "color": [0, 0.5, 1]}, "dynamics": {"steps_per_second": "auto"}},
    {"objects": {"a": {}}, "factors": {"objects.a.radius": [0.01, 0.02], "objects.a.drop": [None, {}]}},
    {"factors": {"notes": "d", "texture": {"a": {}, "b": {"texture": "fake_caustics"}}}},
    {"factors": {"lighting.preset": ["ambient", "local"], "objects.b": [None, {}]}},
]
WRONG = [
    {"durations": 1},
    {"duration": "1"},
    {"duration": 0},
    {"seed": 1.5},
    {"pool": {"size": [1]}},
    {"texture": "plian"},
    {"texture": {"color": "red"}},
    {"output": {"stereo": "both"}},
    {"objects": {"a": {"drop": {"at": "here"}}}},
    {"factors": {"gravty": [1, 2]}},
    {"factors": {"gravity": []}},
    {"factors": {"objects.a.radius": [0.01, -1]}},
    {"factors": {"g": {"a": {}, "b": {"gravty": 1}}}},
]


@pytest.fixture(scope="module")
def validator():
    schema = json.loads(run("schema").stdout)
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


def test_the_schema_accepts_what_is_shipped(validator):
    for path in (ROOT / "scenes").glob("*.json"):
        validator.validate(json.loads(path.read_text()))
    presets = [path for path in ROOT.glob("configs/*/*.json") if path.parent.name in validator.schema["properties"]]
    assert presets
    for path in presets:
        validator.validate({path.parent.name: json.loads(path.read_text())})
        validator.validate({path.parent.name: path.stem})


def test_the_schema_and_the_program_agree(validator, tmp_path):
    examples = re.findall(r"```json\n(.*?)```", (ROOT / "docs/scenes.md").read_text(), re.DOTALL)
    assert examples
    for scene in RIGHT + [json.loads(example) for example in examples]:
        validator.validate(scene)
        report = json.loads(run("check", write_scene(tmp_path, scene), "--json").stdout)
        validator.validate(report["conditions"][-1]["scene"])
    for scene in WRONG:
        assert not validator.is_valid(scene), scene
        run("check", write_scene(tmp_path, scene), status=2)


def test_the_reference_page_is_current():
    stale = (ROOT / "docs/reference.md").read_text() != run("help", "--markdown").stdout
    assert not stale, "run: build/wavetank help --markdown > docs/reference.md"


def test_the_gallery_lists_each_shipped_scene_once():
    listed = re.findall(r"^\| `(\w+)` \|", (ROOT / "docs/gallery.md").read_text(), re.MULTILINE)
    assert sorted(listed) == sorted(path.stem for path in (ROOT / "scenes").glob("*.json"))


def test_help_describes_every_setting(validator):
    text = run("help").stdout
    settings = {path: schema for path, schema in validator.schema["definitions"].items() if "default" in schema}
    assert "camera.fov" in settings
    for path, schema in settings.items():
        assert re.search(rf"^{re.escape(path)}\b", text, re.MULTILINE)
        assert schema["description"].split(" Unit: ")[0], f"{path} has no help"


@pytest.mark.parametrize("key", ["factors", "exclude", "viewports"])
def test_help_covers_the_keys_that_are_no_settings(key):
    assert f'"{key}": ' in run("help", key).stdout


@pytest.mark.parametrize("topic", ["camera", "Camera.FOV", "fov"])
def test_help_gives_unit_range_and_default(topic):
    text = run("help", topic).stdout
    assert re.search(r"camera.fov \(degrees\)\n.*\n.* from 1 to 150. Default: 48.9.", text)
    assert "duration" not in text


def test_help_on_a_solver_gives_its_preset_and_its_settings_alone():
    text = run("help", "Wave-Particles").stdout
    assert "Preset wave_particles: " in text and "dynamics.wave_particles.cull" in text
    assert "iwave" not in text
