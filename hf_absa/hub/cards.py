"""Model cards, rendered from recorded facts."""

import json
import logging
import re
from pathlib import Path
from typing import Any

from huggingface_hub import EvalResult, ModelCardData
from jinja2 import Environment, PackageLoader, StrictUndefined

from hf_absa.hub.facts import FACTS_NAME, Facts, read_facts
from hf_absa.inference.loading import load_pipeline
from hf_absa.models.base import hub_name

logger = logging.getLogger(__name__)

CARD_NAME = "README.md"
# A card that lacks this line was written by someone else.
_SIGNATURE = f"<!-- Rendered from {FACTS_NAME}. Remove this line to keep your own edits from being overwritten. -->"
_TASK = "token-classification"
_MARKUP = re.compile(r"[\\`*_\[\]<>|&$~#!]")


def write_model_card(folder: str | Path, **facts: Any) -> Facts:
    """Update a saved model's facts file, with its real output on the examples, and render `README.md` from that.

    Args:
        folder: A checkpoint of either model class.
        **facts: Fields of `Facts`, each of which replaces the recorded one.

    Returns:
        The facts as saved.
    """
    folder = Path(folder).resolve()
    known = read_facts(folder).updated(**facts)
    absa = load_pipeline(folder, device="cpu", runtime="torch")
    config = absa.model.config
    known.updated(
        model_name=known.model_name or folder.name,
        base_model=known.base_model or hub_name(config.encoder_config.name_or_path),
        example_findings=absa(known.examples),
        architecture={
            "model_type": config.model_type,
            "encoder_type": config.encoder_config.model_type,
            "parameters": absa.model.num_parameters(),
            "layers": list(config.reported_layers),
            "calibrated": bool(config.calibration),
        },
    ).save(folder)

    saved, card = read_facts(folder), folder / CARD_NAME
    if card.exists() and _SIGNATURE.encode() not in card.read_bytes():
        logger.warning("%s was not written by hf_absa, so it is kept in place of a model card.", card)
    else:
        card.write_text(render_card(saved), encoding="utf-8")
    return saved


def render_card(facts: Facts) -> str:
    """Return the card for facts that `write_model_card` has recorded."""
    environment = Environment(
        loader=PackageLoader("hf_absa.hub", "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"text": _as_text, "literal": _as_literal, "metric_name": _metric_name}
    return environment.get_template("model_card.jinja").render(
        **vars(facts),
        metadata=_metadata(facts).to_yaml(),
        signature=_SIGNATURE,
        metrics=list(dict.fromkeys(name for result in facts.results for name in result.metrics)),
    )


def _metadata(facts: Facts) -> ModelCardData:
    model_type = facts.architecture["model_type"]
    scores = [
        EvalResult(
            task_type=_TASK,
            task_name="Aspect-based sentiment analysis",
            dataset_type=_dataset_tag(result.dataset),
            dataset_name=result.dataset,
            dataset_split=result.split,
            metric_type=name,
            metric_name=_metric_name(name),
            metric_value=value,
        )
        for result in facts.results
        for name, value in result.metrics.items()
    ]
    return ModelCardData(
        model_name=facts.model_name if scores else None,
        eval_results=scores or None,
        pipeline_tag=_TASK,
        library_name="transformers",
        base_model=facts.base_model,
        language=facts.language,
        license=facts.license,
        datasets=list(dict.fromkeys(_dataset_tag(data.name) for data in facts.datasets if data.homepage)) or None,
        tags=["hf_absa", "aspect-based-sentiment-analysis", model_type, *facts.tags],
        # The stock pipeline, which providers run, cannot put a question to MRC-MVT.
        inference={"parameters": {"aggregation_strategy": "simple"}} if model_type == "imktn" else False,
        widget=[{"text": text} for text in facts.examples],
    )


def _dataset_tag(name: str) -> str:
    # With a slash, the Hub would link to whoever owns that namespace.
    return re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-") or "data"


def _metric_name(key: str) -> str:
    return key.replace("_", " ").capitalize().replace(" f1", " F1").replace("Absa", "ABSA").replace("Towe", "TOWE")


def _as_text(value: object) -> str:
    """Make Markdown show a value as it is, on one line."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(str(value).split()))


def _as_literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
