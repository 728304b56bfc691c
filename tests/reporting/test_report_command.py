import json
import shlex
import shutil
from pathlib import Path

import pytest
from report_samples import bucket_sizes, by_name, complaint, page_data, praise

from hf_absa.cli import main

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def findings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    aspects = ["batteries", "screen charger", "Touch screen", "power button", "strap"]
    records = [praise(aspect, product="York", date="01/02/2024") for aspect in aspects]
    records.append(complaint("battery life", product="Leeds", date="01/09/2024"))
    (path := Path("findings.jsonl")).write_text("".join(f"{json.dumps(record)}\n" for record in records))
    return path


def test_the_commands_of_the_manual(capsys):
    shutil.copytree(ROOT / "examples", "examples")
    lines = (ROOT / "docs" / "report.md").read_text("utf-8").replace("\\\n", "").splitlines()
    plain, full = (shlex.split(line)[1:] for line in lines if line.startswith("hf-absa report"))
    assert main(plain) == 0
    assert capsys.readouterr().err.endswith("Wrote report.html (reviews: 6, findings: 6).\n")
    assert main(full) == 0
    data = page_data(Path("report.html"))
    assert by_name(data)["Battery"] == [3, 2, 1, 0]
    assert bucket_sizes(data["timeline"]) == {"Feb 2024": 5, "Sep 2024": 1}
    assert bucket_sizes(data["comparisons"][0]) == {"York": 5, "Leeds": 1}


def test_findings_in_a_csv_file():
    Path("findings.csv").write_text(
        "review_number,id,text,aspect,opinion,sentiment,score,aspect_start,aspect_end,opinion_start,opinion_end\n"
        "1,007,Soup never hot,Soup,hot,negative,0.9,0,4,11,14\n"
        "2,008,Hello,,,,,,,,\n"
    )
    assert main(["report", "findings.csv"]) == 0
    data = page_data(Path("report.html"))
    assert (data["reviews"], by_name(data, "voices")["soup"]["criticism"]["words"]) == (2, [["never hot", 1]])


@pytest.mark.parametrize(
    "table",
    [
        'category,terms\nPower,"battery, charger"\nScreen,\nKeys,power button\n',
        "\ufeffMy categories;\r\n\r\nCategory;Keyword\r\nPower;Batteries\r\n;chargers\r\nScreen;\r\nKeys;button\r\n",
        "term,category\nbattery,Power\ndisplay,Screen\ncharger,POWER\nbutton,Keys\n",
    ],
)
def test_category_files(table):
    Path("categories.csv").write_bytes(table.encode())
    assert main(["report", "findings.jsonl", "--categories", "categories.csv"]) == 0
    counts = {name: count[0] for name, count in by_name(page_data(Path("report.html"))).items()}
    assert counts == {"Power": 3, "Screen": 1, "Keys": 1, "(in no category)": 1}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("Power,battery\nScreen,display\n", "needs a header with the columns category and terms"),
        ("category,terms\n", "lists no categories"),
        ("category,terms\n,battery\nScreen,display\n", "Row 2 of categories.csv names no category"),
        ("category,terms\nPower,cable\nScreen,Cable\n", "'Cable' is in two categories, 'Power' and 'Screen'"),
    ],
)
def test_bad_category_files(table, message, capsys):
    Path("categories.csv").write_text(table)
    assert main(["report", "findings.jsonl", "--categories", "categories.csv"]) == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("findings.jsonl", "is an input"),
        ("link.html", "is an input"),
        ("reviews.csv", "ends in .html"),
        ("missing/report.html", "folder does not exist"),
    ],
)
def test_only_a_page_is_ever_written(findings, output, message, capsys):
    before = findings.read_bytes()
    Path("link.html").symlink_to(findings)
    assert main(["report", "findings.jsonl", "-o", output]) == 1
    assert message in capsys.readouterr().err
    assert findings.read_bytes() == before
