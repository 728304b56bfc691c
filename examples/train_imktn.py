"""Trains IMKTN (Liang et al., 2021): document pre-training, then aspect and document epochs in turn.

    python examples/train_imktn.py --dataset_config_name res15 --output_dir runs/imktn-res15
    python examples/train_imktn.py --model_name_or_path cnn --dataset_config_name res15 --num_train_epochs 80
    accelerate launch --config_file examples/accelerate/multi_gpu.yaml examples/train_imktn.py

It takes every flag of `ABSATrainingArguments`. Run the same command again to resume. Ablations are model settings:
`--config_overrides '{"transfer": "lstm"}'`.
"""

import random
import sys
from dataclasses import dataclass, field
from itertools import islice

from transformers import HfArgumentParser, PreTrainedModel, PreTrainedTokenizerBase, set_seed

from hf_absa import ABSATrainer, ABSATrainingArguments, IMKTNConfig, IMKTNForABSA, InputError, load_corpus
from hf_absa.data.corpora import racl_word_vector_files
from hf_absa.data.pooling import HeldOut
from hf_absa.models.imktn.word_vectors import build_word_cnn, read_racl_vectors, read_text_vectors, words_in
from hf_absa.records import Record, annotated_layers
from hf_absa.training.experiment import ExperimentArguments, leave_ranks, load_model, run_experiment

PAPER_ROUNDS = {"res14": 1, "lap14": 2, "res15": 4}
DOCUMENT_CORPORA = {"restaurant": ("yelp", "restaurants"), "electronics": ("amazon", "electronics")}


@dataclass
class Arguments(ExperimentArguments):
    """The encoder and the corpora. `--model_name_or_path cnn` is the paper's CNN over word vectors."""

    dataset_name: str = "racl"
    max_document_samples: int | None = field(
        default=None, metadata={"help": "Rated reviews in all; 0 for none. Default: as many as training records."}
    )
    general_vectors: str | None = field(default=None, metadata={"help": "GloVe or word2vec text; default: RACL's."})
    domain_vectors: str | None = field(default=None, metadata={"help": "Likewise, in-domain."})


def load_documents(experiment: Arguments, count: int, held_out: HeldOut) -> list[Record]:
    """Return reviews of both domains. As in the paper, only those of the corpus's own domain teach sentiment."""
    name = experiment.dataset_config_name or ""
    own_domain = "electronics" if "lap" in name or name == "electronics" else "restaurant"
    documents: list[Record] = []
    for domain, corpus in DOCUMENT_CORPORA.items() if count else ():
        reviews = load_corpus(*corpus)["train"].to_list()
        random.Random(0).shuffle(reviews)
        for review in islice((one for one in reviews if not held_out.covers(one["text"])), (count + 1) // 2):
            documents.append(review if domain == own_domain else {**review, "meta": {"domain": domain}})
    return documents


def load_word_cnn(
    experiment: Arguments, records: list[Record], dropout: float
) -> tuple[PreTrainedModel, PreTrainedTokenizerBase]:
    """Build the CNN encoder. Text files are cut down to the words of the corpora, as RACL's tables are."""
    if experiment.general_vectors:
        words = words_in(record["text"] for record in records)
        paths = filter(None, [experiment.general_vectors, experiment.domain_vectors])
        return build_word_cnn(*(read_text_vectors(path, words) for path in paths), dropout=dropout)
    if experiment.dataset_name != "racl" or experiment.domain_vectors:
        raise InputError("The CNN encoder needs --general_vectors, except with RACL's corpora and tables.")
    files = racl_word_vector_files(experiment.dataset_config_name)
    general = read_racl_vectors(files.get("general_vocabulary", files["vocabulary"]), files["general"])
    return build_word_cnn(general, read_racl_vectors(files["vocabulary"], files["domain"]), dropout=dropout)


def main() -> None:
    """Train, score on dev and test, and save."""
    parser = HfArgumentParser((Arguments, ABSATrainingArguments), description=__doc__)
    parser.set_defaults(output_dir="runs/imktn", num_train_epochs=10, max_document_tokens=128)
    experiment, args = parser.parse_args_into_dataclasses()

    with args.main_process_first():
        train, dev, test = experiment.load_splits()
        count = len(train) if experiment.max_document_samples is None else experiment.max_document_samples
        documents = load_documents(experiment, count, HeldOut(record["text"] for record in dev + test))
    defaults = {
        "rounds": PAPER_ROUNDS.get(experiment.dataset_config_name, 1),
        "link_head": any("links" in annotated_layers(record) for record in train),
    }
    settings = experiment.model_settings(IMKTNConfig)
    set_seed(args.seed)
    if experiment.model_name_or_path == "cnn":
        dropout = IMKTNConfig(**settings).dropout
        encoder, tokenizer = load_word_cnn(experiment, train + dev + test + documents, dropout)
        model = IMKTNForABSA.from_encoder(encoder, **defaults | settings)
    else:
        model, tokenizer = load_model(IMKTNForABSA, experiment.model_name_or_path, settings, defaults)
    trainer = ABSATrainer(
        model, args, processing_class=tokenizer, train_dataset=train, eval_dataset=dev, document_dataset=documents
    )
    trainer.log_metrics("all", run_experiment(trainer, experiment, test))
    leave_ranks()


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(str(error))
