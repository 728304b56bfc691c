"""Records as JSON Lines and as a JSON array."""

import json
import re
from collections.abc import Iterable
from typing import Any, BinaryIO

ENCODER = json.JSONEncoder(ensure_ascii=False)
# What JSON allows in a string but a terminal obeys, `splitlines` breaks at, or UTF-8 cannot hold.
AWKWARD_CHARACTER = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def json_line(value: Any) -> bytes:
    """Encode a value as one line of UTF-8."""
    return AWKWARD_CHARACTER.sub(lambda match: f"\\u{ord(match[0]):04x}", ENCODER.encode(value)).encode() + b"\n"


def write_json_array(values: Iterable[Any], file: BinaryIO) -> None:
    """Write an array with one value on each line."""
    file.write(b"[")
    for position, value in enumerate(values):
        file.write((b",\n" if position else b"\n") + json_line(value)[:-1])
    file.write(b"\n]\n")
