"""scripts/analyze.R against published figures, SciPy and simulated participants."""

import csv
import io
import json
import math
import os
import subprocess
import zipfile
from xml.sax.saxutils import escape

import numpy as np
import pytest
from harness import ROOT
from scipy import stats
from studies import THESIS, make_lists, outline_study, read_csv, render_study

pytestmark = pytest.mark.full_size

SCRIPT = ROOT / "scripts/analyze.R"

# Agresti's (1992) typewriter ribbons, as in the R package ordBTL: from a strong preference for the first brand.
RIBBONS = {(2, 1): [4, 4, 0, 5, 5, 8, 4], (3, 1): [5, 12, 4, 6, 0, 2, 1], (4, 1): [0, 2, 2, 2, 5, 15, 4],
           (5, 1): [4, 4, 5, 4, 2, 8, 3], (3, 2): [6, 9, 3, 4, 1, 4, 3], (4, 2): [2, 4, 1, 6, 4, 8, 5],
           (5, 2): [5, 5, 6, 6, 1, 4, 3], (4, 3): [0, 1, 0, 3, 1, 13, 12], (5, 3): [1, 6, 3, 4, 3, 11, 2],
           (5, 4): [6, 12, 5, 3, 1, 3, 0]}

# R takes long to start, so one process answers every request: a line of JSON for a line of JSON.
SERVICE = """source(Sys.getenv("SCRIPT")); input <- file("stdin", "r")
commands <- list(
  tables = function(words) {
    notes$lines <- NULL; options <- read_arguments(words)
    c(analyse(read_study(options$paths, options), options), list(notes = as.list(notes$lines))) },
  answers = function(words) with(read_study(words, list()),
    list(paste(answers$participant, rownames(levels)[answers$left], rownames(levels)[answers$right], answers$response),
         levels)),
  effects = function(words) with(read_study(words, list()), stack_rows(lapply(split(answers, answers$question),
    function(answers) effects_table(fit_model(answers, nrow(levels), 5), level_steps(levels))))))
while (length(line <- readLines(input, 1))) {
  words <- jsonlite::fromJSON(line)
  reply <- tryCatch(commands[[words[1]]](words[-1]), condition = function(problem) conditionMessage(problem))
  cat(jsonlite::toJSON(reply, auto_unbox = TRUE, digits = NA, na = "null"), "\\n"); flush(stdout()) }
"""


@pytest.fixture(scope="module")
def r(tmp_path_factory):
    """r(command, *words) gives the result, or the text of an error or warning."""
    service = tmp_path_factory.mktemp("r") / "service.R"
    service.write_text(SERVICE)
    with subprocess.Popen(["Rscript", service], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
                          env=os.environ | {"SCRIPT": str(SCRIPT), "LC_ALL": "C.UTF-8"}) as process:
        def ask(*words):
            print(json.dumps(list(map(str, words))), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())
        yield ask


def as_csv(rows, **format):
    text = io.StringIO()
    writer = csv.DictWriter(text, dict.fromkeys(name for row in rows for name in row), **format)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def save(path, rows):
    path.write_text(as_csv(rows))
    return path


def simulate(lists, worths, random, spread=0.0):
    """`worths` gives log odds by (factor, level). The thresholds make all five points equally likely."""
    answers = []
    for rows in lists:
        own = {key: worth + spread * random.normal() for key, worth in worths.items()}
        for row in rows:
            signs = {"right": 1, "left": -1} if "left" in row else {"stimulus": 1}
            felt = sum(sign * worth for role, sign in signs.items() for (factor, level), worth in own.items()
                       if row[f"{role}_{factor}"] == level)
            answers.append(row | {"response": 1 + int(5 / (1 + math.exp(-felt - random.logistic())))})
    return answers


def main_effects(tables, question="realism"):
    return {row["factor"]: row for row in tables["effects"] if row["kind"] == "main" and row["question"] == question}


