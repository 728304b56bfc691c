import pytest
import transformers.utils.hub
from huggingface_hub import constants
from stand_in_hub import TOKEN, StandInHub


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """A stand-in Hub that this process and new ones use, logged in and with empty caches."""
    with StandInHub() as server:
        home = tmp_path / "hf-home"
        settings = {"HF_HUB_CACHE": str(home / "hub"), "HF_HUB_OFFLINE": False, "HF_HUB_DISABLE_XET": True}
        for name, value in settings.items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", server.url + "/{repo_id}/resolve/{revision}/{filename}"
        )
        # transformers keeps one client, which remembers its endpoint.
        monkeypatch.setattr(transformers.utils.hub, "_hf_api", None, raising=False)
        for name, value in (settings | {"HF_ENDPOINT": server.url, "HF_HOME": home, "HF_TOKEN": TOKEN}).items():
            monkeypatch.setenv(name, str(value))
        yield server
        server.shutdown()
