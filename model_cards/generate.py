"""Writes the cards in this folder from recorded facts.

python model_cards/generate.py
"""

from pathlib import Path

from hf_absa.hub import read_facts, render_card

FOLDER = Path(__file__).resolve().parent


def cards() -> dict[str, str]:
    """Return each card by its file name."""
    recorded = map(read_facts, [FOLDER.parent / "hf_absa/pretrained", *FOLDER.glob("facts/*")])
    return {f"{facts.model_name}.md": render_card(facts) for facts in recorded}


if __name__ == "__main__":
    for name, card in cards().items():
        (FOLDER / name).write_text(card, encoding="utf-8")
