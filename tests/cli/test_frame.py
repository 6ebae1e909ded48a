"""What all commands share, and init."""

import subprocess

import pytest

from harness import ROOT, WAVETANK, run

THESIS = ROOT / "scenes/thesis.json"


@pytest.mark.parametrize(
    "arguments, message",
    [
        ([], "Usage: wavetank COMMAND"),
        (["chekc"], 'did you mean "check"'),
        (["--json", "check"], "the command comes before --json"),
        (["check"], "usage: wavetank check SCENE"),
        (["check", THESIS, "more"], 'unexpected argument "more"'),
        (["check", "none.json"], "cannot read none.json"),
        (["check", THESIS, "--jsno"], "the nearest is --json"),
        (["check", THESIS, "-set", "seed=2"], "the nearest is --set"),
        (["compare", "a", "b", "--set", "seed=2"], "--set has no effect on compare"),
        (["check", THESIS, "--json=no"], "--json takes no value"),
        (["check", THESIS, "--set", "--json"], "--set needs a value"),
        (["check", THESIS, "--set", "\x1b[2J=1"], 'unknown key "?[2J"'),
        (["render", THESIS, "--jobs", "1.5"], "--jobs needs a whole number from 1"),
        (["render", THESIS, "--isa", "avx3"], 'did you mean "avx2"'),
        (["init", "thesis", "-o", "a", "-ob"], "--output is given twice"),
        (["init", "thesys"], 'did you mean "thesis"'),
        (["help", "viscocity"], 'did you mean "viscosity"'),
    ],
)
def test_a_mistake_is_trouble(arguments, message, tmp_path):
    result = run(*arguments, status=2, cwd=tmp_path)
    assert message in result.stderr
    assert result.stdout == "" and not list(tmp_path.iterdir())


def test_options_that_change_no_result_suit_every_command():
    result = run("check", THESIS, "--jobs", 2, "--gl", "egl", "--isa", "scalar")
    assert result.stdout == run("check", THESIS).stdout
    assert result.stderr.splitlines() == [f"--{name} has no effect on check" for name in ("jobs", "gl", "isa")]
    assert run("schema", "--quiet", "--jobs", 2).stderr == ""


def test_version_and_help():
    assert run("--version").stdout.startswith("wavetank ")
    text = run("check", "--help").stdout
    assert text == run("help", "check").stdout
    assert "--only FACTOR=LEVEL" in text and "--jobs" not in text


def test_a_failed_write_is_trouble():
    with open("/dev/full", "w") as full:
        result = subprocess.run([WAVETANK, "check", THESIS], stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 2 and "No space left" in result.stderr


def test_init_lists_copies_and_never_replaces(tmp_path):
    listed = dict(line.split(maxsplit=1) for line in run("init").stdout.splitlines())
    assert listed["display_check"] == "Checks a lab's own display and player."
    assert sorted(listed) == sorted(path.stem for path in THESIS.parent.glob("*.json"))
    run("init", "Thesis", cwd=tmp_path)
    assert (tmp_path / "thesis.json").read_bytes() == THESIS.read_bytes()
    (tmp_path / "thesis.json").write_text("mine")
    assert "exists already" in run("init", "thesis", cwd=tmp_path, status=2).stderr
    assert (tmp_path / "thesis.json").read_text() == "mine"
