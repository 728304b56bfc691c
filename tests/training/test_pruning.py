import pytest
import torch
from tiny import TOKENIZER_KINDS, records, tiny_encoder
from transformers import AutoModel, BertConfig

from hf_absa.training.pruning import keep_lowest_layers, narrow_feed_forward

TEXTS = [one["text"] for one in records()]


@pytest.mark.parametrize("kind", TOKENIZER_KINDS)
def test_narrowing_away_repeated_neurons_changes_nothing(kind, tmp_path):
    encoder, tokenizer = tiny_encoder(kind)
    expand = encoder.eval().encoder.layer[0].intermediate.dense
    expand.weight.data[1::2] = expand.weight.data[::2]
    inputs = tokenizer("A dull soup, on Friday.", return_tensors="pt")
    expected = encoder(**inputs).last_hidden_state

    narrow_feed_forward(encoder, tokenizer, TEXTS, 16)
    encoder.save_pretrained(tmp_path)
    narrowed = AutoModel.from_pretrained(tmp_path)
    assert narrowed.encoder.layer[0].output.dense.weight.shape == (32, 16)
    torch.testing.assert_close(narrowed(**inputs).last_hidden_state, expected, atol=0.02, rtol=0)


def test_fewer_layers_give_the_states_of_the_last_one_kept(tmp_path):
    config = BertConfig(vocab_size=9, hidden_size=8, num_hidden_layers=3, num_attention_heads=2, intermediate_size=8)
    encoder, input_ids = AutoModel.from_config(config).eval(), torch.tensor([[1, 5, 2]])
    expected = encoder(input_ids, output_hidden_states=True).hidden_states[2]
    keep_lowest_layers(encoder, 2)
    encoder.save_pretrained(tmp_path)
    torch.testing.assert_close(AutoModel.from_pretrained(tmp_path)(input_ids).last_hidden_state, expected)
