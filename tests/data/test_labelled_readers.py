import csv
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hf_absa.data.labelled import read_labelled
from hf_absa.data.labelled.label_studio import to_task
from hf_absa.errors import InputError
from hf_absa.records import LAYERS, SENTIMENTS, make_span

TEXT = "The tea was weak but the steak was tender ."
FINDINGS = [("tea", "weak", "negative"), ("steak", "tender", "positive")]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("labels")

    def save_and_read(name, content, **options):
        if name.endswith(".json"):
            content = json.dumps(content, indent=1)
        elif name.endswith(".jsonl"):
            content = "".join(json.dumps(row) + "\n" for row in content)
        if isinstance(content, list):
            with (folder / name).open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(content)
        else:
            (folder / name).write_bytes(content.encode(options.get("encoding", "utf-8")))
        return read_labelled(folder / name, **options)

    return save_and_read


def terms(record):
    """The findings in words, cut from the text by their offsets."""
    found = []
    for finding in record["findings"]:
        spans = finding["aspect"], finding["opinion"]
        assert all(record["text"][span["start"] : span["end"]] == span["text"] for span in spans if span)
        found.append((*(span and span["text"] for span in spans), finding["sentiment"]))
    return found


def only_record(labelled):
    assert labelled.problems == []
    (record,) = labelled.records
    return record


def assert_problems(labelled, *expected):
    assert [problem.row for problem in labelled.problems] == [row for row, _ in expected]
    for problem, (_, words) in zip(labelled.problems, expected, strict=True):
        assert words in problem.message


def region(key, start, end, label, text=TEXT, kind="labels"):
    value = {"start": start, "end": end, "text": text[start:end], kind: [label]}
    return {"id": key, "from_name": "label", "to_name": "text", "type": kind, "value": value}


def arrow(first, second, *labels):
    return {"from_id": first, "to_id": second, "type": "relation", "direction": "right", "labels": list(labels)}


def task(*results, text=TEXT, **annotation):
    annotations = [{"id": 9, "result": list(results), "was_cancelled": False, **annotation}]
    return {"id": 7, "data": {"text": text}, "annotations": annotations, "predictions": [], "drafts": []}


def entity(key, start, end, label):
    return {"id": key, "start_offset": start, "end_offset": end, "label": label}


SAME_LABELS = {
    "table.csv": f"Text,ASPECT,Opinion,Polarity\n{TEXT},tea,weak,NEG\n{TEXT}, Steak ,tender,Positive\n",
    "excel.csv": "\ufeffMy labels\r\n\r\ntext;aspect;opinion;sentiment\r\n"
    f"{TEXT};tea;weak;neg\r\n{TEXT};steak;tender;pos",
    "table.jsonl": [
        dict(zip(("text", "aspect", "opinion", "sentiment"), (TEXT, *row), strict=True)) for row in FINDINGS
    ],
    "aste.txt": f"\ufeff{TEXT}####[([1], [3], 'neg'), ([6], [8], 'POS')]\r\n\r\n",
    "records.jsonl": [
        {
            "text": TEXT,
            "findings": [
                {"aspect": make_span(TEXT, 4, 7), "opinion": {"start": 12, "end": 16}, "sentiment": "Negative"},
                {"aspect": "steak", "opinion": {"text": "tender"}, "sentiment": "positive"},
            ],
        }
    ],
    "studio.json": [
        task(
            region("a", 4, 8, "Aspect"),
            region("b", 12, 16, "Opinion"),
            arrow("a", "b", "Negative"),
            region("c", 25, 30, "Aspect"),
            region("c", 25, 30, "Positive", kind="choices"),
            region("d", 35, 41, "Opinion"),
            arrow("d", "c"),
            {"id": "e", "type": "choices", "value": {"choices": ["Lunch"]}},
        )
    ],
    "doccano.jsonl": [
        {
            "id": 1,
            "text": TEXT,
            "entities": [
                entity(5, 4, 7, "ASPECT"),
                entity(6, 12, 16, "OPINION_NEG"),
                entity(7, 25, 30, "aspect"),
                entity(8, 35, 41, "opinion"),
            ],
            "relations": [
                {"id": 1, "from_id": 6, "to_id": 5, "type": "describes"},
                {"id": 2, "from_id": 7, "to_id": 8, "type": "positive"},
            ],
            "Comments": [],
        }
    ],
}


