"""Serves a model on Inference Endpoints. Published beside the weights and a copy of hf_absa, which it imports."""

from typing import Any

from hf_absa.errors import InputError
from hf_absa.inference.loading import load_pipeline


class EndpointHandler:
    """Answers `{"inputs": text or texts, "parameters": {"aspects": [...], "threshold": 0.5}}` with findings."""

    def __init__(self, path: str = ".", runtime: str = "auto") -> None:
        self.absa = load_pipeline(path, runtime=runtime)

    def __call__(self, data: dict[str, Any]) -> list:
        parameters = data.get("parameters") or {}
        if not isinstance(data.get("inputs"), str | list) or not isinstance(parameters, dict):
            raise InputError("The request needs a text or a list of texts as `inputs`, and an object as `parameters`.")
        if unknown := parameters.keys() - {"aspects", "threshold"}:
            raise InputError(f"There is no parameter {min(unknown)!r}: choose from aspects, threshold.")
        return self.absa(data["inputs"], **parameters)