def test_the_ribbon_fit(r, tmp_path):
    rows = [{"left": left, "right": right, "response": i + 1, "count": count}
            for (left, right), counts in RIBBONS.items() for i, count in enumerate(counts)]
    tables = r("tables", save(tmp_path / "ribbons.csv", rows))
    scores = [row["score"] for row in tables["scores"]]
    assert scores == pytest.approx([0.116893, -0.196013, 0.887303, -1.047638, 0.239455], abs=1e-5)
    assert tables["fit"][0]["log_likelihood"] == pytest.approx(-521.10764, abs=1e-5)
    assert [row["count"] for row in tables["histograms"][:7]] == RIBBONS[2, 1][::-1]


@pytest.mark.parametrize("design", ["one_factor", "single"])
def test_planted_effects_are_recovered(r, tmp_path, design):
    lists = make_lists(outline_study(tmp_path), 96, "--design", design, "--repeats", 2)
    worths = {("dynamics", "wave_particles"): -1.3, ("texture", "fake_caustics"): 0.6}
    answers = simulate(lists, worths, np.random.default_rng(1))
    for row in answers[::17]:
        row["response"] = ""
    tables = r("tables", save(tmp_path / "answers.csv", answers))
    for factor, planted in {"dynamics": -1.3, "texture": 0.6, "lighting": 0}.items():
        effect = main_effects(tables)[factor]
        assert effect["se"] < 0.12 and abs(effect["estimate"] - planted) < 2.6 * effect["se"]
    assert all(row["p_holm"] > 0.05 for row in tables["effects"] if row["kind"] == "interaction")
    assert tables["fit"][0]["missing"] == len(answers[::17])


def test_intervals_cover_and_power_is_as_planned_when_people_differ(r, tmp_path):
    lists = make_lists(outline_study(tmp_path, {"a": ["p", "q"]}), 12, "--repeats", 8)
    random, studies = np.random.default_rng(2), 120

    def replicate(worth):
        rows = [row | {"question": i} for i in range(studies) for row in simulate(lists, {("a", "q"): worth}, random, 1.2)]
        return r("effects", save(tmp_path / "answers.csv", rows))

    null = replicate(0)
    assert 0.9 <= np.mean([row["lower"] < 0 < row["upper"] for row in null]) <= 0.99
    assert np.mean([abs(row["estimate"]) < 1.96 * row["independent_se"] for row in null]) < 0.8  # so it mattered
    (planned,) = r("tables", tmp_path / "trials", "--power", 12, "--effect", 1, "--spread", 1.2)["power"]
    assert planned["power"] == pytest.approx(np.mean([row["p"] < 0.05 for row in replicate(1)]), abs=0.1)
    pilot = simulate(make_lists(tmp_path, 200), {("a", "q"): 1}, random, 1.2)
    powers = [row["power"] for row in r("tables", save(tmp_path / "answers.csv", pilot), "--power=12,40")["power"]]
    assert powers[0] == pytest.approx(planned["power"], abs=0.15) and powers[1] > 0.95


@pytest.mark.filterwarnings("ignore:Sample size too small")
def test_fungs_design_cannot_estimate_lighting_from_its_first_questions(r, tmp_path):
    lists = make_lists(outline_study(tmp_path), 12, "--design", "fung")
    answers = simulate(lists, {("lighting", "local"): 2, ("dynamics", "iwave"): 1}, np.random.default_rng(3))
    tables = r("tables", save(tmp_path / "answers.csv", answers))
    for question, lost in [("impact", {"lighting"}), ("lighting", {"dynamics", "texture"})]:
        effects = main_effects(tables, question)
        assert {name for name in THESIS if effects[name]["estimate"] is None} == lost
        assert {name for name in THESIS if effects[name]["note"] == "not estimable"} == lost
    assert main_effects(tables, "lighting")["lighting"]["lower"] < 2 < main_effects(tables, "lighting")["lighting"]["upper"]

    tests = [row for row in tables["wilcoxon"] if row["question"] == "impact" and row["family"] == "overall"]
    for test, level in zip(tests, ["wave_particles", "fake_caustics"], strict=True):
        leanings = {}
        for row in answers:
            sign = (row[f"right_{test['factor']}"] == level) - (row[f"left_{test['factor']}"] == level)
            if sign and row["question"] == "impact":
                leanings.setdefault(row["participant"], []).append(sign * (row["response"] - 3))
        means = np.mean(list(leanings.values()), axis=1)
        assert test["p"] == pytest.approx(stats.wilcoxon(means, correction=True, method="approx").pvalue)
        assert test["median"] == np.median(means)
    assert min(test["p_holm"] for test in tests) == pytest.approx(2 * min(test["p"] for test in tests))


