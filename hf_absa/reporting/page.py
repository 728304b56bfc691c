"""Puts the data, styles and scripts into one HTML document."""

import base64
import hashlib
import json
from importlib.resources import files
from typing import Any

from jinja2 import Environment, StrictUndefined

# They share one scope, in this order.
_SCRIPTS = ("common.js", "topics.js", "compare.js", "trend.js", "reviews.js")


def render_page(data: dict[str, Any], **fields: Any) -> str:
    """Fill the template. Its content security policy admits this style and this script, and nothing else."""
    style = _asset("page.css")
    script = "\n".join(map(_asset, _SCRIPTS))
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters["number"] = "{:,}".format
    return environment.from_string(_asset("page.html")).render(
        data=data,
        data_json=script_json(data),
        style=style,
        style_hash=_hash(style),
        script=script,
        script_hash=_hash(script),
        **fields,
    )


def script_json(data: Any) -> str:
    """Write JSON that cannot end the script element that holds it."""
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def _asset(name: str) -> str:
    return (files("hf_absa.reporting.assets") / name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}"
