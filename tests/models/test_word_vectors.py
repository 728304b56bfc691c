import numpy as np
import pytest
import torch
from tiny import SMALL_IMKTN, records
from transformers import AutoModel, AutoTokenizer, pipeline

from hf_absa import ABSATrainer, ABSATrainingArguments, IMKTNForABSA, InputError
from hf_absa.data.corpora import racl_word_vector_files
from hf_absa.models.imktn.word_vectors import build_word_cnn, read_racl_vectors, read_text_vectors, words_in

GLOVE = "Soup 9 9\nsoup 1 2\nTasty 3 4\n. . . 5 6\nn't 7 8\n"


@pytest.mark.parametrize(
    "content",
    [GLOVE, "5 2\n" + GLOVE.replace("\n", " \n"), "\ufeff" + GLOVE.replace("\n", "\r\n\r\n"), GLOVE.replace(" ", "\t")],
)
def test_text_files_are_read(content, tmp_path):
    (tmp_path / "vectors.txt").write_bytes(content.encode())
    vectors = {word: vector.tolist() for word, vector in read_text_vectors(tmp_path / "vectors.txt").items()}
    assert vectors == {"soup": [1, 2], "tasty": [3, 4], ". . .": [5, 6], "n't": [7, 8]}
    assert set(read_text_vectors(tmp_path / "vectors.txt", words_in(["SOUP isn't here"]))) == {"soup", "n't"}


@pytest.mark.parametrize(
    ("content", "cause"), [(b"a 1 2\nb 1\n", "Line 2"), (b"1 2\na \xff\xfe", "binary"), (b"", "no word")]
)
def test_bad_files_are_refused(content, cause, tmp_path):
    (tmp_path / "vectors.txt").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_text_vectors(tmp_path / "vectors.txt")


def test_vectors_survive_saving_and_stay_frozen_in_training(tmp_path):
    general = {"soup": np.float32([1, 2]), "n't": np.float32([3, 4])}
    encoder, tokenizer = build_word_cnn(general, {"soup": np.float32([5]), "was": np.float32([6])}, filters=8)
    IMKTNForABSA.from_encoder(encoder, **SMALL_IMKTN).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)

    model, tokenizer = AutoModel.from_pretrained(tmp_path), AutoTokenizer.from_pretrained(tmp_path)
    before = model.encoder.cnn.layers[0][0].weight.clone()
    args = ABSATrainingArguments(tmp_path / "run", num_train_epochs=1, weight_decay=0.1, save_strategy="no")
    ABSATrainer(model, args, processing_class=tokenizer, train_dataset=records()).train()

    vectors = model.get_input_embeddings()(torch.tensor(tokenizer("Soup wasn't gazpacho")["input_ids"]))
    assert vectors.tolist() == [[1, 2, 5], [0, 0, 6], [3, 4, 0], [0, 0, 0]]
    assert not torch.equal(model.encoder.cnn.layers[0][0].weight, before)
    assert len(pipeline("absa", model=model, tokenizer=tokenizer, runtime="torch")(["Soup", ""])) == 2


def test_racl_tables_are_read_by_word(mirror):
    files = racl_word_vector_files("res15")
    vectors = read_racl_vectors(files["vocabulary"], files["general"])
    assert np.array_equal(vectors["food"], np.load(files["general"])[12])


def test_shared_features_pass_through_dropout_once():
    torch.manual_seed(0)
    encoder, _ = build_word_cnn({"soup": np.ones(4, np.float32)}, filters=500, num_hidden_layers=1)
    model = IMKTNForABSA.from_encoder(encoder).train()
    encoder.cnn.apply(lambda layer: hasattr(layer, "bias") and torch.nn.init.constant_(layer.bias, 100))
    shared = []
    model.projection.register_forward_hook(lambda module, inputs, output: shared.append(inputs[0]))
    model(torch.full((2, 5), 2))
    assert (shared[0] == 0).float().mean().item() == pytest.approx(0.5, abs=0.02)
