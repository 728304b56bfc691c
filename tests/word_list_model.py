"""A stand-in for the pipeline. Run as a script, it is `hf-absa` with that stand-in."""

import os
import re
import signal
import sys
from itertools import islice

from hf_absa.cli import main, predict
from hf_absa.records import make_span

SENTIMENTS = {"great": "positive", "cold": "negative", "fine": "neutral"}
CLAIM = re.compile(r"(?:\b(\w{1,20}) was )?(great|cold|fine)")


def find(text, aspects=None):
    findings = [
        {
            "aspect": make_span(text, *match.span(1)) if match[1] else None,
            "opinion": make_span(text, *match.span(2)),
            "sentiment": SENTIMENTS[match[2]],
            "score": 0.875,
        }
        for match in CLAIM.finditer(text)
        if aspects is None or match[1] in aspects
    ]
    absent = [{"text": aspect, "start": None, "end": None} for aspect in aspects or [] if aspect not in text]
    return findings + [{"aspect": span, "opinion": None, "sentiment": None, "score": None} for span in absent]


class WordListModel:
    """Reads ahead like the pipeline, remembers what it saw, and calls `interrupt` after `limit` results."""

    def __init__(self, limit=None, interrupt=None):
        self.fingerprint, self.limit, self.interrupt = "words", limit, interrupt
        self.seen, self.loads = [], []

    def __call__(self, texts, aspects=None, batch_size=None):
        while block := list(islice(texts, 7)):
            for text in block:
                if len(self.seen) == self.limit:
                    self.interrupt()
                self.seen.append(text)
                yield find(text, aspects)

    def load_pipeline(self, model=None, **options):
        self.loads.append({"model": model, **options})
        return self


if __name__ == "__main__":
    model = WordListModel(int(os.environ.get("KILL_AFTER", "-1")), lambda: os.kill(os.getpid(), signal.SIGKILL))
    predict.load_pipeline = model.load_pipeline
    status = main()
    print(f"rank {os.environ.get('RANK', '0')} predicted {len(model.seen)}", file=sys.stderr)
    sys.exit(status)
