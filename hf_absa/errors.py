"""The error for what a user can put right."""


class InputError(ValueError):
    """A file, text, model or setting that cannot be used. The message is one sentence that names the cause."""
