"""The project's speed targets, as ratios between systems timed in one run."""

from typing import Any

# The workload, the rival, and how many times faster the default pipeline must be.
TARGETS = (
    ("sentences", "setfit_absa", 35),
    ("sentences", "reference", 35),
    ("reviews", "setfit_absa", 35),
    ("reviews", "reference", 35),
    ("one_sentence", "setfit_absa", 5),
    ("start", "setfit_absa", 1),
    *((workload, "pyabsa_atepc", None) for workload in ("sentences", "reviews", "one_sentence", "start")),
)


def compare(systems: dict[str, dict[str, Any]]) -> list[dict[str, Any]]:
    """Return the default pipeline's speed-up over each rival that was timed, with the target where there is one."""
    ratios = []
    for workload, rival, target in TARGETS:
        if rival in systems:
            ratio = _speed(systems["pipeline"], workload) / _speed(systems[rival], workload)
            met = None if target is None else ratio >= target
            ratios.append({"workload": workload, "against": rival, "ratio": ratio, "target": target, "met": met})
    return ratios


def _speed(system: dict[str, Any], workload: str) -> float:
    if workload == "start":
        return 1 / system[workload]["seconds"]
    if workload == "one_sentence":
        return 1 / system[workload]["milliseconds"]
    # In words, so that a subset whose texts are a little longer or shorter does not tilt the ratio.
    return system[workload]["words_per_second"]
