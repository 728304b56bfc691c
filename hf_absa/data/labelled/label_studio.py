"""Label Studio's JSON tasks: reading its export, and writing predictions as pre-annotations."""

from collections.abc import Iterator, Sequence
from typing import Any

from hf_absa.data.labelled.draft import Draft
from hf_absa.data.labelled.regions import Region, Relation, add_regions, convert_offsets, utf16_positions
from hf_absa.data.labelled.spans import same_words
from hf_absa.data.tables import Row
from hf_absa.data.tables.names import LOOSER_TEXT_NAMES, TEXT_NAMES, find_name
from hf_absa.errors import InputError
from hf_absa.records import Record, Span

Result = dict[str, Any]


def to_task(record: Record) -> dict[str, Any]:
    """Return a record as a task whose findings are pre-annotations, for the labelling config in `docs/labels.md`.

    A finding's sentiment is in the label of its opinion or, if it has none, of its aspect. The task's score is that
    of its least certain finding, so that sorting by it brings doubtful texts first.
    """
    regions: dict[str, Result] = {}
    relations: list[Result] = []

    def mark(span: Span | None, role: str, sentiment: str | None, linked: bool) -> str | None:
        if not span or span["start"] is None:
            return None
        label = f"{role}-{sentiment}" if sentiment else role
        key = f"{label}-{span['start']}-{span['end']}{'-linked' * linked}"
        value = {"start": span["start"], "end": span["end"], "text": span["text"], "labels": [label]}
        regions[key] = {"id": key, "type": "labels", "from_name": "label", "to_name": "text", "value": value}
        return key

    for finding in record["findings"]:
        linked = bool(finding["aspect"] and finding["opinion"])
        aspect = mark(finding["aspect"], "aspect", None if linked else finding["sentiment"], linked)
        opinion = mark(finding["opinion"], "opinion", finding["sentiment"], linked)
        if aspect and opinion:
            relations.append({"type": "relation", "from_id": opinion, "to_id": aspect, "direction": "right"})
    prediction: dict[str, Any] = {"model_version": "hf_absa", "result": [*regions.values(), *relations]}
    if scores := [score for finding in record["findings"] if (score := finding.get("score")) is not None]:
        prediction["score"] = min(scores)
    data = {**(record.get("meta") or {}), "id": record["id"], "text": record["text"]}
    return {"data": data, "predictions": [prediction]}


def draft_label_studio(rows: Sequence[Row], text_column: str | None) -> Iterator[Draft]:
    """Draft each task from its annotation. Only a file that has not been through Label Studio gives its predictions."""
    exported = any("annotations" in task or "completions" in task for _, task in rows)
    for number, task in rows:
        draft = Draft(number)
        with draft.checking("a Label Studio task with data and annotations"):
            data = dict(task["data"])
            text = data.pop(_text_key(data, text_column), None)
            draft.describe(data.pop("id", task.get("id")), text, data)
            annotations = task.get("annotations", task.get("completions")) if exported else task.get("predictions")
            _add_annotations(draft, annotations or [])
        yield draft


def _text_key(data: dict[str, Any], requested: str | None) -> str:
    names = [requested] if requested else [*TEXT_NAMES, *LOOSER_TEXT_NAMES]
    if key := next(filter(None, (find_name(data, name) for name in names)), None):
        return key
    if len(data) <= 1 and not requested:
        return next(iter(data), "text")
    raise InputError(f"the text is not clear: choose one of {', '.join(map(repr, data))} with --text-column")


def _add_annotations(draft: Draft, annotations: Sequence[dict[str, Any]]) -> None:
    submitted = [annotation for annotation in annotations if not annotation.get("was_cancelled")]
    if not submitted:
        raise InputError("the task was skipped" if annotations else "the task has not been labelled")
    versions = []
    for annotation in [one for one in submitted if one.get("ground_truth")] or submitted:
        draft.findings = []
        add_regions(draft, *_regions_and_relations(draft.text, annotation["result"]))
        versions.append(set(map(str, draft.findings)))
    if any(version != versions[0] for version in versions):
        raise InputError(f"its {len(versions)} annotations differ: keep one, or mark one as ground truth")


def _regions_and_relations(text: str, results: Sequence[Result]) -> tuple[dict[Any, Region], list[Relation]]:
    regions: dict[Any, Region] = {}
    relations = []
    for place, result in enumerate(results):
        kind = result["type"]
        if kind == "relation":
            relations.append(Relation((result["from_id"], result["to_id"]), result.get("labels") or []))
        elif kind.endswith(("labels", "choices")) and "start" in result["value"]:
            # A choice that is made for a region is a second result with the same id.
            region = regions.setdefault(result.get("id", place), _region(text, result["value"]))
            region.labels.extend(result["value"][kind])
    return regions, relations


def _region(text: str, value: dict[str, Any]) -> Region:
    start, end, term = value["start"], value["end"], value.get("text")
    if term and isinstance(start, int) and isinstance(end, int) and not same_words(text[start:end], term):
        term = term.replace("\\n", "\n")  # The copy of the words may spell a line break out.
        # Label Studio counts characters, as we do, but its older versions counted UTF-16 units.
        older = convert_offsets(utf16_positions(text), start, end)
        if older and not same_words(text[start:end], term) and same_words(text[slice(*older)], term):
            start, end = older
    return Region(start, end, [], term)
