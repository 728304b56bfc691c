import csv
import json
import os
import pty
import resource
import signal
import subprocess
import sys
import tracemalloc
from contextlib import suppress
from pathlib import Path

import openpyxl
import pyarrow.parquet as pq
import pytest
import word_list_model
from filelock import FileLock
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from ranks import launch_ranks
from word_list_model import WordListModel, find

from hf_absa.cli import main
from hf_absa.data.output import excel_file, read_findings
from hf_absa.errors import InputError

EXAMPLE = Path(__file__).parents[2] / "examples" / "reviews.csv"
SCRIPT = [sys.executable, word_list_model.__file__, "predict"]
FORMATS = ["jsonl", "json", "csv", "xlsx", "parquet"]


@pytest.fixture(autouse=True)
def model(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("hf_absa.cli.predict.load_pipeline", (stand_in := WordListModel()).load_pipeline)
    return stand_in


def predict(*arguments):
    return main(["predict", *map(str, arguments)])


def save(rows):
    Path("in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return "in.jsonl"


def many(count=40):
    return save({"text": f"Soup{n} was great, tea was cold." if n % 3 else "Hello", "n": n} for n in range(count))


def interrupt(model, after, *arguments):
    def press_ctrl_c():
        raise KeyboardInterrupt

    model.seen, model.limit, model.interrupt = [], after, press_ctrl_c
    assert predict(*arguments) == 130
    model.seen, model.limit = [], None


def test_a_pipe_gets_json_lines_and_progress_goes_elsewhere(capsys):
    assert predict(EXAMPLE) == 0
    output, errors = capsys.readouterr()
    records = [json.loads(line) for line in output.splitlines()]
    assert [record["id"] for record in records] == [f"{n:03}" for n in range(1, 25)]
    assert records[0]["meta"] == {"date": "2025-01-11", "product": "Trattoria Verde", "stars": "5"}
    assert all(record["findings"] == find(record["text"]) for record in records)
    assert "the column 'review'" in errors
    assert "24/24" in errors


def test_options_reach_the_model(model):
    flags = "--model m --device cpu --runtime torch --threshold 0.4 --batch-size 2 -o out.csv --aspects".split()
    assert predict(save([{"text": "tea was cold, soup was fine"}]), *flags, "tea, wifi") == 0
    assert model.loads == [{"model": "m", "device": "cpu", "runtime": "torch", "threshold": 0.4}]
    assert next(read_findings("out.csv"))["findings"] == find("tea was cold, soup was fine", ["tea", "wifi"])


def test_quiet_still_names_skipped_and_empty_rows(capsys):
    Path("in.csv").write_text("id,text\n1,\n\n2,ok\n")
    assert predict("in.csv", "-q", "-o", "out.jsonl") == 0
    assert capsys.readouterr().err == "Skipped 1 blank row.\nThere is no text in row 2: kept, without findings.\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("missing.csv", "missing.csv: No such file"),
        ("missing.xlsx", "missing.xlsx: No such file"),
        ("missing.parquet", "missing.parquet: No such file"),
        (".", "Is a directory"),
        ("in.jsonl --text-column body", "no column 'body'"),
        ("in.jsonl", "Row 501 of in.jsonl has 42"),
        ("in.jsonl -o nowhere/out.csv", "folder does not exist"),
        ("in.jsonl -o out.pdf", "--format"),
        ("in.jsonl -o ./in.jsonl", "overwrite the input"),
        ("in.jsonl -o link.jsonl", "overwrite the input"),
    ],
)
def test_a_fault_is_one_sentence_before_the_model_loads(model, capsys, arguments, cause):
    before = Path(save([{"text": "ok"}] * 500 + [{"text": 42}])).read_bytes()
    Path("link.jsonl").hardlink_to("in.jsonl")
    assert predict(*arguments.split()) == 1
    output, errors = capsys.readouterr()
    assert cause in errors
    assert (output, errors.count("\n"), model.loads) == ("", 1, [])
    assert Path("in.jsonl").read_bytes() == before


def test_one_row_for_each_finding_and_one_for_none():
    source = save([{"id": "a", "text": "tea was cold, great", "score": -5}, {"id": "a", "text": "Hi", "score": 2}])
    assert predict(source, "-o", "out.csv") == 0
    assert Path("out.csv").read_text(encoding="utf-8").splitlines() == [
        "\ufeffreview_number,id,text,aspect,opinion,sentiment,score,"
        "aspect_start,aspect_end,opinion_start,opinion_end,meta.score",
        '1,a,"tea was cold, great",tea,cold,negative,0.875,0,3,8,12,-5',
        '1,a,"tea was cold, great",,great,positive,0.875,,,14,19,-5',
        "2,a,Hi,,,,,,,,,2",
    ]


