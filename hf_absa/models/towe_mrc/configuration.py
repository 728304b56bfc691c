"""Settings of the reading-comprehension model."""

import re
from dataclasses import field
from typing import Any

from hf_absa.errors import InputError
from hf_absa.models.base import ABSAConfig

QUESTIONS = {
    "towe": "Opinion words oriented to aspect target {aspect}?",
    "oate": "Aspect targets related to opinion words {opinion}?",
    "prc": "Are opinion words {opinion} oriented to aspect target {aspect}?",
    "aspects": "aspect targets in this review",
}
_SLOT = re.compile(r"\{(aspect|opinion)\}")


class TOWEMRCConfig(ABSAConfig):
    """Settings of `BertForTOWEMRC`.

    Args:
        questions: The template of each view (`towe`, `oate`, `prc`) and of aspect extraction (`aspects`), with the
            slots `{aspect}` and `{opinion}`. Those left out keep their default.
        dropout: Applied to the encoder's states.
    """

    model_type = "towe-mrc"

    questions: dict[str, str] = field(default_factory=dict)
    dropout: float = 0.1

    def __post_init__(self, **kwargs: Any) -> None:
        self.questions = QUESTIONS | self.questions
        for view, template in self.questions.items():
            if view not in QUESTIONS:
                raise InputError(f"There is no question {view!r}: the questions are {', '.join(QUESTIONS)}.")
            if set(_SLOT.findall(template)) != set(_SLOT.findall(QUESTIONS[view])):
                raise InputError(f"The question {template!r} needs the same slots as {QUESTIONS[view]!r}.")
        super().__post_init__(**kwargs)

    @property
    def reported_layers(self) -> list[str]:
        """The layers of a record that this model fills."""
        return ["aspects", "opinions", "links"]

    def question(self, view: str, **terms: str) -> str:
        """Fill a view's template with `aspect=` and `opinion=`."""
        return _SLOT.sub(lambda slot: terms[slot[1]], self.questions[view])
