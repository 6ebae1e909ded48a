"""`make install`, and the man page and completion that it installs."""

import json
import re
import subprocess

import pytest

from harness import BUILD, ROOT, WAVETANK, run

COMMANDS = "init check render verify trials simulate compare bench help schema".split()

# As bash does it, an equals sign is a word of its own.
COMPLETE = """
source /usr/share/bash-completion/bash_completion
source "$1"
COMP_LINE=$2 COMP_POINT=${#2} COMP_WORDS=("${@:3}") COMP_CWORD=$(($# - 3))
_wavetank
printf '%s\\n' "${COMPREPLY[@]}"
"""


def make(target, *variables):
    command = ["make", "-s", "-C", ROOT, f"BUILD={BUILD}", "--assume-old", WAVETANK, target, *variables]
    subprocess.run(command, check=True)


def files(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def test_install_and_uninstall_under_awkward_paths(tmp_path):
    variables = [f"DESTDIR={tmp_path}/Ann's \"stage\"", "PREFIX=/opt/a `b`; *"]
    prefix = tmp_path / "Ann's \"stage\"/opt/a `b`; *"
    make("install", *variables)
    assert len(files(tmp_path)) == len(files(prefix))
    listed = re.findall(r"^\| `((?:bin|share)/[^`]+)`", (ROOT / "docs/installing.md").read_text(), re.MULTILINE)
    assert len(listed) == 8 and all((prefix / path).exists() for path in listed)
    schema = subprocess.run([prefix / "bin/wavetank", "schema"], cwd=tmp_path, capture_output=True, check=True).stdout
    assert json.loads((prefix / "share/wavetank/wavetank.schema.json").read_text()) == json.loads(schema)

    (prefix / "share/wavetank/scenes/mine.json").write_text("{}")
    make("uninstall", *variables)
    assert files(prefix) == {"share/wavetank/scenes/mine.json"}
    assert not (prefix / "share/doc/wavetank").exists()


def test_the_man_page_reads_as_the_help_does():
    command = ["groff", "-man", "-ww", "-Tutf8", "-P-cbou", "-rLL=400n"]
    page = subprocess.run(command, input=run("help", "--man").stdout, capture_output=True, text=True, check=True)
    assert page.stderr == ""
    text = " ".join(page.stdout.split())
    for name in COMMANDS:
        told = run("help", name).stdout.removeprefix("Usage: ").replace("\nOptions:", "")
        assert " ".join(told.split()) in text


@pytest.fixture(scope="module")
def shell_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("completion")
    (folder / "script").write_text(run("help", "--completion").stdout)
    (folder / "my scene.json").touch()
    (folder / "my clips").mkdir()
    return folder


@pytest.mark.parametrize(
    "line, offers",
    [
        ("", [*COMMANDS, "--help", "--version"]),
        ("render --s", ["--set", "--shard"]),
        ("check --j", ["--json"]),
        ("render --gl ", ["egl", "osmesa"]),
        ("render --gl=e", ["egl"]),
        ("render --jobs ", []),
        ("render --force my", ["my clips", "my scene.json"]),
        ("render -o my", ["my clips"]),
        ("verify my", ["my clips"]),
        ("init thes", ["thesis"]),
        ("bench --profile que", ["quest2", "quest3"]),
        ("help liquid.vis", ["liquid.viscosity"]),
        ("check --set liquid.vis", ["liquid.viscosity="]),
        ("check --set liquid=ho", ["honey"]),
        ("check --set output.format=", ["mp4", "png"]),
        ("nothing ", []),
    ],
)
def test_completion(shell_folder, line, offers):
    line = f"wavetank {line}"
    words = re.findall(r"[^ =]+|=", line) + [""] * line.endswith(" ")
    command = ["bash", "-c", COMPLETE, "bash", "./script", line, *words]
    result = subprocess.run(command, cwd=shell_folder, capture_output=True, text=True, check=True)
    assert sorted(filter(None, result.stdout.splitlines())) == sorted(offers)
