"""Keeps this machine's paths and Hub tokens out of what gets published."""

import os
import re
import shlex
from collections.abc import Iterable
from pathlib import PureWindowsPath
from typing import Any

_TOKEN = re.compile(r"\bhf_[A-Za-z0-9]{20,}")
_TOKEN_OPTION = re.compile(r"(--(?:[\w-]*[-_])?token[= ]+)\S+")
_ROOT = r"(?:~?/|\.\./|[A-Za-z]:[\\/]|\\\\)"
_ABSOLUTE_PATH = re.compile(rf"""(?<![^\s='"`(,])(?:{_ROOT})[^\s'"`),]+""")


def redact(value: Any) -> Any:
    """Return JSON data with each Hub token hidden and each absolute path cut to its last part."""
    if isinstance(value, dict):
        return {key: redact(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [redact(item) for item in value]
    if not isinstance(value, str):
        return value
    without_tokens = _TOKEN.sub("TOKEN", _TOKEN_OPTION.sub(r"\1TOKEN", value))
    return _ABSOLUTE_PATH.sub(lambda path: _last_part(path[0]), without_tokens)


def public_command(words: Iterable[str | os.PathLike]) -> str:
    """Join a command's words. Files lose their folders, except for a script that is named by a relative path."""
    public = []
    for word in map(str, words):
        option, equals, value = word.partition("=") if word.startswith("-") else ("", "", word)
        # Unlike Path.exists, this does not raise for a word that is too long to be a file's name.
        is_data = os.path.exists(value) and not value.endswith(".py")  # noqa: PTH110
        public.append(option + equals + (_last_part(value) if is_data or re.match(_ROOT, value) else value))
    return shlex.join(public)


def _last_part(path: str) -> str:
    # This class splits at both kinds of slash.
    return PureWindowsPath(path).name or "."
