"""Turns findings into one HTML page that says what customers praise and criticise."""

from hf_absa.reporting.categories import read_categories
from hf_absa.reporting.report import ReportOutcome, write_report

__all__ = ["ReportOutcome", "read_categories", "write_report"]