@pytest.mark.parametrize("scale, for_q, for_p", [(5, 5, 1), (5, 4, 2), (2, 2, 1), (5, 3, 3)])
def test_unanimous_answers(r, tmp_path, scale, for_q, for_p):
    lists = make_lists(outline_study(tmp_path, {"a": ["p", "q"]}), 12, "--scale", scale)
    rows = [row | {"response": for_q if row["right_a"] == "q" else for_p} for (row,) in lists]
    (effect,) = r("tables", save(tmp_path / "answers.csv", rows))["effects"]
    assert effect["note"] == "shrunk" and -10 < effect["lower"] < effect["upper"] < 20
    assert effect["lower"] > 0 if for_q > for_p else abs(effect["estimate"]) < 1e-6


def test_typed_labels_in_another_case_are_the_same(r, tmp_path):
    rows = [{"participant": person, "question": question, "left": "a", "right": "b", "response": response}
            for person, question, response in [("P1", "realism", 5), ("p1", "Realism.", 2), ("P2", "realism", 3)]]
    (fit,) = r("tables", save(tmp_path / "answers.csv", rows))["fit"]
    assert (fit["participants"], fit["answers"]) == (2, 3)


def test_a_forced_choice_gives_the_log_odds(r, tmp_path):
    rows = [{"left": "a", "right": "b", "scale": 2, "key_resp.keys": key} for key in ["left"] * 2 + ["right"] * 6]
    (effect,) = r("tables", save(tmp_path / "answers.csv", rows))["effects"]
    assert (effect["estimate"], effect["se"]) == pytest.approx((np.log(3), np.sqrt(1 / 2 + 1 / 6)))


def write_workbook(path, lines):
    def cell(value, place):
        if isinstance(value, int):
            return f'<c r="{place}"><v>{value}</v></c>'
        return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>' if value else ""

    rows = "".join(f'<row r="{y}">{"".join(cell(value, f"{chr(65 + x)}{y}") for x, value in enumerate(line))}</row>'
                   for y, line in enumerate(lines, 1))
    schemas = "http://schemas.openxmlformats.org"
    relation = f"{schemas}/officeDocument/2006/relationships"
    link = f'<Relationships xmlns="{schemas}/package/2006/relationships"><Relationship Id="a" Type="{relation}/%s" Target="%s"/></Relationships>'
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("_rels/.rels", link % ("officeDocument", "xl/workbook.xml"))
        book.writestr("xl/_rels/workbook.xml.rels", link % ("worksheet", "sheet.xml"))
        book.writestr("xl/workbook.xml", f'<workbook xmlns:r="{relation}"><sheets><sheet name="S" sheetId="1" r:id="a"/></sheets></workbook>')
        book.writestr("xl/sheet.xml", f"<worksheet><sheetData>{rows}</sheetData></worksheet>")


