"""What `ABSATrainer` saves and uploads."""

from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any

from huggingface_hub import CommitInfo, HfApi
from transformers import Trainer
from transformers.trainer import TRAINING_ARGS_NAME

from hf_absa.errors import InputError
from hf_absa.hub import Facts, publish, write_model_card
from hf_absa.training.run_facts import run_facts


class SharingMixin(Trainer):
    """Overrides of `Trainer`'s saving, model card and upload, which would publish all of `output_dir`."""

    _given_facts: dict[str, Any] = {}

    def save_model(self, output_dir: str | None = None, _internal_call: bool = False, **facts: Any) -> None:
        """Save the weights, tokenizer, facts and card; with `args.push_to_hub`, upload them too.

        Args:
            output_dir: By default, `args.output_dir`.
            **facts: As for `create_model_card`.
        """
        if _internal_call:
            super().save_model(output_dir, _internal_call=True)
            return
        folder = output_dir or self.args.output_dir
        self._save_with_card(folder, facts)
        if self.args.push_to_hub:
            self._upload(folder, "Model save")

    def create_model_card(self, **facts: Any) -> None:
        """Save the model to `output_dir` with its card, which shows the saved weights' output.

        Args:
            **facts: Fields of `hf_absa.hub.Facts` that the trainer cannot know, such as `license`, `results`, `limits`
                and `command`. Each replaces the trainer's own, in this and every later save or upload.
        """
        self._save_with_card(self.args.output_dir, facts)

    def push_to_hub(
        self,
        commit_message: str | None = "End of training",
        blocking: bool = True,
        token: str | None = None,
        revision: str | None = None,
        private: bool | None = None,
        **facts: Any,
    ) -> CommitInfo | Future[CommitInfo | None] | None:
        """Save the model and upload it to `args.hub_model_id`, as `hf-absa publish` does.

        Args:
            commit_message: The commit's subject.
            blocking: Whether to wait for the upload, or return a future.
            token: By default, `args.hub_token`.
            revision: A branch; by default, `args.hub_revision`.
            private: Whether a new repository is private; by default `args.hub_private_repo`, and else yes.
            **facts: As for `create_model_card`.
        """
        self.create_model_card(**facts)
        if self.hub_model_id is None:
            self.init_hf_repo(token, private)
        upload = partial(self._upload, self.args.output_dir, commit_message or "End of training", token, revision)
        return upload() if blocking else HfApi().run_as_future(upload)

    def init_hf_repo(self, token: str | None = None, private: bool | None = None) -> None:
        """Create the repository, as a private one unless asked otherwise."""
        if self.args.hub_strategy in ("checkpoint", "all_checkpoints"):
            raise InputError("That hub_strategy would upload pickled optimizer state and local paths: use `end`.")
        self.args.hub_private_repo = self.args.hub_private_repo is not False if private is None else private
        super().init_hf_repo(token)

    def _push_from_checkpoint(self, checkpoint_folder: str) -> None:
        """Upload nothing during training."""

    def _save(self, output_dir: str | None = None, state_dict: dict | None = None) -> None:
        super()._save(output_dir, state_dict)
        # A pickle of the arguments, with their paths and token. Resuming does not read it.
        if self.args.should_save:
            Path(output_dir or self.args.output_dir, TRAINING_ARGS_NAME).unlink()

    def _save_with_card(self, folder: str, facts: dict[str, Any]) -> None:
        self.save_model(folder, _internal_call=True)
        Facts().updated(**facts)  # Refuses bad facts once the weights are safe, and before they are remembered.
        self._given_facts = self._given_facts | facts
        if self.args.should_save:
            run_facts(self).updated(**self._given_facts).save(folder)
            write_model_card(folder)

    def _upload(
        self, folder: str, message: str, token: str | None = None, revision: str | None = None
    ) -> CommitInfo | None:
        self.callback_handler.on_push_begin(self.args, self.state, self.control)
        if not self.is_world_process_zero():
            return None
        token, revision = token or self.args.hub_token, revision or self.args.hub_revision
        return publish(folder, self.hub_model_id, token=token, revision=revision, commit_message=message).commit
