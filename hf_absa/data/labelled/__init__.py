"""Readers of the user's own labels: records, tables, SemEval XML, ASTE text, Label Studio and doccano."""

from hf_absa.data.labelled.problems import LabelledFile, Problem
from hf_absa.data.labelled.reading import read_labelled

__all__ = ["LabelledFile", "Problem", "read_labelled"]
