"""Short ways to write records, and to read the data of the page that they give."""

import json
import re

from hf_absa.records import make_span
from hf_absa.reporting import write_report


def review(text, *findings, **meta):
    """Each finding is (aspect, opinion, sentiment), with None for a missing part."""

    def span(words):
        return words and make_span(text, text.index(words), text.index(words) + len(words))

    found = [{"aspect": span(a), "opinion": span(o), "sentiment": sentiment} for a, o, sentiment in findings]
    return {"id": "r", "text": text, "findings": found, "meta": meta}


def praise(aspect="screen", **meta):
    return review(f"The {aspect} is lovely.", (aspect, "lovely", "positive"), **meta)


def complaint(aspect="screen", **meta):
    return review(f"The {aspect} is awful.", (aspect, "awful", "negative"), **meta)


def page_data(path):
    return json.loads(re.search('type="application/json">(.*?)</script>', path.read_text("utf-8"))[1])


def report_data(folder, records, **options):
    write_report(iter(records), folder / "report.html", **options)
    return page_data(folder / "report.html")


def by_name(data, field="counts"):
    return {topic["name"]: topic[field] for topic in data["topics"].values()}


def bucket_sizes(breakdown):
    return {label: size for label, size in zip(breakdown["labels"], breakdown["sizes"], strict=True) if size}
