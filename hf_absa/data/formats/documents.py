"""Texts without spans: reviews with their stars, and unlabelled sentences."""

import csv
import io
from pathlib import Path

from hf_absa.data.formats.parsing import expecting, make_record, numbered_lines, parallel_lines, read_text
from hf_absa.records import Record

RESTAURANT = "restaurant"


def read_amazon(path: Path, domain: str) -> list[Record]:
    """Read `stars #### review` lines."""
    records = []
    for number, line in numbered_lines(path):
        with expecting("stars #### review", path, number):
            stars, text = line.split("####", 1)
            records.append(_rated(number, text.strip(), stars, domain))
    return records


def read_yelp(path: Path) -> list[Record]:
    """Read CSV rows of text, business category and stars; the category, in lower case, is the domain."""
    records = []
    for number, row in enumerate(csv.DictReader(io.StringIO(read_text(path)), restval=""), 1):
        with expecting("the columns text, label1 and label2", path, number, "row"):
            category = row["label1"].removeprefix("Business Category: ").lower()
            domain = RESTAURANT if category == "restaurants" else category
            stars = row["label2"].removeprefix("Review Stars: ")
            records.append(_rated(f"{path.stem}-{number}", row["text"], stars, domain))
    return records


def read_text_and_labels(texts: Path, labels: Path, domain: str) -> list[Record]:
    """Read the layout of He et al.: one review a line, and its stars on the same line of a second file."""
    records = []
    for number, (text, stars) in parallel_lines(texts, labels):
        with expecting("a number of stars", labels, number):
            records.append(_rated(number, text, stars, domain))
    return records


def read_mgan(path: Path) -> list[Record]:
    """Read the distinct sentences of MGAN's `id, sentence, category, polarity` rows, as unlabelled text."""
    first_lines: dict[str, int] = {}
    for number, line in numbered_lines(path):
        with expecting("an id and a sentence, separated by a tab", path, number):
            first_lines.setdefault(line.split("\t")[1], number)
    return [make_record(number, text, annotated=()) for text, number in first_lines.items()]


def _rated(identifier: int | str, text: str, stars: str, domain: str) -> Record:
    if float(stars) not in range(1, 6):
        raise ValueError(f"{stars.strip()} is not 1, 2, 3, 4 or 5")
    return make_record(identifier, text, annotated=(), stars=int(float(stars)), domain=domain)
