"""Rows that are records already."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from hf_absa.data.labelled.draft import Draft
from hf_absa.data.labelled.label_names import ROLES
from hf_absa.data.tables import Row
from hf_absa.records import LAYERS, Span


def draft_records(rows: Iterable[Row]) -> Iterator[Draft]:
    """Check each record. A span may also be just its term, or just its offsets."""
    for number, cells in rows:
        draft = Draft(number)
        with draft.checking("a record with a text and a list of findings"):
            others = {key: cells[key] for key in cells if key not in ("id", "text", "findings", "annotated", "meta")}
            draft.describe(cells.get("id"), cells.get("text"), others | (cells.get("meta") or {}))
            if not isinstance(cells["findings"], list):
                raise TypeError
            for finding in cells["findings"]:
                with draft.checking("a finding with an aspect, an opinion and a sentiment"):
                    _add_finding(draft, finding)
            if cells.get("annotated") is not None:
                _set_layers(draft, cells["annotated"])
        yield draft


def _add_finding(draft: Draft, finding: Mapping[str, Any]) -> None:
    if not any(finding.get(role) for role in ROLES):
        draft.report("a finding has neither an aspect nor an opinion")
    # A misspelt key would otherwise read as a layer that was not labelled.
    if unknown := sorted(finding.keys() - {*ROLES, "sentiment", "score", "category"}):
        draft.report(f"a finding has the key {unknown[0]!r}, which is not aspect, opinion or sentiment")
    aspect, opinion = (_span(draft, role, finding.get(role)) for role in ROLES)
    draft.add(aspect, opinion, finding.get("sentiment"))


def _span(draft: Draft, role: str, label: Any) -> Span | None:
    if not isinstance(label, dict) or not label.keys() & {"text", "start", "end"}:
        return draft.span(role, label)
    return draft.span(role, label.get("text"), label.get("start"), label.get("end"))


def _set_layers(draft: Draft, layers: Any) -> None:
    if not isinstance(layers, list) or not all(str(layer).casefold() in LAYERS for layer in layers):
        draft.report(f"annotated is {layers!r}, not a list of some of {', '.join(LAYERS)}")
        return
    draft.annotated = [layer.casefold() for layer in layers]
    for role in ROLES:
        if f"{role}s" not in draft.annotated and any(finding.get(role) for finding in draft.findings):
            draft.report(f"there is an {role}, but annotated does not list {role}s")
