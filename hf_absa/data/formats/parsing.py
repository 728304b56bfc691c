"""What the parsers share: reading lines, turning word positions into offsets, and assembling records."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from hf_absa.errors import InputError
from hf_absa.records import LAYERS, Finding, Record, Span, make_span


def read_text(path: Path) -> str:
    """Read a UTF-8 file, with any line ends and with or without a byte-order mark."""
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text (byte {error.start}).") from error


def numbered_lines(path: Path) -> list[tuple[int, str]]:
    """Return the lines that are not blank, each with its number."""
    return [(number, line) for number, line in enumerate(_lines(path), 1) if line.strip()]


def parallel_lines(*paths: Path) -> list[tuple[int, tuple[str, ...]]]:
    """Return the numbered rows of files that hold one column each."""
    columns = [_lines(path) for path in paths]
    for path, column in zip(paths, columns, strict=True):
        if len(column) != len(columns[0]):
            raise InputError(f"{paths[0]} has {len(columns[0])} lines, but {path} has {len(column)}.")
    return list(enumerate(zip(*columns, strict=True), 1))


def _lines(path: Path) -> list[str]:
    # Not splitlines(), which also breaks at separators that occur inside reviews, such as U+2028.
    return read_text(path).rstrip("\n").split("\n")


@contextmanager
def expecting(shape: str, path: Path, position: int | str, unit: str = "line") -> Iterator[None]:
    """Report a row that cannot be parsed as an `InputError` that says where it is and how it should look."""
    try:
        yield
    except (ValueError, LookupError, TypeError, SyntaxError) as error:
        cause = f"missing or unknown {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path}, {unit} {position}: expected {shape} ({cause}).") from error


class Words:
    """A text whose labels count whitespace-separated words."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._offsets = [word.span() for word in re.finditer(r"\S+", text)]

    def span(self, first: int, stop: int) -> Span:
        """Return the words from `first` up to, but not including, `stop`."""
        if not 0 <= first < stop <= len(self._offsets):
            raise ValueError(f"words {first} to {stop - 1} are not among the text's {len(self._offsets)}")
        return make_span(self.text, self._offsets[first][0], self._offsets[stop - 1][1])

    def tagged_spans(self, tags: str) -> dict[int, Span]:
        """Return the spans marked by one letter B, I or O a word, keyed by their first word."""
        if not re.fullmatch(f"[BIO]{{{len(self._offsets)}}}", tags):
            raise ValueError(f"the tags do not match the text's {len(self._offsets)} words")
        return {run.start(): self.span(*run.span()) for run in re.finditer("[BI]I*", tags)}


def make_finding(aspect: Span | None, opinion: Span | None, sentiment: str | None) -> Finding:
    """Assemble a gold finding."""
    return {"aspect": aspect, "opinion": opinion, "sentiment": sentiment}


def make_record(
    identifier: int | str,
    text: str,
    findings: Iterable[Finding] = (),
    annotated: Sequence[str] = LAYERS,
    **meta: object,
) -> Record:
    """Assemble a gold record, leaving out findings that are repeated or have neither span."""
    kept: list[Finding] = []
    for finding in findings:
        if (finding["aspect"] or finding["opinion"]) and finding not in kept:
            kept.append(finding)
    record: Record = {"id": str(identifier), "text": text, "findings": kept, "annotated": list(annotated)}
    if meta:
        record["meta"] = meta
    return record
