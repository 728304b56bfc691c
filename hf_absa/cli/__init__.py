"""The `hf-absa` command: argument parsing and printing, nothing else."""

import argparse
import importlib
import logging
import os
import sys
from collections.abc import Sequence

from transformers.utils.logging import disable_progress_bar

from hf_absa.errors import InputError

# Each is a module of this package with `add_arguments(parser)` and `run(args)`, imported only when it is called.
COMMANDS = {
    "predict": "find aspects, opinions and sentiment in a file of reviews",
    "report": "turn findings into one HTML page",
    "train": "train a model on your own labels",
    "evaluate": "score a model or its predictions against labels",
    "export": "write a model as an ONNX graph",
    "publish": "upload a model to the Hugging Face Hub",
    "demo": "try a model in the browser",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    argv = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(prog="hf-absa", description="Aspect-based sentiment analysis.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if argv and argv[0] == name:
            command = importlib.import_module(f"{__name__}.{name}")
            command.add_arguments(subparser)
    args = parser.parse_args(argv, argparse.Namespace(words=[parser.prog, *argv]))
    disable_progress_bar()  # Those for reading and writing weights, which take a moment.
    if sys.stderr.isatty() and not getattr(args, "quiet", False):
        # Someone is watching, and would take the pause of a first run for a hang.
        logging.basicConfig(format="%(message)s")
        logging.getLogger("hf_absa.inference").setLevel(logging.INFO)
    try:
        command.run(args)
    except BrokenPipeError:
        # The reader has left, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (InputError, OSError) as error:
        print(f"hf-absa: {_one_sentence(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _one_sentence(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return str(error)
