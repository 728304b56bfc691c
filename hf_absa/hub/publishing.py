"""Uploads a checkpoint to the Hub."""

import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from huggingface_hub import CommitInfo, CommitOperationAdd, HfApi
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, OfflineModeIsEnabled
from huggingface_hub.utils import httpx, validate_repo_id

from hf_absa.errors import InputError
from hf_absa.hub import handler
from hf_absa.hub.cards import CARD_NAME, write_model_card
from hf_absa.hub.staging import copy_checkpoint, copy_library


@dataclass(frozen=True)
class Publication:
    """What was uploaded, or would be.

    Attributes:
        files: The size in bytes of each file, by its path in the repository.
        card: The model card.
        commit: The commit that holds them; None after a dry run.
        private: Whether the repository is private. After a dry run, whether a new one would be.
    """

    files: dict[str, int]
    card: str
    commit: CommitInfo | None
    private: bool


def publish(
    model: str | Path | None,
    repo_id: str,
    *,
    private: bool = True,
    dry_run: bool = False,
    token: str | None = None,
    revision: str | None = None,
    commit_message: str = "Upload the model",
    **facts: Any,
) -> Publication:
    """Upload weights, tokenizer, card and an Inference Endpoints handler, in one commit.

    Args:
        model: A checkpoint's folder, which is left as it is; None for the bundled model.
        repo_id: The repository, as `owner/name`. It is created if need be.
        private: Whether a new repository is private. One that exists keeps its visibility.
        dry_run: Prepare everything, but do not contact the Hub.
        token: A token with write access; by default, the one from `hf auth login` or `HF_TOKEN`.
        revision: A branch of the repository; by default, the main one.
        commit_message: The commit's subject.
        **facts: Fields of `Facts` to replace in the uploaded card.

    Raises:
        InputError: The model or the name cannot be used, or the Hub refuses or cannot be reached.
    """
    _check_name(repo_id)
    with tempfile.TemporaryDirectory() as staging:
        folder = Path(staging)
        copy_checkpoint(model, folder)
        write_model_card(folder, **facts | {"model_name": repo_id})
        copy_library(folder)
        shutil.copyfile(handler.__file__, folder / "handler.py")
        files = {file.relative_to(folder).as_posix(): file for file in sorted(folder.rglob("*")) if file.is_file()}
        commit = None
        if not dry_run:
            commit, private = _upload(HfApi(token=token), repo_id, files, private, revision, commit_message)
        sizes = {name: file.stat().st_size for name, file in files.items()}
        return Publication(sizes, files[CARD_NAME].read_text(encoding="utf-8"), commit, private)


def _check_name(repo_id: str) -> None:
    problem = InputError(f"The repository {repo_id!r} is not of the form owner/name.")
    try:
        validate_repo_id(repo_id)
    except HFValidationError as error:
        raise problem from error
    if "/" not in repo_id:
        raise problem


def _upload(
    api: HfApi, repo_id: str, files: dict[str, Path], private: bool, revision: str | None, message: str
) -> tuple[CommitInfo, bool]:
    additions = [CommitOperationAdd(name, file) for name, file in files.items()]
    try:
        api.create_repo(repo_id, private=private, exist_ok=True)
        is_private = bool(api.model_info(repo_id).private)
        return api.create_commit(repo_id, additions, commit_message=message, revision=revision), is_private
    except HfHubHTTPError as error:
        status = error.response.status_code
        reason = "log in with `hf auth login` and a token that can write to it" if status in (401, 403) else None
        reason = reason or " ".join((error.server_message or "it gave no reason").split()).rstrip(".")
        raise InputError(f"The Hub refused {repo_id} with status {status}: {reason}.") from error
    except (httpx.TransportError, OfflineModeIsEnabled) as error:
        raise InputError(f"The Hub cannot be reached, so {repo_id} was not published.") from error
    except ValueError as error:  # How the client reports a card that the Hub rejects.
        raise InputError(f"The Hub refused {repo_id}: {' '.join(str(error).split())}") from error
