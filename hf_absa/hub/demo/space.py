"""Writes the demo as a folder that a Gradio Space can run."""

import shutil
from importlib.metadata import version
from pathlib import Path

from huggingface_hub import SpaceCardData

from hf_absa.folders import new_folder
from hf_absa.hub.cards import CARD_NAME, write_model_card
from hf_absa.hub.staging import copy_checkpoint, copy_library

TITLE = "Aspect-based sentiment analysis"


def write_space(model: str | Path | None, folder: str | Path) -> None:
    """Write the app with copies of the model and of this library, so that the Space depends on no other repository.

    Args:
        model: A checkpoint's folder; None for the bundled model.
        folder: A new or empty folder.
    """
    metadata = SpaceCardData(
        title=TITLE, sdk="gradio", sdk_version=version("gradio"), python_version="3.11", app_file="app.py"
    )
    with new_folder(folder) as space:
        copy_checkpoint(model, space / "model")
        write_model_card(space / "model", model_name="model")
        copy_library(space, extras=["excel"])
        shutil.copyfile(Path(__file__).with_name("space_app.py"), space / "app.py")
        card = f"---\n{metadata.to_yaml()}\n---\n\nThe `hf_absa` demo of [this model](model/{CARD_NAME}).\n"
        (space / CARD_NAME).write_text(card, encoding="utf-8")