@pytest.mark.parametrize("name", SAME_LABELS)
def test_every_format_gives_the_same_record(read, name):
    record = only_record(read(name, SAME_LABELS[name]))
    assert (record["text"], terms(record), record["annotated"]) == (TEXT, FINDINGS, list(LAYERS))
    assert record["findings"][0]["aspect"]["start"] == 4
    assert "meta" not in record


def test_a_workbook_with_offsets(tmp_path):
    workbook = pytest.importorskip("openpyxl").Workbook()
    for row in (["text", "aspect", "start", "end", "sentiment"], ["Bad tea, good tea", "tea", 14, 17.0, "pos"]):
        workbook.active.append(row)
    workbook.save(tmp_path / "labels.xlsx")
    assert only_record(read_labelled(tmp_path / "labels.xlsx"))["findings"][0]["aspect"]["start"] == 14


def test_rows_of_one_text_merge_and_only_used_layers_count(read):
    rows = [
        ["Review ID", "text", "aspect", "opinion", "sentiment", "stars"],
        ["007", TEXT, "tea", "", "negative", "3"],
        ["008", "We came by bus.", "", "", "", "4"],
        ["007", TEXT + " ", "steak", "", "positive", "3"],
        ["009", "Never again.", "NULL", "", "negative", "1"],
    ]
    first, second, third = read("labels.csv", rows).records
    assert terms(first) == [("tea", None, "negative"), ("steak", None, "positive")]
    assert first["meta"] == {"review_id": "007", "stars": "3"}
    assert second["findings"] == third["findings"] == []
    assert first["annotated"] == second["annotated"] == ["aspects", "sentiment"]


def test_every_problem_of_a_table_is_reported_and_its_text_left_out(read):
    rows = [
        ["text", "aspect", "sentiment", "start", "end"],
        [TEXT, "steak", "positive"],
        ["Bad tea, good tea", "tea", "negative"],
        [TEXT, "soup", "tasty"],
        ["Cold chips", "chips", "negative", 0, 4],
        ["Cold fish", "fish", "negative", 5, 99],
        ["Cold pie", "pie", "0"],
        ["", "rice", "neutral"],
        ["Crisp dumplings", "dumpling", "positive"],
    ]
    labelled = read("labels.csv", rows)
    assert_problems(
        labelled,
        (3, "occurs 2 times: give its offsets, such as 4 to 7 or 14 to 17"),
        (4, "'soup' is not in the text"),
        (4, "'tasty' is not one of"),
        (5, "the text there is 'Cold'"),
        (6, "5 to 99"),
        (7, "'0' is not one of"),
        (8, "no text"),
    )
    assert [terms(record) for record in labelled.records] == [[("dumpling", None, "positive")]]
    with pytest.raises(InputError, match=r"(?s)labels.csv has 7 problems:\n  row 3: .*\n  row 8: "):
        labelled.raise_for_problems("labels.csv")


def test_a_typed_term_matches_curly_quotes_and_decomposed_accents(read):
    rows = [["text", "aspect", "sentiment"], ["The chef’s\xa0pure\u0301e sang.", "chef's purée", "positive"]]
    assert terms(only_record(read("labels.csv", rows))) == [("chef’s\xa0pure\u0301e", None, "positive")]


def test_an_aste_text_may_end_in_a_hash(read):
    record = only_record(read("labels.txt", "I like C#####[([2], [1], 'POS')]####books"))
    assert terms(record) == [("C#", "like", "positive")]


def test_problems_of_records(read):
    rows = [
        {"text": TEXT, "findings": [{"aspect": "tea"}], "annotated": ["aspects"], "meta": {"review_id": 3}},
        {"text": TEXT, "findings": [{"aspect": {"text": "tea", "start": 5, "end": 8}}, "tea"]},
        {"text": 5, "findings": []},
        {"text": TEXT},
        {"text": TEXT, "findings": [{"aspect": "tea", "polarity": "negative"}], "annotated": ["spans"]},
        {"text": TEXT, "findings": [{"opinion": "weak"}], "annotated": ["aspects"]},
    ]
    labelled = read("labels.jsonl", rows)
    assert_problems(
        labelled,
        (2, "'ea '"),
        (2, "expected a finding"),
        (3, "not a string"),
        (4, "'findings' is missing"),
        (5, "'polarity'"),
        (5, "['spans']"),
        (6, "does not list opinions"),
    )
    assert [(record["annotated"], record["meta"]) for record in labelled.records] == [(["aspects"], {"review_id": "3"})]


