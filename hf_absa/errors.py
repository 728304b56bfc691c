"""The errors for what a user can put right."""


class InputError(ValueError):
    """A file, text, model or setting that cannot be used. The message is one sentence that names the cause."""


class ExportError(InputError):
    """A model that cannot be made into an ONNX graph that agrees with it."""