def test_responses_as_players_and_spreadsheets_save_them(r, tmp_path):
    lists = make_lists(outline_study(tmp_path / "study", {"a": ["0.5", "1.5", "10"]}), 2)
    rows = simulate(lists, {}, np.random.default_rng(4))
    rows[2]["response"] = ""
    expected = r("answers", save(tmp_path / "clean.csv", rows))
    assert len(expected[0]) == 6 and expected[1] == [["0.5"], ["1.5"], ["10"]]

    bare = [{name: value for name, value in row.items() if name != "response"} for row in rows]
    builder = [{"start.keys": "space"}] + [
        row | {"participant": f"00{row['participant']}", "key_resp.keys": answer["response"] or "None", "": ""}
        for row, answer in zip(bare, rows)]
    buttons = [{"trial_type": "html-keyboard-response", "stimulus": '<p>"Hello",\nleft</p>', "response": " "}] + [
        row | {"trial_type": "video-button-response", "response": row["response"] - 1 if row["response"] else None}
        for row in rows]
    files = {"builder.csv": ("\ufeff" + as_csv(builder)).encode(),
             "jspsych.csv": as_csv(buttons, quoting=csv.QUOTE_ALL).encode(),
             "jspsych.json": json.dumps(buttons).encode(),
             "german.csv": ("sep=;\r\nStudy 1;;\r\n\r\n" + as_csv(rows, delimiter=";") + ";;;;\r\n").encode(),
             "unicode.txt": as_csv(rows, delimiter="\t").encode("utf-16"),
             "joined.csv": (as_csv(rows[:3]) + as_csv(rows[2:])).encode()}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    write_workbook(tmp_path / "book.xlsx", [["Study 1"], [], [name.title() for name in rows[0]], *(row.values() for row in rows)])
    for name in [*files, "book.xlsx"]:
        assert r("answers", tmp_path / name) == expected, name


@pytest.mark.parametrize("change, message", [
    ({"response": "6"}, 'row 3: the answer "6"'), ({"response": "2.5"}, 'the answer "2.5"'),
    ({"response": "0"}, 'the answer "0"'), ({"right": ""}, "only one of left and right"),
    ({"trial_number": 1, "response": 2}, "twice, differently"), ({"scale": 7}, "different scales"),
    ({"left_a": "z"}, 'row 3: the clip p has the a "z", but "p" in '),
    ({"left": "p."}, "same levels as another")])
def test_doubtful_responses_are_refused(r, tmp_path, change, message):
    row = {"participant": 1, "trial_number": 1, "scale": 5, "left": "p", "right": "q", "left_a": "p", "right_a": "q", "response": 1}
    assert message in r("tables", save(tmp_path / "answers.csv", [row, row | {"trial_number": 2} | change]))


def test_a_slip_makes_no_silent_extra_participant(r, tmp_path):
    rows = [{"participant": who, "question": "realism", "scale": 5, "left": "p", "right": "q", "response": answer}
            for who in (1, 2) for answer in range(1, 6)]
    for cell in "", "#N/A", "#REF!":
        assert "row 12 names no participant" in r("tables", save(tmp_path / "a.csv", [*rows, rows[0] | {"participant": cell}]))
    tables = r("tables", save(tmp_path / "a.csv", [rows[0] | {"participant": "p1", "question": "Realism."}, *rows]))
    assert any("mistyped label: participant p1" in note for note in tables["notes"])
    assert [row["question"] for row in tables["fit"]] == ["realism"]


def test_the_command_unblinds_and_keeps_names_as_text(tmp_path):
    names = ["=1+1", "../é\"'\x1b[2J", "Thin", "thin"]
    factor = "`x` ~ system('y')"
    study = render_study(tmp_path, {factor: {name: {"liquid": {"density": 900 + i}} for i, name in enumerate(names)}},
                         blinding={"secret": "a long phrase"})
    (study / "trials/responses").mkdir(parents=True)
    for i, rows in enumerate(make_lists(study, 4)):
        save(study / f"trials/responses/{i}.csv", simulate([rows], {}, np.random.default_rng(i)))
    result = subprocess.run(["Rscript", "analyze.R", "responses", "-o", "100%d"], cwd=study / "trials", check=True,
                            capture_output=True, encoding="utf-8", env=os.environ | {"LC_ALL": "C"})
    assert "\x1b" not in result.stdout and "../é" in result.stdout
    results = study / "trials/100%d"
    assert [row["levels"] for row in read_csv(results / "scores.csv")] == ["'=1+1", *names[1:]]
    assert {row["factor"] for row in read_csv(results / "effects.csv")} == {factor}
    assert (results / "histograms.pdf").read_bytes().startswith(b"%PDF")
