"""The facts of a model: kept as JSON beside its weights, and all that its card is rendered from."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self

from hf_absa.data.corpora import BUILDERS
from hf_absa.errors import InputError
from hf_absa.hub.redaction import public_command, redact

FACTS_NAME = "model_facts.json"
EXAMPLES = (
    "The dumplings were delicious, but the service was slow.",
    "Great keyboard, although the battery life is disappointing.",
    "We went there on a Sunday with my parents.",
)


@dataclass
class TrainingData:
    """Data that a model learned from.

    Attributes:
        name: What the card calls it.
        records: How many records were used.
        note: How it was used, or who labelled it, such as "model-labelled by the teacher".
        license: The terms it comes under.
        homepage: Where it is published.
        citation: The work of the people who made it.
    """

    name: str
    records: int | None = None
    note: str = ""
    license: str = "unknown"
    homepage: str = ""
    citation: str = ""

    @classmethod
    def from_corpus(cls, name: str, config: str, records: int | None = None, note: str = "") -> Self:
        """Describe a corpus of `load_corpus`, with its source, licence and citation."""
        builder = BUILDERS.get(name)
        if not (builder and builder.REPOSITORY and config in builder.CONFIGS):
            raise InputError(f"There is no public corpus {name}/{config}.")
        source = builder.REPOSITORY
        return cls(f"{name}/{config}", records, note, source.license, source.homepage, builder.CITATION)


@dataclass
class Result:
    """Scores on one split of a dataset.

    Attributes:
        dataset: What the card calls it.
        split: Such as `test`.
        metrics: Fractions, as `score_records`, `trainer.predict` or `hf-absa evaluate --json` give them. The F1 scores
            and the false-alarm rate are kept.
    """

    dataset: str
    split: str
    metrics: dict[str, Any]

    def __post_init__(self) -> None:
        scores = {name.removeprefix("eval_").removeprefix("test_"): value for name, value in self.metrics.items()}
        self.metrics = {
            name: round(float(value), 4) for name, value in scores.items() if name.endswith(("_f1", "_false_alarms"))
        }
        if not self.metrics or not all(0 <= value <= 1 for value in self.metrics.values()):
            raise InputError(f"The result on {self.dataset} needs scores such as `triplet_f1`, between 0 and 1.")


@dataclass
class Facts:
    """What a card says. Absolute paths and Hub tokens are removed from all but the examples on saving.

    Attributes:
        model_name: The card's title: the folder's name, or `owner/name` once it is published.
        bundled: Whether this is the model that `pipeline("absa")` loads by itself.
        description: An opening paragraph, in Markdown.
        language: The language of the training text.
        license: The model's licence, as a Hub identifier such as `apache-2.0`.
        tags: Further Hub tags.
        base_model: The Hub repository that training started from.
        datasets: What it learned from.
        results: How it scores.
        limits: Its known limits, each in Markdown.
        command: What reproduces it: text, or a list of words such as `sys.argv`, whose files lose their folders.
        settings: The training arguments that decide the weights.
        examples: Texts for the widget and the usage snippet.
        example_findings: The saved model's findings in each example.
        architecture: The saved model's class, size and abilities.
        versions: The libraries that trained it.
    """

    model_name: str = ""
    bundled: bool = False
    description: str = ""
    language: str | list[str] = "en"
    license: str = "unknown"
    tags: Sequence[str] = ()
    base_model: str | None = None
    datasets: Sequence[TrainingData] = ()
    results: Sequence[Result] = ()
    limits: Sequence[str] = ()
    command: str | Sequence[str] = ""
    settings: dict[str, Any] = field(default_factory=dict)
    examples: Sequence[str] = EXAMPLES
    example_findings: Sequence[Any] = ()
    architecture: dict[str, Any] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.tags, self.limits, self.examples = map(_as_list, (self.tags, self.limits, self.examples))
        self.datasets = [_as_instance(TrainingData, one) for one in _as_list(self.datasets)]
        self.results = [_as_instance(Result, one) for one in _as_list(self.results)]
        if not isinstance(self.command, str):
            self.command = public_command(self.command)
        if not self.examples:
            raise InputError("A model card needs at least one example.")

    def updated(self, **changes: Any) -> Self:
        """Return a copy with some facts replaced."""
        names = [fact.name for fact in fields(self)]
        if unknown := changes.keys() - set(names):
            raise InputError(f"A model card has no fact {min(unknown)!r}: choose from {', '.join(names)}.")
        return replace(self, **changes)

    def save(self, folder: str | Path) -> None:
        """Write the facts file into a model's folder."""
        # Findings count characters of the examples, which are therefore kept as given.
        facts = redact(asdict(self)) | {"examples": self.examples, "example_findings": self.example_findings}
        Path(folder, FACTS_NAME).write_text(json.dumps(facts, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def read_facts(folder: str | Path) -> Facts:
    """Return the facts in a model's folder; empty ones if it has no facts file."""
    file = Path(folder, FACTS_NAME)
    if not file.exists():
        return Facts()
    try:
        return Facts().updated(**json.loads(file.read_bytes()))
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(f"{file} cannot be read: {str(error).rstrip('.')}.") from error


def _as_list(values: Any) -> list:
    return [values] if isinstance(values, str | TrainingData | Result) else list(values)


def _as_instance(kind: type, value: Any) -> Any:
    if not isinstance(value, kind | dict):
        raise InputError(f"A model card needs a {kind.__name__} in place of {value!r:.60}.")
    return kind(**value) if isinstance(value, dict) else value
