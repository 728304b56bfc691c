"""IMKTN's coupling coefficients for one sentence: the paper's Figure 4."""

from typing import NamedTuple

import torch

from hf_absa.inference.alignment import Aligner
from hf_absa.inference.pipeline import ABSAPipeline
from hf_absa.inference.segmentation import split_sentences
from hf_absa.models.imktn.transfer import RoutingTransfer

MAX_TOKENS = 40  # A larger map cannot be read.
_TASK_NAMES = {"ae": "aspects", "oe": "opinions", "sc": "sentiment"}


class RoutingMap(NamedTuple):
    """For each source token, the share of its knowledge that each target token gets."""

    tokens: list[str]
    couplings: list[list[float]]


def routes(absa: ABSAPipeline) -> dict[str, str]:
    """Return the model's routes with their readable names; none if it has no routing."""
    transfer = getattr(absa.model, "transfer", None)
    ends = transfer.routes if isinstance(transfer, RoutingTransfer) else {}
    return {route: f"{_TASK_NAMES[source]} → {_TASK_NAMES[target]}" for route, (source, target) in ends.items()}


def routing_map(absa: ABSAPipeline, text: str, route: str) -> RoutingMap | None:
    """Return one route's couplings on the start of a text's first sentence; None if it has no sentence."""
    sentence = next(split_sentences(text), None)
    if sentence is None:
        return None
    window = Aligner(absa.tokenizer, MAX_TOKENS).tokenize([sentence])[0][0]
    with torch.inference_mode():
        output = absa.model(torch.tensor([window.input_ids], device=absa.model.device), output_couplings=True)
    pieces = zip(window.encoding.tokens, window.encoding.offsets, strict=True)
    tokens = [window.segment.text[start:end].strip() or token for token, (start, end) in pieces]
    return RoutingMap(tokens, output.couplings[route][0].tolist())
