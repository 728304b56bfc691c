"""`hf-absa report`: findings become one HTML page."""

import argparse
import sys
from pathlib import Path

from hf_absa.data.output import read_findings
from hf_absa.reporting import read_categories, write_report
from hf_absa.reporting.dates import DATE_ORDERS
from hf_absa.reporting.destination import check_destination
from hf_absa.reporting.report import DEFAULT_TITLE


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("findings", help="a file that `hf-absa predict` wrote, in any of its formats")
    parser.add_argument("-o", "--output", type=Path, default="report.html", help="the page (default: %(default)s)")
    parser.add_argument("--title", default=DEFAULT_TITLE, help="the page's heading (default: %(default)s)")
    parser.add_argument("--categories", metavar="FILE", help="a table with the columns `category` and `terms`")
    parser.add_argument(
        "--compare",
        metavar="COLUMN",
        action="append",
        help="a column to compare by; may be repeated (default: all that divide the reviews into groups)",
    )
    parser.add_argument("--date-column", metavar="COLUMN", help="the trend's dates (default: the first with dates)")
    parser.add_argument(
        "--date-order", choices=DATE_ORDERS, help="how to read 01/02/2024, if the column leaves it open"
    )
    parser.add_argument("--encoding", help="the encoding of files that are not UTF-8")


def run(args: argparse.Namespace) -> None:
    """Write the report, and say what went into it."""
    check_destination(args.output, inputs=[args.findings, args.categories])
    outcome = write_report(
        read_findings(args.findings, args.encoding),
        args.output,
        title=args.title,
        categories=read_categories(args.categories, args.encoding) if args.categories else None,
        compare=args.compare,
        date_column=args.date_column,
        date_order=args.date_order,
    )
    for warning in outcome.warnings:
        print(f"hf-absa: {warning}", file=sys.stderr)
    print(f"Wrote {args.output} (reviews: {outcome.reviews:,}, findings: {outcome.findings:,}).", file=sys.stderr)
