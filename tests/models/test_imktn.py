import pytest
import torch
from tiny import TOKENIZER_KINDS, tiny_encoder, tiny_imktn
from transformers import AutoModel, AutoTokenizer

from hf_absa import IMKTNConfig, IMKTNForABSA, InputError

TEXTS = ["The soup was tasty but the keyboard is dull.", "Okay wine."]
TASKS = ["ae", "oe", "sc", "ddc", "dsc"]
VARIANTS = [
    {},
    {"rounds": 0},
    {"rounds": 3},
    {"document_transfer": "coarse", "document_attention": "sigmoid"},
    {"position_term": "literal"},
    {"transfer_from": []},
    *({"transfer": kind} for kind in ("concat", "lstm", "attention")),
    *({"transfer_from": [task for task in TASKS if task != off]} for off in TASKS),
]


def inputs_for(tokenizer, texts=TEXTS):
    return tokenizer(texts, padding=True, return_tensors="pt")


def tasks_reaching(model, tokenizer, output):
    """The tasks whose own layers an output depends on."""
    getattr(model(**inputs_for(tokenizer)), output).square().sum().backward()
    return {task for task in TASKS if next(model.task_layers[task].parameters()).grad is not None}


def test_defaults_are_the_papers():
    model = IMKTNForABSA(IMKTNConfig())
    kernels = [[(one.out_features, one.kernel_size) for one in layer] for layer in model.encoder.cnn.layers]
    assert kernels == [[(150, 3), (150, 5)]] * 2
    assert [len(model.task_layers[task].layers) for task in ("ae", "oe", "sc")] == [2, 2, 1]
    assert model.task_layers["ae"].layers[0][0].weight.shape == (300, 5 * 300)
    assert (model.config.dropout, model.config.routing_iterations, model.link_head) == (0.5, 3, None)
    assert set(model.config.loss_weights.values()) == {1.0}


@pytest.mark.parametrize("settings", VARIANTS, ids=str)
def test_every_variant_ignores_padding_and_reloads(settings, tmp_path):
    model, tokenizer = tiny_imktn(**settings)
    model.save_pretrained(tmp_path)
    together = AutoModel.from_pretrained(tmp_path)(**inputs_for(tokenizer))
    alone = model(**inputs_for(tokenizer, TEXTS[1:]))
    for name in ("aspect_logits", "opinion_logits", "sentiment_logits", "domain_logits", "document_sentiment_logits"):
        torch.testing.assert_close(together[name][1, : alone[name].shape[1]], alone[name][0], atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("kind", TOKENIZER_KINDS)
def test_a_pretrained_encoder_keeps_its_weights(kind, tmp_path):
    encoder, tokenizer = tiny_encoder(kind)
    encoder.save_pretrained(tmp_path / "encoder")
    IMKTNForABSA.from_encoder(str(tmp_path / "encoder")).save_pretrained(tmp_path / "model")
    tokenizer.save_pretrained(tmp_path / "model")
    inputs = inputs_for(AutoTokenizer.from_pretrained(tmp_path / "model"))
    reloaded = AutoModel.from_pretrained(tmp_path / "model")
    torch.testing.assert_close(reloaded.encode(**inputs), encoder.eval()(**inputs).last_hidden_state)


@pytest.mark.parametrize(
    ("settings", "output", "expected"),
    [
        ({}, "aspect_logits", {"ae", "oe", "sc", "ddc"}),
        ({}, "opinion_logits", {"ae", "oe", "sc", "ddc"}),
        ({}, "sentiment_logits", {"ae", "oe", "sc", "dsc"}),
        ({"document_transfer": "coarse"}, "aspect_logits", set(TASKS)),
        ({"transfer_from": ["ae", "sc"], "transfer": "concat", "rounds": 2}, "sentiment_logits", {"ae", "sc"}),
        ({"transfer_from": ["ae", "sc"], "rounds": 2}, "sentiment_logits", {"ae", "sc"}),
        ({"transfer_from": [], "rounds": 2}, "opinion_logits", {"oe"}),
    ],
)
def test_knowledge_goes_only_where_the_settings_send_it(settings, output, expected):
    assert tasks_reaching(*tiny_imktn(**{"rounds": 0} | settings), output) == expected


def test_the_loss_is_the_weighted_sum_of_five_cross_entropies():
    weights = {"ae": 1.0, "oe": 2.0, "sc": 3.0, "ddc": 0.5, "dsc": 0.25}
    model, tokenizer = tiny_imktn(loss_weights=weights)
    inputs = inputs_for(tokenizer, TEXTS[:1])
    tags, one = torch.arange(inputs["input_ids"].shape[1]).unsqueeze(0) % 3, torch.tensor([1])
    names = ["aspect", "opinion", "sentiment", "domain", "document_sentiment"]
    labels = dict(zip(names, [tags, 2 - tags, tags, one, one], strict=True))
    output = model(**inputs, **{f"{name}_labels": value for name, value in labels.items()})
    parts = [torch.nn.functional.cross_entropy(output[f"{name}_logits"][0], labels[name][0]) for name in names]
    torch.testing.assert_close(output.loss, sum(w * part for w, part in zip(weights.values(), parts, strict=True)))


def test_document_batches_skip_the_aspect_layers():
    model, tokenizer = tiny_imktn()
    output = model(**inputs_for(tokenizer), domain_labels=torch.tensor([0, 1]))
    assert set(output) == {"loss", "domain_logits", "document_sentiment_logits"}


def test_couplings_share_out_each_source_token():
    model, tokenizer = tiny_imktn()
    inputs = inputs_for(tokenizer)
    couplings = model(**inputs, output_couplings=True).couplings
    assert set(couplings) == {f"{a}_to_{b}" for a in TASKS[:3] for b in TASKS[:3] if a != b}
    torch.testing.assert_close(couplings["oe_to_sc"].sum(-1), inputs["attention_mask"].float())


def test_the_link_head_pools_the_tokens_between_the_spans():
    head = tiny_imktn()[0].link_head
    states = torch.randn(2, 12, 32, requires_grad=True)
    head(states, torch.tensor([[1, 7, 9, 2, 3]])).sum().backward()
    assert states.grad.abs().sum(-1).nonzero().tolist() == [[1, token] for token in (2, 3, 4, 5, 6, 7, 9)]


@pytest.mark.parametrize(
    "settings", [{"transfer": "gru"}, {"transfer_from": ["x"]}, {"task_kernel_size": 4}, {"rounds": -1}]
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(InputError):
        IMKTNConfig(**settings)
