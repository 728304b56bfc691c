"""Downloads, from a server on the loopback interface, and local mirrors."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import datasets
import pytest

from hf_absa.data.corpora import load_corpus, sources
from hf_absa.errors import InputError

CONTENT = b"4 #### The kettle boils fast .\n"
FILE = "NJUNLP/DMASTE/amazon/home.txt"


class Upstream(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Upstream) as server:
        server.requests, server.status, server.body = [], 200, CONTENT
        monkeypatch.delenv("HF_ABSA_DATA", raising=False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(sources, "UPSTREAM", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(sources, "_pinned_checksums", lambda: {FILE: hashlib.sha256(CONTENT).hexdigest()})
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def texts(tmp_path):
    return lambda **options: list(load_corpus("amazon", "home", cache_dir=tmp_path, **options)["train"]["text"])


def test_the_pinned_commit_is_downloaded_once(server, texts):
    assert texts() == texts() == ["The kettle boils fast ."]
    assert server.requests == ["/NJUNLP/DMASTE/1be462cd7dd1479b314cc85234a59e8bc7cdf89b/amazon/home.txt"]


@pytest.mark.parametrize(
    ("status", "body", "message"),
    [
        (200, CONTENT.replace(b"4", b"1"), "has the SHA-256 checksum .*, not the pinned"),
        (200, CONTENT[:10], "Cannot download .*IncompleteRead"),
        (404, CONTENT, "Cannot download .*404.*HF_ABSA_DATA"),
    ],
    ids=["wrong checksum", "cut connection", "not found"],
)
def test_a_failed_download_leaves_nothing_and_can_be_retried(server, texts, tmp_path, status, body, message):
    server.status, server.body = status, body
    with pytest.raises(InputError, match=message):
        texts()
    assert not list(tmp_path.iterdir())
    server.status, server.body = 200, CONTENT
    assert texts() == ["The kettle boils fast ."]


def test_a_damaged_download_is_fetched_again(texts, tmp_path):
    texts()
    next(tmp_path.rglob("home.txt")).write_text("1 #### Damaged")
    assert texts() == ["The kettle boils fast ."]


def test_offline_mode_uses_only_the_cache(server, texts, monkeypatch):
    with monkeypatch.context() as offline:
        offline.setattr(datasets.config, "HF_HUB_OFFLINE", True)
        with pytest.raises(InputError, match="offline mode"):
            texts()
    texts()
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    assert texts() == ["The kettle boils fast ."]
    assert len(server.requests) == 1


def test_a_mirror_replaces_the_network_and_an_edit_to_it_is_read_and_reported(
    server, texts, tmp_path, monkeypatch, caplog
):
    monkeypatch.setenv("HF_ABSA_DATA", str(tmp_path / "mirror"))
    with pytest.raises(InputError, match=r"Cannot read the corpus file .*home\.txt"):
        texts()
    file = tmp_path / "mirror" / FILE
    file.parent.mkdir(parents=True)
    file.write_bytes(CONTENT)
    assert texts() == ["The kettle boils fast ."]
    assert "differs" not in caplog.text
    file.write_bytes(CONTENT.replace(b"fast", b"late"))
    assert texts() == ["The kettle boils late ."]
    assert "differs from the published file" in caplog.text
    assert not server.requests
