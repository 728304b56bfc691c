"""JSON Lines and JSON arrays, read a value at a time."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from hf_absa.data.tables.names import LOOSER_TEXT_NAMES, TEXT_NAMES, find_name
from hf_absa.data.tables.table import Row, Table, peek
from hf_absa.errors import InputError

# NaN is not JSON, but pandas and Python write it for a missing value.
DECODER = json.JSONDecoder(parse_constant=lambda name: None if name == "NaN" else name)
NOT_SPACE = re.compile(r"[^\s\ufeff]")
LONGEST_TOKEN = len(r"\ud83d\ude00")


def read_json(name: str, pieces: Iterable[str]) -> Table:
    """Read objects or strings, one after another or in an array, from text that is cut anywhere.

    Rows are numbered by line, or by position in an array. A lone object that wraps the rows is read whole.
    """
    scanner = _Scanner(name, pieces)
    first, values = peek(scanner.values(), 2)
    if len(first) == 1 and not scanner.saw_array and (wrapped := _unwrap(first[0][1])):
        values = enumerate(wrapped, 1)
    sample, rows = peek(_row(name, number, value) for number, value in values)
    return Table(name, "json", list(dict.fromkeys(column for row in sample for column in row.cells)), rows)


def _row(name: str, number: int, value: Any) -> Row:
    if isinstance(value, dict):
        return Row(number, value)
    if value is None or isinstance(value, str):
        return Row(number, {"text": value})
    raise InputError(f"Row {number} of {name} is {json.dumps(value)[:40]}, not an object or a text.")


def _unwrap(document: Any) -> list[Any] | None:
    """Return the rows of `{"reviews": [...]}`, or of an object of columns such as pandas writes."""
    if not isinstance(document, dict) or not document or _is_row(document):
        return None
    parts = list(document.values())
    tables = [part for part in parts if isinstance(part, list) and part and isinstance(part[0], dict)]
    if len(tables) == 1:
        return tables[0]
    if all(isinstance(part, list) and len(part) == len(parts[0]) for part in parts):
        return [dict(zip(document, cells, strict=True)) for cells in zip(*parts, strict=True)]
    if all(isinstance(part, dict) and part.keys() == parts[0].keys() for part in parts):
        is_columns = all(key.isdigit() for key in parts[0])
        return [{name: part[key] for name, part in document.items()} for key in parts[0]] if is_columns else None
    return None


def _is_row(document: dict[str, Any]) -> bool:
    """Tell whether an object has a text of its own, or is a Label Studio task."""
    texts = [name for name, value in document.items() if isinstance(value, str)]
    return any(find_name(texts, name) for name in (*TEXT_NAMES, *LOOSER_TEXT_NAMES)) or isinstance(
        document.get("data"), dict
    )


class _Scanner:
    """Decodes values from a buffer that holds little more than one of them."""

    def __init__(self, name: str, pieces: Iterable[str]) -> None:
        self.name = name
        self.pieces = iter(pieces)
        self.buffer = ""
        self.position = 0
        self.line = 1
        self.saw_array = False

    def values(self) -> Iterator[tuple[int, Any]]:
        count = 0
        while start := self._next_character():
            if start != "[":
                yield self.line, self._decode()
                continue
            self.saw_array = True
            self._advance(self.position + 1)
            while self._next_character() != "]":
                count += 1
                yield count, self._decode()
                if self._next_character() == ",":
                    self._advance(self.position + 1)
                elif self._next_character() != "]":
                    raise self._invalid(self.position, "Expecting ',' or ']'")
            self._advance(self.position + 1)

    def _decode(self) -> Any:
        while True:
            try:
                value, end = DECODER.raw_decode(self.buffer, self.position)
            except json.JSONDecodeError as error:
                maybe_cut = error.msg.startswith("Unterminated") or len(self.buffer) - error.pos <= LONGEST_TOKEN
                if not (maybe_cut and self._read_more()):
                    raise self._invalid(error.pos, error.msg) from error
            except (RecursionError, ValueError) as error:
                raise self._invalid(self.position, "a value is too large or too deeply nested") from error
            else:
                self._advance(end)
                return value

    def _next_character(self) -> str:
        while not (found := NOT_SPACE.search(self.buffer, self.position)):
            if not self._read_more():
                return ""
        self._advance(found.start())
        return found[0]

    def _advance(self, position: int) -> None:
        self.line += self.buffer.count("\n", self.position, position)
        self.position = position

    def _read_more(self) -> bool:
        """Double what is unread, so that decoding a long value again and again stays linear."""
        wanted, more = len(self.buffer) - self.position, []
        for piece in self.pieces:
            more.append(piece)
            if (wanted := wanted - len(piece)) < 0:
                break
        if more:
            self.buffer, self.position = "".join([self.buffer[self.position :], *more]), 0
        return bool(more)

    def _invalid(self, position: int, reason: str) -> InputError:
        line = self.line + self.buffer.count("\n", self.position, position)
        where = f"line {line}" if line == self.line else f"lines {self.line} to {line}"
        reason = reason.removesuffix(" at").removesuffix(" starting")
        return InputError(f"{self.name} is not valid JSON at {where} ({reason[0].lower()}{reason[1:]}).")
