"""Findings and progress, as a person sees them in a terminal."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tqdm import tqdm

from hf_absa.records import Finding, Record

# Everything that a terminal obeys except line feed and tab, the marks that reorder text, and halves of characters.
UNSAFE_CHARACTER = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
COLOURS = {"positive": "32", "negative": "31", "neutral": "33"}
BOLD, DIM, UNDERLINED = "1", "2", "4"
SECONDS_BETWEEN_LOG_LINES = 30


def harmless(text: str) -> str:
    """Spell out the characters with which a review could control the terminal."""
    return UNSAFE_CHARACTER.sub(lambda match: ascii(match[0])[1:-1], re.sub("\r\n?", "\n", text))


def tell(message: str) -> None:
    """Print a remark where it cannot mix with the findings."""
    print(harmless(message), file=sys.stderr)


def show_record(record: Record) -> None:
    """Print a review with its spans highlighted, and then one line for each finding."""
    label = _styled(f"[{record['id']}]", DIM)
    lines = [f"{label} {_highlighted(record['text'], record['findings'])}"]
    lines += [f"    {_describe(finding)}" for finding in record["findings"]] or [f"    {_styled('no findings', DIM)}"]
    encoding = sys.stdout.encoding
    print("\n".join(lines).encode(encoding, "backslashreplace").decode(encoding), end="\n\n")


def with_progress(records: Iterator[Record], finished: int, total: int | None) -> Iterator[Record]:
    """Pass records through while standard error shows a bar or, in a log, an occasional line."""
    if finished:
        tell(f"Resuming after {finished:,} reviews.")
    pause = 0.2 if sys.stderr.isatty() else SECONDS_BETWEEN_LOG_LINES
    # Results come in bursts, so the rate is the average of the whole run.
    yield from tqdm(records, total=total, initial=finished, unit=" reviews", mininterval=pause, miniters=1, smoothing=0)


def _highlighted(text: str, findings: Sequence[Finding]) -> str:
    styles: dict[int, str] = {}
    for finding in findings:
        colour = _colour(finding)
        for span, style in ((finding["opinion"], colour), (finding["aspect"], f"{BOLD};{UNDERLINED};{colour}")):
            if span and span["start"] is not None:
                styles |= dict.fromkeys(range(span["start"], span["end"]), style)
    edges = {edge for place in styles for edge in (place, place + 1) if styles.get(edge - 1) != styles.get(edge)}
    cuts = sorted({0, len(text), *edges})
    return "".join(_styled(text[start:end], styles.get(start)) for start, end in pairwise(cuts))


def _describe(finding: Finding) -> str:
    aspect, opinion, score = finding["aspect"], finding["opinion"], finding.get("score")
    is_absent = aspect is not None and aspect["start"] is None
    verdict = finding["sentiment"] or ("absent" if is_absent else "")
    subject = _styled(aspect["text"], BOLD) if aspect else _styled("(no aspect)", DIM)
    words = f": {harmless(opinion['text'])}" if opinion else ""
    chance = "" if score is None else _styled(f"  {score:.2f}", DIM)
    return f"{_styled(f'{verdict:8}', _colour(finding))}  {subject}{words}{chance}"


def _colour(finding: Finding) -> str:
    return COLOURS.get(finding["sentiment"] or "", "36")


def _styled(text: str, style: str | None) -> str:
    is_plain = not style or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return harmless(text) if is_plain else f"\x1b[{style}m{harmless(text)}\x1b[0m"
