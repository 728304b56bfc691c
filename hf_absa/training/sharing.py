"""What `ABSATrainer` saves and uploads."""


class SharingMixin:
    """Overrides of `Trainer`'s saving, model card and upload."""
