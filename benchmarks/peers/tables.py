"""The results as Markdown."""

from typing import Any

from markdown_table import ABSENT, markdown_table

WORKLOADS = {
    "one_sentence": "One sentence, warm",
    "sentences": "Sentences",
    "reviews": "Whole reviews",
    "start": "Start to first result",
}


def markdown(results: dict[str, Any]) -> str:
    """Return the figures, the ratios and the conditions of a run."""
    systems, inputs = results["systems"], results["inputs"]
    figures = markdown_table(
        ["System", "One sentence, ms", "Sentences/s", "Reviews/s", "Start to first result, s", "Aspects a sentence"],
        (_figures(system, inputs) for system in systems.values()),
    )
    ratios = markdown_table(
        ["Default pipeline", "Against", "Times as fast", "Target", "Met"],
        (_ratio(ratio, systems) for ratio in results["ratios"]),
    )
    conditions = (
        f"Threads: {systems['pipeline']['threads']}. "
        f"{inputs['sentences']['texts']} SemEval-2014 restaurant test sentences, with "
        f"{inputs['sentences']['gold_aspects_per_sentence']:.2f} gold aspects each, and {inputs['reviews']['texts']} "
        "Yelp reviews. A count in brackets marks a subset, evenly spaced by length; throughput ratios compare words a "
        "second. Systems other than hf_absa get reviews already split into sentences."
    )
    warning = ["**A quick run: too few inputs to quote.**"] if results["quick"] else []
    return "\n\n".join([*warning, figures, ratios, conditions])


def _figures(system: dict[str, Any], inputs: dict[str, Any]) -> list[str]:
    def cell(workload: str, figure: str) -> str:
        timing = system.get(workload, {})
        if timing.get(figure) is None:
            return ABSENT
        is_subset = workload in inputs and timing["texts"] < inputs[workload]["texts"]
        return _number(timing[figure]) + (f" ({timing['texts']})" if is_subset else "")

    return [
        system["label"],
        cell("one_sentence", "milliseconds"),
        cell("sentences", "texts_per_second"),
        cell("reviews", "texts_per_second"),
        cell("start", "seconds"),
        cell("sentences", "aspects_per_sentence"),
    ]


def _ratio(ratio: dict[str, Any], systems: dict[str, Any]) -> list[str]:
    verdict = [ABSENT] * 2 if ratio["target"] is None else [f"{ratio['target']}×", "yes" if ratio["met"] else "no"]
    return [WORKLOADS[ratio["workload"]], systems[ratio["against"]]["label"], f"{_number(ratio['ratio'])}×", *verdict]


def _number(value: float) -> str:
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"
