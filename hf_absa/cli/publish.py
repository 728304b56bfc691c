"""`hf-absa publish`: a checkpoint goes to the Hub."""

import argparse

from hf_absa.cli.terminal import harmless, tell
from hf_absa.hub import publish


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("model", nargs="?", help="a checkpoint's folder (default: the bundled model)")
    parser.add_argument("repo_id", metavar="OWNER/NAME", help="the repository, which is created if need be")
    parser.add_argument("--dry-run", action="store_true", help="show the files and the card, and upload nothing")
    parser.add_argument("--public", action="store_true", help="make a new repository public (default: private)")
    parser.add_argument("--license", help="the weights' licence as a Hub identifier, such as apache-2.0")
    parser.add_argument(
        "--example", dest="examples", metavar="TEXT", action="append", help="a text for the card; may be repeated"
    )


def run(args: argparse.Namespace) -> None:
    """Publish, and list what went."""
    facts = {name: value for name in ("license", "examples") if (value := getattr(args, name))}
    done = publish(args.model, args.repo_id, private=not args.public, dry_run=args.dry_run, **facts)
    if args.dry_run:
        print(harmless(done.card))
    sizes: dict[str, int] = {}
    for path, size in done.files.items():
        entry = "".join(path.partition("/")[:2])
        sizes[entry] = sizes.get(entry, 0) + size
    for entry, size in sizes.items():
        print(f"{size:>13,}  {entry}")
    visibility = "private" if done.private else "public"
    if done.commit:
        tell(f"Published to {done.commit.repo_url} ({visibility}).")
    else:
        tell(f"Dry run: nothing was uploaded. If {args.repo_id} is new, it would be {visibility}.")
