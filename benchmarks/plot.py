"""Draws the README's plot of accuracy against speed, from the recorded results.

python benchmarks/plot.py
"""

import json

import matplotlib.pyplot as plt
from recording import RESULTS

# Mean triplet F1 on the four ASTE-V2 test sets, from Zhang et al. (2022), who propose BDTF.
PUBLISHED = {"BDTF": 68.6, "EMC-GCN": 65.2}
OURS, GREY = "#1a6fb5", "#6b6b6b"


def main() -> None:
    """Write `docs/accuracy-speed.svg`."""
    accuracy, speed = (json.loads((RESULTS / f"{name}.json").read_bytes()) for name in ("accuracy", "speed"))
    per_second = {name: system["sentences"]["texts_per_second"] for name, system in speed["systems"].items()}
    plt.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "hf_absa", "font.family": "sans-serif"}
    figure, axes = plt.subplots(figsize=(7.2, 3.4), layout="constrained")

    points = [("hf_absa", per_second["pipeline"], 100 * accuracy["mean_aste_triplet_f1"], OURS, "o")]
    points += [(f"{name} (BERT-base)", per_second["reference"], f1, GREY, "<") for name, f1 in PUBLISHED.items()]
    for name, x, y, colour, marker in points:
        axes.plot(x, y, marker, color=colour, markersize=9)
        axes.annotate(f"{name}\n{y:.1f}", (x, y), (9, 0), textcoords="offset points", va="center", color=colour)
    for name in ("pyabsa_atepc", "setfit_absa"):
        axes.axvline(per_second[name], color=GREY, linestyle=":", linewidth=1)
        label = f"{speed['systems'][name]['label']}\n(no triplets)"
        axes.annotate(label, (per_second[name], 72.8), (4, 0), textcoords="offset points", va="top", color=GREY)

    axes.set(xscale="log", xlim=(2, 8000), ylim=(63, 73), ylabel="Triplet F1, mean of ASTE-V2")
    axes.set_xlabel(f"Sentences a second on {speed['machine']['cores']} CPU cores (◀ at most: the encoder alone)")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(RESULTS.parents[1] / "docs" / "accuracy-speed.svg", metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
