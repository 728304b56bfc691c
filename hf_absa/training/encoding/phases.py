"""Gives each phase the examples that its objective and the model class call for."""

from transformers import PreTrainedTokenizerBase

from hf_absa.errors import InputError
from hf_absa.inference.alignment import Aligner
from hf_absa.models.base import ABSAConfig
from hf_absa.models.imktn import IMKTNConfig
from hf_absa.training.arguments import ABSATrainingArguments
from hf_absa.training.encoding.imktn import encode_documents, encode_sentence
from hf_absa.training.encoding.segments import Example, label_segments
from hf_absa.training.encoding.towe_mrc import encode_questions
from hf_absa.training.schedules import Phase


class PhaseEncoder:
    """Encodes each set of records once, however many phases use it."""

    def __init__(self, config: ABSAConfig, tokenizer: PreTrainedTokenizerBase, args: ABSATrainingArguments) -> None:
        self._config, self._tokenizer, self._args = config, tokenizer, args
        self._aligner = Aligner(tokenizer, config.max_segment_tokens)
        self._encoded: dict[tuple[str, int], list[Example]] = {}

    def examples(self, phase: Phase) -> list[Example]:
        """Return the examples of a `findings` or `documents` phase."""
        key = phase.objective, id(phase.records)
        if key not in self._encoded:
            self._encoded[key] = self._encode(phase)
        if not self._encoded[key]:
            raise InputError(f"The records of a {phase.objective} phase hold no labels that this model can learn.")
        return self._encoded[key]

    def views(self, phase: Phase) -> dict[str, list[Example]]:
        """Return the examples of each view of a `views` phase."""
        if isinstance(self._config, IMKTNConfig):
            raise InputError("IMKTN has no views phase.")
        return self._questions(phase, self._args.views)

    def _encode(self, phase: Phase) -> list[Example]:
        match phase.objective, isinstance(self._config, IMKTNConfig):
            case "findings", True:
                segments = label_segments(phase.records, self._aligner)
                return [encode_sentence(segment, self._config) for segment in segments if segment.layers]
            case "documents", True:
                return encode_documents(phase.records, self._tokenizer, self._config, self._args.max_document_tokens)
            case "findings", False:
                views = self._questions(phase, ["towe", "aspects"] if self._args.aspect_questions else ["towe"])
                return [example for examples in views.values() for example in examples]
        raise InputError(f"A {self._config.model_type} model has no {phase.objective} phase.")

    def _questions(self, phase: Phase, views: list[str]) -> dict[str, list[Example]]:
        segments = list(label_segments(phase.records, self._aligner))
        return {view: encode_questions(segments, view, self._aligner, self._config) for view in views}