def test_parquet_keeps_the_types_of_columns():
    rows = [{"text": "a", "i": 1, "f": 1, "b": True, "m": 1, "l": [1]}, {"text": "\ud83d", "f": 0.5, "m": "x"}]
    assert predict(save(rows), "-o", "out.parquet") == 0
    assert pq.read_table("out.parquet", columns=["text", *"ifbml"]).to_pydict() == {
        **{"text": ["a", "\ufffd"], "i": [1, None], "f": [1.0, 0.5]},
        **{"b": [True, None], "m": ["1", "x"], "l": ["[1]", None]},
    }


def test_formulas_stay_text():
    formulas = ["=1+1", "+1", "-A1", "@SUM(1)", "\t=1", " =1"]
    source = save({"id": text, "text": text, "=note": text} for text in formulas)
    assert predict(source, "-o", "out.csv") == predict(source, "-o", "out.xlsx") == 0
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [(row["id"], row["text"], row["'=note"]) for row in csv.DictReader(file)]
    assert rows == [(f"'{text}",) * 3 for text in formulas]
    sheet = openpyxl.load_workbook("out.xlsx").active
    assert [(cell.value, cell.data_type) for cell in sheet["L"]] == [(text, "s") for text in ["=note", *formulas]]


PIECES = ["tea was cold", " great", *"'=-5,;\"\r\n\t\0\x1b\x85\u2028\uffff<&😍 ", "_x0041_", "_x0041", "#N/A"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)


@pytest.mark.parametrize("format", FORMATS)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=30)
@given(pairs=st.lists(st.tuples(TEXTS, TEXTS), max_size=4), name=st.sampled_from(["n", "Score", "meta.n", "=n", "id"]))
def test_every_format_reads_back_the_same(format, pairs, name):
    records = [{"id": "007", "text": text, "findings": find(text), "meta": {name: note}} for text, note in pairs]
    assert predict(save(records), "-q", "-o", f"out.{format}") == 0
    assert list(read_findings(f"out.{format}")) == records


def test_label_studio_tasks_read_back_without_scores():
    assert predict(save([{"text": "tea was cold", "n": 1}]), "--format", "label-studio", "-o", "out.json") == 0
    assert json.loads(Path("out.json").read_text())[0]["data"] == {"n": 1, "id": "1", "text": "tea was cold"}
    (record,) = read_findings("out.json")
    assert [{**finding, "score": 0.875} for finding in record["findings"]] == find("tea was cold")


def test_excel_limits_lose_nothing(monkeypatch):
    monkeypatch.setattr(excel_file, "MOST_ROWS", 4)
    reviews = ["great " * 2, "😍" * 20_000 + " tea was cold, soup was fine", "x" * 70_000 + " great, fine", "Hi"]
    assert predict(save({"text": text} for text in reviews), "-o", "out.xlsx") == 0
    book = openpyxl.load_workbook("out.xlsx")
    assert [(sheet.title, sheet.max_row) for sheet in book] == [("findings", 4), ("findings 2", 4), ("findings 3", 2)]
    cells = [str(cell) for sheet in book for row in sheet.values for cell in row]
    assert max(len(cell.encode("utf-16-le")) // 2 for cell in cells) <= 32_767
    expected = [{"id": str(n), "text": text, "findings": find(text)} for n, text in enumerate(reviews, 1)]
    assert list(read_findings("out.xlsx")) == expected


def test_a_huge_review_is_not_repeated_for_each_finding():
    text = "tea was cold. " * 5000
    assert predict(save([{"text": text}]), "-o", "out.csv") == 0
    assert Path("out.csv").stat().st_size < 10 * len(text)
    assert list(read_findings("out.csv")) == [{"id": "1", "text": text, "findings": find(text)}]


def test_what_is_not_findings_is_refused():
    with pytest.raises(InputError, match="not the output of"):
        list(read_findings(EXAMPLE))
    with pytest.raises(InputError, match=r"Row 1 .* no text with findings"):
        list(read_findings(many()))
    assert predict(many(), "-o", "out.csv") == 0
    lines = Path("out.csv").read_bytes().splitlines(keepends=True)
    Path("out.csv").write_bytes(b"".join([*lines[:2], *lines[3:], lines[2]]))
    with pytest.raises(InputError, match="sort by review_number"):
        list(read_findings("out.csv"))


@pytest.mark.parametrize("format", FORMATS)
def test_an_interrupted_run_resumes_to_the_same_bytes(model, format):
    assert predict(many(), "-o", f"whole.{format}") == 0
    interrupt(model, 25, "in.jsonl", "-o", f"out.{format}")
    assert not Path(f"out.{format}").exists()
    (journal,) = Path(f"out.{format}.partial").glob("*.unfinished")
    journal.write_bytes(journal.read_bytes()[:-1])
    assert predict("in.jsonl", "-o", f"out.{format}") == 0
    assert len(model.seen) == 16
    assert Path(f"out.{format}").read_bytes() == Path(f"whole.{format}").read_bytes()
    assert sorted(path.stem for path in Path().iterdir()) == ["in", "out", "whole"]


def test_only_work_that_still_holds_is_resumed(model):
    arguments = many(), "-o", "out.jsonl"
    interrupt(model, 25, *arguments)
    interrupt(model, 20, *arguments, "--aspects", "tea")  # Would finish if it took over the first 25.
    model.fingerprint = "other weights"
    interrupt(model, 20, *arguments)
    model.fingerprint = "words"
    Path("in.jsonl").write_text(Path("in.jsonl").read_text().replace("Soup10 was great", "Soup10 was fine"))
    assert predict(*arguments) == 0
    assert len(model.seen) == 30
    assert [one["findings"] == find(one["text"]) for one in read_findings("out.jsonl")] == [True] * 40


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("step", ["predicting", "converting"])
def test_a_full_disk_keeps_the_old_output_and_the_work(model, capsys, format, step):
    output = Path(f"out.{format}")
    assert predict(many(), "-o", f"whole.{format}") == 0
    output.write_text("earlier")
    if step == "converting" and format != "jsonl":
        interrupt(model, 39, "in.jsonl", "-o", output)
        many(39)
        assert predict("in.jsonl", "-o", f"whole.{format}") == 0
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))
    try:
        status = predict("in.jsonl", "-o", output)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (status, output.read_text()) == (1, "earlier")
    assert "the same command will resume it" in capsys.readouterr().err
    model.seen = []
    assert predict("in.jsonl", "-o", output) == 0
    assert len(model.seen) < 39
    assert output.read_bytes() == Path(f"whole.{format}").read_bytes()