def test_semeval_keeps_the_review_and_goes_on_after_a_problem(read):
    xml = """<?xml version="1.0" encoding="ISO-8859-1"?>
    <Reviews><Review rid="r1"><sentences>
      <sentence id="r1:0"><text>Fish &amp; purée: dull.</text><Opinions>
        <Opinion target="purée" polarity="Negative" from="7" to="12"/>
        <Opinion target="NULL" polarity="negative" from="0" to="0"/></Opinions></sentence>
      <sentence id="r1:1"><text>Good wine.</text><Opinions>
        <Opinion target="wine" polarity="fine" from="4" to="7"/></Opinions></sentence>
    </sentences></Review></Reviews>"""
    labelled = read("labels.xml", xml, encoding="latin-1")
    assert_problems(labelled, (2, "' wi'"), (2, "'fine'"))
    (record,) = labelled.records
    assert (record["id"], record["meta"], terms(record)) == ("r1:0", {"review_id": "r1"}, [("purée", None, "negative")])
    assert record["annotated"] == ["aspects", "sentiment"]


def test_problems_of_aste(read):
    lines = [f"{TEXT}####[([1], [30], 'BAD')]", "", "no labels", f"{TEXT}####[([1], [3]", f"{TEXT}####[]"]
    labelled = read("labels.txt", "\n".join(lines))
    assert_problems(labelled, (1, "words 30 to 30"), (1, "'BAD'"), (3, "expected text####"), (4, "expected text####"))
    assert [record["id"] for record in labelled.records] == ["5"]


@pytest.mark.parametrize(
    ("path", "texts", "findings"),
    [
        ("xuuuluuu/SemEval-Triplet-data/ASTE-Data-V2-EMNLP2020/14res/test_triplets.txt", 492, 994),
        ("howardhsu/ABSA_preprocessing/dataset/SemEval/14/rest/Restaurants_Test_Gold.xml", 800, 1134),
    ],
)
def test_public_files_give_their_published_counts(mirror, path, texts, findings):
    records, problems = read_labelled(mirror / path)
    assert (len(records), sum(len(record["findings"]) for record in records), problems) == (texts, findings, [])


def test_label_studio_tasks_without_one_clear_annotation_are_problems(read):
    tea, steak = region("a", 4, 7, "negative"), region("b", 25, 30, "positive")
    disputed = task(tea)["annotations"] + task(steak)["annotations"]
    tasks = [
        task(tea) | {"annotations": [], "predictions": [{"result": [tea]}]},
        task(was_cancelled=True),
        task() | {"annotations": disputed},
        task(region("a", 4, 7, "Drink"), region("b", 25, 30, "aspect", text=TEXT[1:])),
        task(tea, steak, arrow("a", "b"), arrow("a", "gone")),
        task() | {"annotations": disputed + task(tea, steak, ground_truth=True)["annotations"]},
    ]
    labelled = read("tasks.json", tasks)
    assert_problems(
        labelled,
        (1, "not been labelled"),
        (2, "skipped"),
        (3, "2 annotations differ"),
        (4, "'Drink'"),
        (4, "the text there is 'steak'"),
        (5, "two aspects"),
        (5, "does not exist"),
    )
    assert [terms(record) for record in labelled.records] == [[("tea", None, "negative"), ("steak", None, "positive")]]


EMOJI_TEXT = "👍🏽😀 Wow\r\nthe soup is rich"


@pytest.mark.parametrize("start", [13, 16], ids=["characters", "utf-16"])
def test_label_studio_offsets_after_emoji(read, start):
    result = region("a", start, start + 4, "positive")
    result["value"]["text"] = "soup"
    assert terms(only_record(read("tasks.json", [task(result, text=EMOJI_TEXT)]))) == [("soup", None, "positive")]


@pytest.mark.parametrize("start", [16, 13, 11, 15], ids=["utf-16", "characters", "graphemes", "one-line-break"])
def test_doccano_offsets_after_emoji(read, start):
    label = [[start, start + 4, "POS"], [start + 8, start + 12, "opinion"]]
    row = {"id": 1, "text": EMOJI_TEXT, "label": label, "review_id": "r2"}
    record = only_record(read("export.jsonl", [row]))
    assert terms(record) == [("soup", None, "positive"), (None, "rich", None)]
    assert (record["annotated"], record["meta"]) == (["aspects", "opinions", "sentiment"], {"review_id": "r2"})


def test_doccano_offsets_that_fit_two_countings_are_a_problem(read):
    row = {"text": "👍🏽👍🏽👍🏽👍🏽 hot tea now", "label": [[9, 12, "POS"]]}
    assert_problems(read("export.jsonl", [row]), (1, "unclear"))


