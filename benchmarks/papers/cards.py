"""Keeps the facts of the papers' models, from which `model_cards/generate.py` renders their cards."""

from hf_absa.hub import read_facts
from hf_absa.hub.facts import FACTS_NAME
from papers.runner import ROOT
from papers.runs import Run

DESCRIPTION = (
    "These weights are neither in this repository nor on the Hub: the commands at the end of this card train and "
    "publish them. It is one seed, on a shortened schedule. [The reproduction](../docs/reproduction.md) compares it "
    "with the paper."
)


def keep_facts(run: Run) -> None:
    """Copy the facts of a model that has a card and was trained in this checkout."""
    if run.card and (ROOT / run.folder / FACTS_NAME).exists():
        commands = [run.command.replace(run.folder, run.card), f"hf-absa publish {run.card} YOUR-NAME/{run.card}"]
        facts = read_facts(ROOT / run.folder)
        folder = ROOT / "model_cards/facts" / run.card
        folder.mkdir(parents=True, exist_ok=True)
        facts.updated(model_name=run.card, description=DESCRIPTION, command="\n".join(commands)).save(folder)
