"""Trains PyABSA's FAST_LCF_ATEPC just long enough that it extracts a realistic number of aspects."""

import re
import shutil
import time
from pathlib import Path
from typing import Any

from pyabsa import AspectTermExtraction, ModelSaveOption
from pyabsa.utils.file_utils.file_utils import save_model

from ..exchange import serve

SENTENCES = 200
# PyABSA pads every sentence to `max_seq_len`, so short sentences and a low limit buy the most steps.
MOST_WORDS = 16
SETTINGS = {"max_seq_len": 28, "num_epoch": 1, "batch_size": 8, "learning_rate": 1e-4, "dropout": 0.1}
_WORD = re.compile(r"\w+|[^\w\s]")


def train(records: list[dict[str, Any]], encoder: str, spacy_model: str, model: str) -> dict[str, Any]:
    """Train on the first short records, save to the folder `model`, and say how."""
    short = [record for record in records if len(_WORD.findall(record["text"])) <= MOST_WORDS]
    folder = Path("atepc_dataset")
    folder.mkdir()
    # Its trainer insists on a test file, and sizes the sentiment head by the labels in that.
    one_of_each = {record["findings"][0]["sentiment"]: record for record in short[SENTENCES:]}
    for split, chosen in {"train": short[:SENTENCES], "test": one_of_each.values()}.items():
        (folder / f"{split}.dat.atepc").write_text("".join(map(_examples, chosen)), encoding="utf-8")

    config = AspectTermExtraction.ATEPCConfigManager.get_atepc_config_english()
    default_length = config.max_seq_len
    config.model = AspectTermExtraction.ATEPCModelList.FAST_LCF_ATEPC
    unobserved = {"log_step": 10**9, "cache_dataset": False}
    for name, value in (SETTINGS | unobserved | {"pretrained_bert": encoder, "spacy_model": spacy_model}).items():
        setattr(config, name, value)
    trainer = AspectTermExtraction.ATEPCTrainer(
        config, str(folder), checkpoint_save_mode=ModelSaveOption.DO_NOT_SAVE_MODEL, auto_device="cpu"
    )

    extractor = trainer.inference_model
    extractor.config.max_seq_len = default_length
    extractor.config.save_mode = ModelSaveOption.SAVE_MODEL_STATE_DICT
    shutil.rmtree(model, ignore_errors=True)
    save_model(extractor.config, extractor.model, extractor.tokenizer, f"{model}/")
    return {
        "architecture": config.model.__name__,
        "sentences": SENTENCES,
        "training": SETTINGS | {"most_words": MOST_WORDS},
        "max_seq_len": default_length,
        "cpu_seconds": round(time.process_time()),
    }


def _examples(record: dict[str, Any]) -> str:
    """PyABSA's format: the sentence once for each aspect, with all aspects' tags but only that one's polarity."""
    words = list(_WORD.finditer(record["text"]))
    tags, polarities = ["O"] * len(words), []
    for finding in record["findings"]:
        start, end = finding["aspect"]["start"], finding["aspect"]["end"]
        inside = [index for index, word in enumerate(words) if word.start() < end and word.end() > start]
        for index in inside:
            tags[index] = "B-ASP" if index == inside[0] else "I-ASP"
        polarities.append([finding["sentiment"].title() if index in inside else "-100" for index in range(len(words))])
    return "".join(
        "".join(f"{word[0]} {tag} {label}\n" for word, tag, label in zip(words, tags, labels, strict=True)) + "\n"
        for labels in polarities
    )


if __name__ == "__main__":
    serve(train)
