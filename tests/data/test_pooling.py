"""Keeping evaluation text out of training data."""

import random
import string
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hf_absa.data.pooling import HeldOut, pool_corpora

WAITER = "The waiter couldn't find our table for an hour."
HELD_OUT = [WAITER, "Great tea!", "🙂", "It came fast. The hinge cracked within two weeks. Sad."]


@pytest.mark.parametrize(
    ("text", "covered"),
    [
        ("the waiter could n't find our table for an hour", True),
        ("The waiter couldn't find our tables for one hour SMILE", True),
        (f"We came early and hungry. {WAITER} We will not be coming back.", True),
        ("great tea", True),
        ("the hinge cracked within two weeks", True),
        ("🙂", True),
        ("The waiter couldn't have been kinder to our children.", False),
        ("Great tea! The scones were dry, though.", False),
        ("Great team!", False),
        ("Sad.", False),
        ("🙁", False),
        ("", False),
    ],
)
def test_covers(text, covered):
    assert HeldOut(iter(HELD_OUT)).covers(text) is covered


@given(st.text(string.ascii_lowercase, min_size=20, max_size=120), st.data())
def test_the_index_misses_no_copy_with_fewer_edits_than_pieces(text, data):
    copy = list(text)
    for _ in range(len(text) // 10 - 1):
        position = data.draw(st.integers(0, len(copy) - 1))
        copy[position : position + 1] = data.draw(st.sampled_from([[], ["0"], ["0", copy[position]]]))
    assert HeldOut([text]).covers("".join(copy))


def test_a_large_pool_takes_seconds():
    generator = random.Random(0)
    words = ["".join(generator.choices(string.ascii_lowercase, k=generator.randint(2, 7))) for _ in range(300)]
    sentences = [" ".join(generator.choices(words, k=14)) for _ in range(55_000)]
    started = time.process_time()
    held_out = HeldOut(sentences[:15_000])
    assert sum(map(held_out.covers, sentences[14_000:])) == 1000
    assert time.process_time() - started < 10


def corpus(**splits):
    return {split: [{"id": text, "text": text, "findings": []} for text in texts] for split, texts in splits.items()}


@pytest.mark.parametrize(
    ("options", "texts", "removed"),
    [
        ({}, ["Warm bread.", "Loud fan."], (2, 1)),
        ({"also_held_out": ["loud fan"]}, ["Warm bread."], (3, 1)),
        ({"remove_duplicates": False}, ["Warm bread.", "warm bread .", "Loud fan."], (2, 0)),
        ({"remove_held_out": False}, ["Warm bread.", "Flat cola.", "Slow boot.", "Loud fan."], (0, 1)),
    ],
)
def test_pooling_removes_evaluation_texts_across_corpora_and_counts_them(options, texts, removed):
    first = corpus(train=["Warm bread.", "Flat cola."], validation=["slow boot"])
    second = corpus(train=["warm bread .", "Slow boot.", "Loud fan."], test=["FLAT COLA"])
    pool = pool_corpora(iter([first, second]), **options)
    assert [record["text"] for record in pool.records] == texts
    assert (pool.held_out_removed, pool.duplicates_removed) == removed
