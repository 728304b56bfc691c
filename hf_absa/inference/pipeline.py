"""`pipeline("absa")`."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from functools import cached_property
from itertools import repeat
from typing import Any

from transformers import Pipeline, PreTrainedModel, PreTrainedTokenizerBase

from hf_absa.errors import InputError
from hf_absa.inference.analyzer import Analyzer, Request
from hf_absa.inference.runtimes.base import Runtime
from hf_absa.inference.runtimes.choice import choose_runtime
from hf_absa.inference.runtimes.fingerprint import digest, model_fingerprint
from hf_absa.models.base import ABSAModel
from hf_absa.records import Finding


class ABSAPipeline(Pipeline):
    """Turns reviews into findings, with a checkpoint of either model class.

    Args:
        model: An `IMKTNForABSA` or a `BertForTOWEMRC`.
        tokenizer: Its tokenizer.
        runtime: `int8` or `onnx` (fp32) for ONNX Runtime on the CPU, or `torch`. `auto` is `int8` on a CPU and `torch`
            on any other device.
        **kwargs: `device`, and defaults for the arguments of a call.

    Example:
        >>> import hf_absa
        >>> from transformers import pipeline
        >>> [finding] = pipeline("absa")("The screen is gorgeous.")
        >>> finding["aspect"], finding["opinion"]["text"], finding["sentiment"]
        ({'text': 'screen', 'start': 4, 'end': 10}, 'gorgeous', 'positive')
    """

    _load_tokenizer = True
    _load_processor = _load_image_processor = _load_video_processor = _load_feature_extractor = False

    def __init__(
        self, model: PreTrainedModel, tokenizer: PreTrainedTokenizerBase, runtime: str | Runtime = "auto", **kwargs: Any
    ) -> None:
        if not isinstance(model, ABSAModel):
            raise InputError(f"{model.name_or_path or 'The model'} is a {type(model).__name__}, not an hf_absa model.")
        if isinstance(runtime, str) and runtime in ("int8", "onnx") and kwargs.get("device") is None:
            kwargs["device"] = "cpu"
        super().__init__(model.eval(), tokenizer, **kwargs)
        self.runtime = choose_runtime(model, runtime) if isinstance(runtime, str) else runtime
        self.analyzer = Analyzer(model.config, tokenizer, self.runtime)

    def __call__(self, inputs: str | Iterable[str], batch_size: int | None = None, **kwargs: Any) -> Any:
        """Find aspects, opinions and sentiment.

        Args:
            inputs: One text, or many.
            batch_size: Most sentences in a batch. It changes no result, and the default is the fastest.
            **kwargs: `aspects`: the only aspects to answer for, as names or spans; one list for all texts, or a list
                for each. `threshold`: the least `score` to return; the model's own by default.

        Returns:
            A text's findings, in text order. For a list or a dataset column, a list of those; for a generator, an
            iterator.
        """
        settings = self._forward_params | self._sanitize_parameters(**kwargs)[1]
        batch_size = self._batch_size if batch_size is None else batch_size
        if batch_size is not None and batch_size < 1:
            raise InputError(f"batch_size is {batch_size}, but must be at least 1.")
        # A table would be read as its column names.
        is_table = isinstance(inputs, Mapping) or hasattr(inputs, "columns") or hasattr(inputs, "column_names")
        if is_table or isinstance(inputs, bytes) or not (isinstance(inputs, Iterable) or hasattr(inputs, "__len__")):
            raise InputError(f"The input is not text, or a list or column of texts, but {type(inputs).__name__}.")
        requests = _requests([inputs] if isinstance(inputs, str) else inputs, settings.get("aspects"))
        results = self.analyzer.findings(requests, batch_size, settings.get("threshold"))
        if isinstance(inputs, str):
            [findings] = results
            return findings
        return list(results) if isinstance(inputs, Sized) else results

    @cached_property
    def fingerprint(self) -> str:
        """Identifies all that the findings depend on: weights, tokenizer, runtime and settings."""
        tokenizer = self.tokenizer.backend_tokenizer.to_str()
        return digest(model_fingerprint(self.model), tokenizer, self.runtime.name, repr(self._forward_params))

    def save_pretrained(self, save_directory: str | os.PathLike, **kwargs: Any) -> None:
        """Save the model and tokenizer. The base class would add code that then needs `trust_remote_code`."""
        self.model.save_pretrained(save_directory, **kwargs)
        self.tokenizer.save_pretrained(save_directory, **kwargs)

    def _sanitize_parameters(
        self, aspects: Sequence[Any] | None = None, threshold: float | None = None, **kwargs: Any
    ) -> tuple[dict, dict, dict]:
        if unknown := kwargs.keys() - {"num_workers", "local_files_only"}:
            raise TypeError(f"The absa pipeline has no argument {min(unknown)!r}.")
        if threshold is not None and not 0 <= threshold <= 1:
            raise InputError(f"threshold is {threshold}, but must lie between 0 and 1.")
        settings = {"aspects": aspects, "threshold": threshold}
        return {}, {name: value for name, value in settings.items() if value is not None}, {}

    # The base class's three steps, for one text. A call bypasses them, to batch sentences across texts.

    def preprocess(self, input_: str) -> str:
        return input_

    def _forward(self, input_tensors: str, **settings: Any) -> list[Finding]:
        return self(input_tensors, **settings)

    def postprocess(self, model_outputs: list[Finding]) -> list[Finding]:
        return model_outputs


def _requests(texts: Iterable[str], aspects: Any) -> Iterator[Request]:
    if aspects is not None:
        aspects = [aspects] if isinstance(aspects, str | Mapping) else list(aspects)
    if not aspects or all(isinstance(aspect, str | Mapping) for aspect in aspects):
        yield from zip(texts, repeat(aspects))
        return
    count = 0
    for count, text in enumerate(texts, 1):
        if count > len(aspects):
            break
        own = aspects[count - 1]
        if not (own is None or isinstance(own, Iterable)) or isinstance(own, str | Mapping):
            raise InputError(f"aspects must hold names, or one list for each text, but it holds {own!r}.")
        yield text, own
    if count != len(aspects):
        raise InputError(f"aspects holds {len(aspects)} lists, but needs one for each text.")
