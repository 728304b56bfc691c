from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tiny import TOKENIZER_KINDS, tiny_tokenizer

from hf_absa.inference.alignment import Aligner, Word
from hf_absa.inference.decoding import decode_spans
from hf_absa.inference.segmentation import split_sentences

PIECES = [
    "soup",
    "Keyboards",
    " ",
    "  ",
    ". ",
    "!",
    "\n",
    "\r\n",
    "<br />",
    "&amp;",
    "é",
    "e\u0301",
    "😀",
    "寿司",
    "n’t",
    "[SEP]",
    "\0",
    "\ud83d",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=60).map("".join)
ALIGNERS = {kind: Aligner(tiny_tokenizer(kind), max_tokens=24) for kind in TOKENIZER_KINDS}


def windows(text, kind):
    return [one for some in ALIGNERS[kind].tokenize(list(split_sentences(text))) for one in some]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Good tea.", " Bad cake!", " Why?", " Who knows"],
        ["It was hot.", "The fan broke.", "I left."],
        ["nice case.", " weak hinge."],
        ["Dr. Lee, i.e. the owner, paid $4.50 at shop.example on St. Marks."],
        ["The view... amazing (really!) and cheap ."],
        ["Pros: light\n", "Cons: loud\r\n", "- hot"],
        ["a line that\nwraps"],
        ['He said "go."', " We went."],
        ["好吃。", "太贵。"],
    ],
)
def test_sentences(sentences):
    assert [one.text for one in split_sentences("".join(sentences))] == [one.strip() for one in sentences]


def test_markup_is_blanked_in_place():
    found = [(one.start, one.text) for one in split_sentences("<p>A <b>big</b> cup &amp; lid<br/>x <3 it’s")]
    assert found == [(3, "A    big     cup &     lid"), (34, "x <3 it's")]


@pytest.mark.parametrize("kind", TOKENIZER_KINDS)
@given(text=TEXTS)
def test_windows_fit_and_each_letter_has_one_owner(kind, text):
    found = windows(text, kind)
    assert all(len(one.input_ids) <= 24 or len(one.segment.text) == 1 for one in found)
    assert all(a.segment.owned.stop <= b.segment.owned.start for a, b in pairwise(found))
    for at in (at for at in range(len(text)) if text.startswith("soup", at)):
        [owner] = [one.segment for one in found if at in one.segment.owned]
        assert owner.text[at - owner.start] == "s"


@pytest.mark.parametrize("kind", TOKENIZER_KINDS)
@given(text=TEXTS)
def test_words_are_in_order_and_start_on_their_own_token(kind, text):
    for one in windows(text, kind):
        assert all(a.end <= b.start and a.last_token < b.first_token for a, b in pairwise(one.words))
        for word in one.words:
            start, end = one.encoding.offsets[word.first_token]
            assert start < word.end - one.segment.start and end > word.start - one.segment.start
            assert one.covering((word.start, word.start + 1)) == word


def test_a_special_token_in_a_review_is_text():
    assert windows("soup [SEP] tea", "wordpiece")[0].input_ids.count(tiny_tokenizer().sep_token_id) == 1


@pytest.mark.parametrize("kind", TOKENIZER_KINDS)
def test_words(kind):
    text = "  cre\u0300me/tea 4K"
    assert [text[word.start : word.end] for word in windows(text, kind)[0].words] == ["cre\u0300me", "/", "tea", "4K"]


def test_tags_are_read_off_first_tokens():
    outside, begin, inside = [0.8, 0.1, 0.1], [0.1, 0.7, 0.2], [0.1, 0.3, 0.6]
    words = [Word(0, 1, 0, 1), Word(2, 3, 2, 2), Word(4, 5, 3, 3), Word(6, 7, 4, 4), Word(8, 9, 5, 5)]
    spans = decode_spans(words, [begin, outside, inside, begin, outside, inside])
    assert [span for span, _ in spans] == [Word(0, 3, 0, 2), words[2], words[4]]
    assert [probability for _, probability in spans] == pytest.approx([0.7 * 0.6 * 0.8, 0.7 * 0.9, 0.6])