def test_two_runs_cannot_write_one_file(capsys):
    Path("out.csv.partial").mkdir()
    with FileLock("out.csv.partial/lock"):
        assert predict(many(), "-o", "out.csv") == 1
    assert "Another run is writing out.csv" in capsys.readouterr().err


def test_memory_does_not_grow_with_the_input(model):
    class Forgetful(list):
        def append(self, text):
            pass

    model.seen = Forgetful()
    source = save({"text": f"{n} " + "." * 2000} for n in range(3000))
    predict(EXAMPLE, "-o", "out.csv")  # Imports are not what is measured.
    tracemalloc.start()
    assert predict(source, "-q", "-o", "out.csv") == 0
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < Path(source).stat().st_size / 3


def test_a_killed_run_from_standard_input_resumes(model, monkeypatch):
    piped = Path(many()).read_bytes()
    killed = subprocess.run([*SCRIPT, "-o", "out.xlsx"], input=piped, env=os.environ | {"KILL_AFTER": "25"})
    assert killed.returncode == -signal.SIGKILL
    assert not Path("out.xlsx").exists()
    with Path("in.jsonl").open() as file:
        monkeypatch.setattr(sys, "stdin", file)
        assert predict("-", "-o", "in.jsonl") == 1
        assert predict("-", "-o", "out.xlsx") == 0
    assert len(model.seen) == 15
    assert predict("in.jsonl", "-o", "whole.xlsx") == 0
    assert Path("out.xlsx").read_bytes() == Path("whole.xlsx").read_bytes()


def test_two_ranks_divide_what_is_left_and_write_the_same_bytes(model):
    assert predict(many(300), "-o", "whole.csv") == 0
    interrupt(model, 11, "in.jsonl", "-o", "out.csv")
    errors = launch_ranks([*SCRIPT[1:], "in.jsonl", "-o", "out.csv"]).stderr
    assert "rank 0 predicted 145" in errors
    assert "rank 1 predicted 144" in errors
    assert Path("out.csv").read_bytes() == Path("whole.csv").read_bytes()


@pytest.mark.parametrize(
    ("environment", "expected"),
    [
        ({}, "\x1b[1;4;31mtea\x1b[0m was \x1b[31mcold\x1b[0m \\x1b]0;x\\x07\\x9b2J\\u202e\\ud83d\r\n"),
        (
            {"NO_COLOR": "1"},
            "[\\x1b[2J] tea was cold \\x1b]0;x\\x07\\x9b2J\\u202e\\ud83d\r\n    negative  tea: cold  0.88",
        ),
    ],
)
def test_a_terminal_gets_highlights_and_none_of_the_reviews_control_codes(monkeypatch, environment, expected):
    source = save([{"id": "\x1b[2J", "text": "tea was cold \x1b]0;x\x07\x9b2J\u202e\ud83d"}])
    screen, terminal = pty.openpty()
    with monkeypatch.context() as patch, os.fdopen(terminal, "w") as output:
        for name, value in {"TERM": "xterm", "NO_COLOR": "", **environment}.items():
            patch.setenv(name, value)
        patch.setattr(sys, "stdout", output)
        assert predict(source) == 0
        assert predict(source, "--format", "csv") == 1
    shown = b""
    with suppress(OSError), os.fdopen(screen, "rb", buffering=0) as file:
        while more := file.read(4096):
            shown += more
    assert expected in shown.decode()
    assert b"\x1b[2J" not in shown
