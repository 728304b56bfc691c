"""`hf-absa demo`: a model in the browser."""

import argparse
from importlib.util import find_spec
from pathlib import Path

from hf_absa.cli.terminal import tell
from hf_absa.errors import InputError
from hf_absa.hub.demo.space import write_space
from hf_absa.inference.loading import load_pipeline
from hf_absa.inference.runtimes.choice import RUNTIMES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("--model", help="a folder, or without --space a Hub name (default: the bundled model)")
    parser.add_argument("--runtime", choices=RUNTIMES, default="auto", help="default: %(default)s")
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: this machine only)")
    parser.add_argument("--port", type=int, help="default: the first free one from 7860")
    parser.add_argument("--space", type=Path, metavar="FOLDER", help="write the demo as a Space instead of serving it")


def run(args: argparse.Namespace) -> None:
    """Serve the demo until it is interrupted, or write it out."""
    if not find_spec("gradio"):
        raise InputError("The demo needs Gradio: run `pip install '.[demo]'` in hf_absa's source folder.")
    if args.space:
        write_space(args.model, args.space)
        tell(f"Wrote {args.space}. Upload it with: hf upload OWNER/NAME {args.space} --repo-type space --private")
        return
    from hf_absa.hub.demo.app import start_demo

    demo = start_demo(load_pipeline(args.model, runtime=args.runtime), args.host, args.port)
    tell(f"The demo is at {demo.local_url} (Ctrl+C stops it).")
    demo.block_thread()
