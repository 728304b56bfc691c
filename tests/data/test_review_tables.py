import csv
import datetime
import io
import json
import sys
import zipfile
from decimal import Decimal

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hf_absa.data.tables import read_reviews, read_table
from hf_absa.data.tables.json_values import read_json
from hf_absa.errors import InputError

EXPECTED = [
    {"id": "007", "text": "The café was great, really", "findings": [], "meta": {"stars": "5"}},
    {"id": "8", "text": "NA", "findings": [], "meta": {"stars": "1"}},
]
CLEAN = 'id,stars,review\n007,5,"The café was great, really"\n8,1,NA\n'
ROWS = [{"id": "007", "stars": "5", "review": "The café was great, really"}, {"id": "8", "stars": "1", "review": "NA"}]
JSON_LINES = "".join(json.dumps(row) + "\n" for row in ROWS)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")

    def save(name, content):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder / name

    return save


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def texts(path, *arguments, **options):
    return [record["text"] for record in read_reviews(path, *arguments, **options)]


SAME_TABLE = {
    "clean.csv": CLEAN,
    "mark.CSV": "\ufeff" + CLEAN,
    "windows.csv": CLEAN.replace("\n", "\r\n"),
    "old-mac.csv": CLEAN.replace("\n", "\r"),
    "semicolons.csv": "id;stars;review\n007;5;The café was great, really\n8;1;NA",
    "stated.csv": "sep=|\nid|stars|review\n007|5|The café was great, really\n8|1|NA\n",
    "tabs.tsv": "id\tstars\treview\n007\t5\tThe café was great, really\n8\t1\tNA\n",
    "tabs.txt": "id\tstars\treview\n007\t5\tThe café was great, really\n8\t1\tNA\n",
    "spaced.csv": 'id, stars, review\n007, 5, "The café was great, really"\n8, 1, NA\n',
    "title.csv": "Reviews,,\n,,\n" + CLEAN,
    "details.csv": "Comment,made by the shop\nExported,2025-01-01\n" + CLEAN,
    "blank-rows.csv": "\n" + CLEAN.replace("\n8", "\n\n,,\n  \n8") + ",,\n\n",
    "trailing-separator.csv": CLEAN.replace("\n", ",\n"),
    "capitals.csv": CLEAN.replace("id,stars,review", "ID ,stars,Review Text"),
    "no-extension": CLEAN,
    "lines.jsonl": JSON_LINES,
    "lines.json": "\ufeff" + JSON_LINES.replace("\n", "\r\n\r\n"),
    "lines.txt": JSON_LINES,
    "spelling.jsonl": JSON_LINES.replace('"review": "NA"', '"Review": "NA"'),
    "array.json": json.dumps(ROWS, indent=2),
    "wrapped.json": json.dumps({"count": 2, "reviews": ROWS}),
    "columns.json": json.dumps({key: {str(n): row[key] for n, row in enumerate(ROWS)} for key in ROWS[0]}),
    "lists.json": json.dumps({key: [row[key] for row in ROWS] for key in ROWS[0]}),
    "records.jsonl": "".join(json.dumps({**one, "findings": [1], "annotated": []}) + "\n" for one in EXPECTED),
    "cover.xlsx": workbook(
        cover=[["Made by the shop"], ["in May"]], data=[["May"], [], list(ROWS[0]), *(list(r.values()) for r in ROWS)]
    ),
}


@pytest.mark.parametrize("name", SAME_TABLE)
def test_one_table_however_it_was_saved(saved, name):
    assert list(read_reviews(saved(name, SAME_TABLE[name]))) == EXPECTED


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_needs_the_flag(saved, encoding):
    path = saved("encoded.csv", CLEAN.encode(encoding))
    with pytest.raises(InputError, match="--encoding"):
        texts(path)
    assert list(read_reviews(path, encoding=encoding)) == EXPECTED