def test_doccano_keeps_its_default_counting_for_text_without_spaces(read):
    row = {"text": "😀这碗汤很好喝", "label": [[4, 5, "positive"]]}
    assert terms(only_record(read("export.jsonl", [row]))) == [("汤", None, "positive")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("labels.csv", "text,stars\nGood soup,5\n", "no aspect column"),
        ("labels.csv", "text,aspect,sentiment\n", "no labelled texts"),
        ("labels.csv", "review_id,aspect\nr1,soup\n", "no text column"),
        ("labels.jsonl", [], "no labelled texts"),
        ("labels.xml", "<sentences><sentence>", "not well-formed"),
        ("labels.xml", "<sentences><sentence><text>Hello</text></sentence></sentences>", "no <sentence> with"),
        ("labels.json", [{"text": TEXT, "label": [], "annotation_id": 1}], "export as JSON"),
    ],
)
def test_a_file_that_holds_no_labels_is_refused(read, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(name, content)


@st.composite
def records(draw):
    words = draw(
        st.lists(st.text('aB é中😀\u0301\n",\\', min_size=1).map(lambda word: f"x{word}x"), min_size=2, max_size=5)
    )
    text = " ".join(words)
    starts = [len(" ".join([*words[:place], ""])) for place in range(len(words))]
    spans = st.sampled_from(
        [make_span(text, start, start + len(word)) for start, word in zip(starts, words, strict=True)]
    )
    pairs = st.tuples(spans, spans) | st.tuples(spans, st.none()) | st.tuples(st.none(), spans)
    findings = st.builds(
        lambda pair, sentiment: {"aspect": pair[0], "opinion": pair[1], "sentiment": sentiment},
        pairs,
        st.sampled_from(SENTIMENTS),
    )
    return {
        "id": "r1",
        "text": text,
        "findings": draw(st.lists(findings, max_size=4, unique_by=str)),
        "meta": {"stars": 4},
    }


def assert_same_record(first, second):
    assert (first["id"], first["text"]) == (second["id"], second["text"])
    assert sorted(map(str, first["findings"])) == sorted(map(str, second["findings"]))


@given(record=records())
def test_pre_annotations_round_trip(read, record):
    written = to_task(record)
    exported = {"id": 1, "data": written["data"], "annotations": written["predictions"], "predictions": [3]}
    for one in (written, exported):
        result = only_record(read("tasks.json", [one]))
        assert_same_record(result, record)
        assert result["meta"] == record["meta"]


@given(record=records())
def test_a_table_with_offsets_round_trips(read, record):
    rows = [
        ["id", "text", "sentiment", "aspect", "aspect_start", "aspect_end", "opinion", "opinion_start", "opinion_end"]
    ]
    for finding in record["findings"] or [{"aspect": None, "opinion": None, "sentiment": None}]:
        cells = [cell for role in ("aspect", "opinion") for cell in (finding[role] or dict.fromkeys("abc")).values()]
        rows.append(["r1", record["text"], finding["sentiment"], *cells])
    assert_same_record(only_record(read("labels.csv", rows)), record)


@given(record=records())
def test_doccano_offsets_are_those_of_javascript(read, record):
    def units(offset):
        return len(record["text"][:offset].encode("utf-16-le")) // 2

    aspects = [finding | {"opinion": None} for finding in record["findings"][:1] if finding["aspect"]]
    label = [[units(one["aspect"]["start"]), units(one["aspect"]["end"]), one["sentiment"]] for one in aspects]
    assert only_record(read("export.jsonl", [{"text": record["text"], "label": label}]))["findings"] == aspects


junk = st.recursive(
    st.none() | st.integers(-1, 20) | st.sampled_from(["", "tea", "aspect", "relation", "labels"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["text", "start", "end", "aspect", "type", "value", "id", "result"]), inner)
    ),
    max_leaves=6,
)


@given(value=junk, key=st.sampled_from(["findings", "annotated", "meta", "annotations", "entities", "relations"]))
def test_a_malformed_row_is_a_record_or_a_problem(read, value, key):
    name = {"annotations": "studio.json", "entities": "doccano.jsonl", "relations": "doccano.jsonl"}.get(
        key, "records.jsonl"
    )
    (good,) = SAME_LABELS[name]
    records, problems = read(name, [good, good | {key: value}])
    assert terms(records[0]) == FINDINGS
    assert (len(records), {problem.row for problem in problems}) in [(2, set()), (1, {2})]
