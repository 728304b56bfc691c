"""Chooses a text's findings among its candidates."""

from collections.abc import Mapping, Sequence
from typing import Any

from hf_absa.inference.alignment import Word
from hf_absa.inference.decoding import Candidate, score
from hf_absa.inference.mentions import Mentions
from hf_absa.records import Finding, Span, make_span


def select_findings(
    text: str,
    candidates: Sequence[Candidate],
    given: Mentions | None,
    threshold: float,
    calibration: Mapping[str, Sequence[float]] | None,
) -> list[Finding]:
    """Return, in text order, the pairs that reach the threshold, and the aspects and opinions left over that do.

    With given aspects, each is answered whatever its score, and nothing else is.
    """
    scored = [(candidate, round(score(candidate, calibration), 4)) for candidate in candidates]
    kept = [(one, chance) for one, chance in scored if one.aspect and one.opinion and chance >= threshold]
    # By offsets, since two windows of a long sentence number the same opinion's tokens differently.
    paired_aspects = {one.aspect[:2] for one, _ in kept if one.aspect}
    paired_opinions = {one.opinion[:2] for one, _ in kept if one.opinion}
    for one, chance in scored:
        if one.aspect and not one.opinion:
            is_wanted = one.aspect[:2] not in paired_aspects and (given is not None or chance >= threshold)
        elif one.opinion and not one.aspect:
            is_wanted = one.opinion[:2] not in paired_opinions and given is None and chance >= threshold
        else:
            continue
        if is_wanted:
            kept.append((one, chance))

    findings: list[Finding] = [
        {
            "aspect": _span(text, one.aspect),
            "opinion": _span(text, one.opinion),
            "sentiment": one.sentiment,
            "score": chance,
        }
        for one, chance in kept
    ]
    if given is None:
        return sorted(findings, key=_position)
    answered = {one.aspect[:2] for one, _ in kept if one.aspect}
    findings += [_unanswered(make_span(text, *span)) for span in given.spans if span not in answered]
    absent = [_unanswered({"text": name, "start": None, "end": None}) for name in given.absent]
    return sorted(findings, key=_position) + absent


def _span(text: str, word: Word | None) -> Span | None:
    return make_span(text, word.start, word.end) if word else None


def _unanswered(aspect: Any) -> Finding:
    return {"aspect": aspect, "opinion": None, "sentiment": None, "score": None}


def _position(finding: Finding) -> list[tuple[int, int]]:
    return [(span["start"], span["end"]) for span in (finding["aspect"], finding["opinion"]) if span]
