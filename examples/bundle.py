"""Makes the model that `distill.py` trained the bundled one: stores it in fp16, scores it, and writes its card.

python examples/bundle.py [runs/student] && python model_cards/generate.py
"""

import argparse
import json
import shutil
from pathlib import Path

import public_data
from safetensors.torch import load_file, save_file

from hf_absa import BUNDLED_MODEL, load_corpus
from hf_absa.hub import Result, write_model_card
from hf_absa.inference.loading import load_pipeline
from hf_absa.metrics import score_records

FILES = ("config.json", "model_facts.json", "modeling_hf_absa.py", "tokenizer_config.json")
SCORED_ON = [*public_data.ASTE, ("asote", "rest14"), ("asote", "lapt14"), ("dmaste", "beauty")]
DESCRIPTION = (
    "Its encoder is the lowest four layers of MiniLM-L6. It was distilled from a RoBERTa-large teacher that learned "
    "from human-labelled corpora. Most of its training sentences are model-labelled, by that teacher. No dev or test "
    "sentence is in any training text, and no beauty review is. It uses more training data than published systems, "
    "which train on one benchmark each. These weights were made in two rounds, each with its own labels from the "
    "teacher; the command below runs the second round's recipe from the start, so its result will differ."
)
LIMITS = [
    "It reads English only.",
    "Opinions follow SemEval's convention of a word or two. DMASTE's are long phrases, so on that corpus only the "
    "aspect and ABSA scores mean much.",
    "The reviews that it learned from belong to Yelp, Amazon and others. Check their terms before commercial use.",
]


def store_compactly(source: Path, target: Path) -> None:
    """Copy a checkpoint at half its size. Its config still says fp32, so that is how it loads."""
    target.mkdir(exist_ok=True)
    for name in FILES:
        shutil.copyfile(source / name, target / name)
    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    (target / "tokenizer.json").write_text(json.dumps(tokenizer, separators=(",", ":")))
    weights = {name: tensor.half() for name, tensor in load_file(source / "model.safetensors").items()}
    save_file(weights, target / "model.safetensors", {"format": "pt"})


def main() -> None:
    """Store, score and describe."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", type=Path, default=Path("runs/student"))
    store_compactly(parser.parse_args().model, Path(BUNDLED_MODEL))

    absa, results = load_pipeline(), []
    for name in SCORED_ON:
        gold = load_corpus(*name)["test"].to_list()
        scores = score_records(gold, absa([record["text"] for record in gold]))
        del scores["towe_f1"]  # That score is for given aspects.
        results.append(Result("/".join(name), "test", scores))
    write_model_card(
        BUNDLED_MODEL,
        model_name="bundled",
        bundled=True,
        license="apache-2.0",
        description=DESCRIPTION,
        results=results,
        limits=LIMITS,
        command="python examples/distill.py && python examples/bundle.py",
    )


if __name__ == "__main__":
    main()