def test_rows_have_the_numbers_that_a_spreadsheet_shows_and_skips_are_noted(saved):
    table = read_table(saved("t.csv", 'Survey\n\n,term,term\n0,"a\nb",c\n\n1,d\n'))
    assert table.columns == ["column 1", "term", "term (2)"]
    assert list(table.rows) == [
        (4, {"column 1": "0", "term": "a\nb", "term (2)": "c"}),
        (6, {"column 1": "1", "term": "d", "term (2)": ""}),
    ]
    assert table.notes == ["Took row 3 as the header, and skipped the rows above it.", "Skipped 1 blank row."]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt", 'Good, hot soup\n\n"Fresh" fish\x0c\n\n', ["Good, hot soup", "", '"Fresh" fish\x0c']),
        ("a.csv", "review\nGood, hot soup\n\nSlow; rude, loud\n", ["Good, hot soup", "", "Slow; rude, loud"]),
        ("a.csv", "id,review\n1,\n2, \n", ["", " "]),
        ("a.csv", "id,review\n", []),
        ("a.tsv", 'id\ttext\n1\t"Fresh" fish\n2\t"Oh no\n3\tok\n', ['"Fresh" fish', '"Oh no', "ok"]),
        (
            "a.csv",
            "nr,art,inhalt\n1,review,Die Suppe war leider kalt\n2,review,Gut\n",
            ["Die Suppe war leider kalt", "Gut"],
        ),
        ("a.csv", "review,details\n5,The soup was hot\n", ["The soup was hot"]),
        ("a.csv", "comment,Text\nWe called them back,The soup was hot\n", ["The soup was hot"]),
        ("a.csv", "n,What did you like?\n1,The very hot soup\n", ["The very hot soup"]),
        ("a.csv", "编号,评论\n1,这家餐厅的汤很好喝\n", ["这家餐厅的汤很好喝"]),
        ("a.json", '["Good soup", null]', ["Good soup", ""]),
        ("a.jsonl", '{"text": NaN}\n{"id": 2}\n{"text": "cut \\ud83d"}', ["", "", "cut \ud83d"]),
        ("a.jsonl", '{"review": "ok", "replies": [{"text": "Thanks"}]}', ["ok"]),
        ("a.jsonl", "", []),
    ],
)
def test_no_text_is_lost_or_changed(saved, name, content, expected):
    assert texts(saved(name, content)) == expected


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", "pros,cons,n\nThe hot soup,A very long wait,1\n", {}, "one of 'pros', 'cons' with --text-column"),
        ("a.csv", "text,review\nThe hot soup,A very long wait\n", {}, "one of 'text', 'review' with"),
        ("a.csv", CLEAN, {"text_column": "body"}, "no column 'body'; its columns are 'id', 'stars', 'review'"),
        ("a.csv", "1,The soup was hot.\n2,The tea was cold.\n", {}, "--no-header"),
        ("a.csv", "id,review\n1,ok\n2,Hot, good soup\n", {}, "Row 3 .* has 3 cells but the header has 2"),
        ("a.csv", "nr,inhalt\n1,Gute heiße Suppe, wirklich\n", {}, "Row 2 .* has 3 cells"),
        ("a.csv", 'id,review\n1,ok\n2,"Hot soup\n3,ok\n', {}, "Row 3 .* quotation mark"),
        ("a.csv", " \n", {}, "is empty"),
        ("a.csv", CLEAN, {"encoding": "latin-99"}, "latin-99 is not a known"),
        ("a.txt", bytes(range(256)), {}, "not UTF-8 text"),
        ("a.jsonl", '{"text": "ok"}\n{"text": 42}\n', {}, "Row 2 .* has 42 in the column 'text', which is not text"),
        ("a.jsonl", '{"text": "ok"}\n\n{"text": "cut\n{"text": "ok"}\n', {}, "not valid JSON at line 3"),
        ("a.json", '[{"text": "ok"},\n{"text": "ok"}', {}, "not valid JSON at line 2"),
        ("a.json", "[1, 2]", {}, "Row 1 .* not an object or a text"),
        ("a.xlsx", CLEAN, {}, "not an .xlsx workbook"),
        ("a.xlsx", workbook(May=[["text"]]), {"sheet": "June"}, "no sheet 'June' with data; it has 'May'"),
        ("a.parquet", CLEAN, {}, "not a Parquet file"),
        ("a.xls", CLEAN, {}, "save it as .xlsx"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_refusal_names_the_cause(saved, name, content, options, message):
    with pytest.raises(InputError, match=message):
        texts(saved(name, content), **options)


def test_a_table_without_a_header(saved):
    records = read_reviews(saved("a.csv", "5,The soup was hot.\n2,The tea was cold.\n"), header=False)
    assert next(records) == {"id": "1", "text": "The soup was hot.", "findings": [], "meta": {"column 1": "5"}}


@pytest.mark.parametrize(("name", "layout"), [("a.csv", "id,text\n1,%s\n2,b\n"), ("a.json", '["%s", "b"]')])
def test_a_cell_of_five_megabytes(saved, name, layout):
    assert texts(saved(name, layout % ("x" * 5_000_000))) == ["x" * 5_000_000, "b"]


def test_excel_cells_arrive_as_the_sheet_shows_them(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["id", "review", "date", "stars"])
    book.active.append([7, "Hot_x000D_\nsoup", datetime.datetime(2025, 1, 31), 4.5])
    book.active.append([8, 10, datetime.datetime(2025, 2, 1, 9, 30), None, "stray"])
    book.active["A2"].number_format = "000"
    book.save(tmp_path / "a.xlsx")
    assert [(one["id"], one["text"], list(one["meta"].values())) for one in read_reviews(tmp_path / "a.xlsx")] == [
        ("007", "Hot\r\nsoup", ["2025-01-31", 4.5, None]),
        ("8", "10", ["2025-02-01T09:30:00", None, "stray"]),
    ]


def test_a_workbook_that_understates_its_size_loses_no_row(tmp_path):
    original = zipfile.ZipFile(io.BytesIO(workbook(data=[["text"], ["a"], ["b"]])))
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w") as changed:
        for name in original.namelist():
            changed.writestr(name, original.read(name).replace(b'ref="A1:A3"', b'ref="A1:A1"'))
    assert texts(tmp_path / "a.xlsx") == ["a", "b"]


def test_other_sheets_are_named_and_can_be_chosen(saved):
    path = saved("a.xlsx", workbook(May=[["text"], ["a"]], June=[["text"], ["b"]]))
    assert read_table(path).notes == ["Read the sheet 'May'; --sheet chooses another: 'June'."]
    assert texts(path, sheet="june") == ["b"]


def test_a_missing_extra_is_named(saved, monkeypatch):
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    with pytest.raises(InputError, match="run `pip install openpyxl`"):
        read_table(saved("a.xlsx", b""))


def test_parquet_values_become_json_values(tmp_path):
    row = {"text": "ok", "day": datetime.date(2025, 1, 31), "price": Decimal("1.50"), "x": float("nan"), "tags": [1]}
    pq.write_table(pa.Table.from_pylist([row]), tmp_path / "a.parquet")
    meta = {"day": "2025-01-31", "price": "1.50", "x": None, "tags": [1]}
    assert list(read_reviews(tmp_path / "a.parquet")) == [{"id": "1", "text": "ok", "findings": [], "meta": meta}]


CELLS = st.text(st.sampled_from(',;\t|"\r\n \\=aé0😍')) | st.sampled_from(["text", "review", "id", "NA"])


@given(st.lists(st.tuples(CELLS, CELLS), max_size=6), st.sampled_from(",;\t|"), st.booleans())
def test_whatever_a_csv_writer_wrote_is_read_back(saved, rows, separator, quote_all):
    file = io.StringIO()
    writer = csv.writer(file, delimiter=separator, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL)
    writer.writerows([("id", "review", "note"), *((n, *row) for n, row in enumerate(rows))])
    records = read_reviews(saved("any.csv", file.getvalue()), "review")
    assert [(one["text"], one["meta"]["note"]) for one in records] == rows


@given(st.lists(st.fixed_dictionaries({"text": st.text(), "n": st.floats(-9, 9) | st.none()})), st.integers(1, 9))
def test_json_is_read_wherever_its_text_is_cut(rows, size):
    for document in (json.dumps(rows, indent=1), "\n".join(map(json.dumps, rows))):
        pieces = [document[start : start + size] for start in range(0, len(document), size)]
        assert [row.cells for row in read_json("a", pieces).rows] == rows


@given(
    st.text(st.sampled_from('{}[]":,;\t\r\n a1\0')).map(str.encode) | st.binary(),
    st.sampled_from(["csv", "json", "txt", "xlsx", "parquet"]),
)
def test_any_bytes_give_records_or_an_input_error(saved, content, extension):
    try:
        found = texts(saved(f"any.{extension}", content))
    except InputError:
        return
    assert all(isinstance(text, str) for text in found)
