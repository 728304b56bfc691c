"""`hf-absa export`."""

import argparse
from pathlib import Path

from hf_absa.inference.export import export_onnx
from hf_absa.inference.loading import load_checkpoint


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("model", nargs="?", help="a folder or Hub name (default: the bundled model)")
    parser.add_argument("--model", dest="named_model", metavar="MODEL", help="the same, as an option")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a new folder")
    parser.add_argument("--precision", choices=["fp32", "int8"], default="fp32", help="default: fp32")
    parser.add_argument(
        "--int8", dest="precision", action="store_const", const="int8", help="short for --precision int8"
    )


def run(args: argparse.Namespace) -> None:
    """Export, and print how closely each graph follows PyTorch."""
    differences = export_onnx(*load_checkpoint(args.model or args.named_model), args.output, args.precision == "int8")
    for name, (mean, largest) in differences.items():
        print(f"Wrote {args.output / name}: differs from PyTorch by {mean:.1e} on average, {largest:.1e} at most.")
