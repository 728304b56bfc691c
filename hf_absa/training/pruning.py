"""Makes a BERT-style encoder faster before it is trained as a student."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel, PreTrainedTokenizerBase

from hf_absa.errors import InputError

_MAX_TOKENS = 64
_BATCH_SIZE = 32


def keep_lowest_layers(encoder: PreTrainedModel, count: int) -> None:
    """Drop the layers above the lowest `count`, in place."""
    del _layers(encoder)[count:]
    encoder.config.num_hidden_layers = len(_layers(encoder))


@torch.no_grad()
def narrow_feed_forward(
    encoder: PreTrainedModel, tokenizer: PreTrainedTokenizerBase, texts: Sequence[str], size: int
) -> None:
    """Keep `size` neurons of each feed-forward block, in place, and refit them to give what all gave on `texts`."""
    layers = _layers(encoder)
    if size >= encoder.config.intermediate_size:
        return
    for layer, activations in zip(layers, _activations(encoder, tokenizer, texts), strict=True):
        expand, contract = layer.intermediate.dense, layer.output.dense
        mean = activations.mean(0)
        # The ridge leaves a neuron's weights as they are where the texts say nothing about it.
        covariance = activations.T.cov().double()
        covariance += 1e-3 * covariance.diagonal().mean() * torch.eye(len(mean))
        with_output = covariance @ contract.weight.T.double()
        kept = _most_telling(covariance, with_output, size)
        weight = torch.linalg.solve(covariance[kept][:, kept], with_output[kept]).T.float()
        _set(contract, weight, contract(mean) - weight @ mean[kept])
        _set(expand, expand.weight[kept], expand.bias[kept])
    encoder.config.intermediate_size = size


def _layers(encoder: PreTrainedModel) -> nn.ModuleList:
    try:
        return encoder.get_submodule("encoder.layer")
    except AttributeError as error:
        raise InputError(f"Only BERT-style encoders can be pruned, and not {encoder.config.model_type}.") from error


def _activations(encoder: PreTrainedModel, tokenizer: PreTrainedTokenizerBase, texts: Sequence[str]) -> list[Tensor]:
    """Return each layer's `(tokens, neurons)`."""
    outputs: list[Tensor] = []
    layers, batches, was_training = _layers(encoder), [], encoder.training
    hooks = [layer.intermediate.register_forward_hook(lambda *call: outputs.append(call[-1])) for layer in layers]
    texts = sorted(texts, key=len)
    for start in range(0, len(texts), _BATCH_SIZE):
        inputs = tokenizer(
            texts[start : start + _BATCH_SIZE],
            padding=True,
            truncation=True,
            max_length=_MAX_TOKENS,
            return_tensors="pt",
        )
        encoder.eval()(**inputs)
        batches.append([output[inputs["attention_mask"].bool()] for output in outputs])
        outputs.clear()
    for hook in hooks:
        hook.remove()
    encoder.train(was_training)
    return [torch.cat(of_layer) for of_layer in zip(*batches, strict=True)]


def _most_telling(covariance: Tensor, with_output: Tensor, count: int) -> list[int]:
    """Pick neurons one at a time: each explains the most of the output that the earlier ones do not."""
    covariance, with_output, kept = covariance.clone(), with_output.clone(), list[int]()
    for _ in range(count):
        gain = with_output.square().sum(1) / covariance.diagonal()
        gain[kept] = -1
        kept.append(best := int(gain.argmax()))
        share = covariance[best] / covariance[best, best]
        with_output.addr_(share, with_output[best].clone(), alpha=-1)
        covariance.addr_(share, covariance[best].clone(), alpha=-1)
    return sorted(kept)


def _set(layer: nn.Linear, weight: Tensor, bias: Tensor) -> None:
    layer.weight, layer.bias = nn.Parameter(weight.contiguous()), nn.Parameter(bias)
    layer.out_features, layer.in_features = weight.shape
