"""Tiny models and a few labelled sentences, all made here."""

import itertools

from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
from transformers import AutoModel, BertConfig, PreTrainedTokenizerFast, RobertaConfig, XLMRobertaConfig, set_seed

from hf_absa import BertForTOWEMRC, IMKTNForABSA
from hf_absa.records import make_span

ASPECTS = ["soup", "screen", "wine list", "keyboard"]
OPINIONS = {"tasty": "positive", "superb": "positive", "dull": "negative", "not good": "negative", "okay": "neutral"}
TOKENIZER_KINDS = ["wordpiece", "bpe", "unigram"]
SMALL_IMKTN = {"task_size": 16, "capsule_size": 8, "link_size": 16, "link_head": True}


def record(text, *triplets, **fields):
    """Make a record from `(aspect, opinion, sentiment)`, each term at its first place in the text."""

    def span(term):
        return term and make_span(text, text.index(term), text.index(term) + len(term))

    findings = [{"aspect": span(a), "opinion": span(o), "sentiment": sentiment} for a, o, sentiment in triplets]
    return {"id": text, "text": text, "findings": findings, **fields}


def records():
    """44 sentences: 20 with one triplet, 20 with two, and 4 with none."""
    pairs = list(itertools.product(ASPECTS, OPINIONS))
    made = [record(f"The {a} was {o}.", (a, o, OPINIONS[o])) for a, o in pairs]
    for (a, o), (b, p) in zip(pairs, pairs[7:] + pairs[:7], strict=True):
        made.append(record(f"A {o} {a}, but the {b} is {p}.", (a, o, OPINIONS[o]), (b, p, OPINIONS[p])))
    return made + [record(f"We came on a {day}.") for day in ("Monday", "Tuesday", "Friday", "Sunday")]


def documents():
    stars = {"positive": 5, "neutral": 3, "negative": 1}
    return [
        record(
            f"We came back. The {a} was {o}.",
            annotated=[],
            meta={"stars": stars[OPINIONS[o]], "domain": "restaurant" if a in ("soup", "wine list") else "electronics"},
        )
        for a, o in itertools.product(ASPECTS, OPINIONS)
    ]


def tiny_tokenizer(kind="wordpiece"):
    """A tokenizer with a fixed vocabulary, in which some words are whole and the others fall into pieces."""
    specials = ["[CLS]", "[PAD]", "[SEP]", "[UNK]"]
    letters = list("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.,!?'/")
    words = (
        "the was is but soup screen wine list key tasty super dull not good okay aspect target opinion words".split()
    )
    if kind == "wordpiece":
        vocabulary = [*specials, *letters, *words, *(f"##{piece}" for piece in [*letters, "board"])]
        backend = Tokenizer(models.WordPiece({token: i for i, token in enumerate(vocabulary)}, unk_token="[UNK]"))
        backend.normalizer, backend.pre_tokenizer = normalizers.BertNormalizer(), pre_tokenizers.BertPreTokenizer()
    elif kind == "bpe":
        merges = list(dict.fromkeys((f"Ġ{word[:i]}", word[i]) for word in words for i in range(len(word))))
        vocabulary = [*specials, *sorted(pre_tokenizers.ByteLevel.alphabet()), *map("".join, merges)]
        backend = Tokenizer(models.BPE({token: i for i, token in enumerate(vocabulary)}, merges))
        backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    else:
        pieces = [*specials, "▁", *letters, "board", "s.", *(f"▁{word}" for word in words)]
        backend = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=3))
        backend.normalizer, backend.pre_tokenizer = normalizers.NFKC(), pre_tokenizers.Metaspace()
    backend.post_processor = processors.TemplateProcessing(
        single="[CLS] $A [SEP]", pair="[CLS] $A [SEP] $B:1 [SEP]:1", special_tokens=[("[CLS]", 0), ("[SEP]", 2)]
    )
    names = dict(zip(["cls_token", "pad_token", "sep_token", "unk_token"], specials, strict=True))
    return PreTrainedTokenizerFast(tokenizer_object=backend, **names)


def tiny_encoder(kind="wordpiece", dropout=0.0):
    """A one-layer BERT, RoBERTa or XLM-RoBERTa, with its tokenizer."""
    set_seed(0)
    tokenizer = tiny_tokenizer(kind)
    config = {"wordpiece": BertConfig, "bpe": RobertaConfig, "unigram": XLMRobertaConfig}[kind](
        vocab_size=len(tokenizer),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
        type_vocab_size=2 if kind == "wordpiece" else 1,
        pad_token_id=1,
        initializer_range=0.2,
        hidden_dropout_prob=dropout,
        attention_probs_dropout_prob=dropout,
    )
    return AutoModel.from_config(config), tokenizer


def tiny_imktn(kind="wordpiece", dropout=0.0, **settings):
    encoder, tokenizer = tiny_encoder(kind, dropout)
    return IMKTNForABSA.from_encoder(encoder, dropout=dropout, **SMALL_IMKTN | settings).eval(), tokenizer


def tiny_mrc(kind="wordpiece", dropout=0.0, **settings):
    encoder, tokenizer = tiny_encoder(kind, dropout)
    return BertForTOWEMRC.from_encoder(encoder, dropout=dropout, **settings).eval(), tokenizer
