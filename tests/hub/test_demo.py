import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import torch
from browser import open_chromium
from hub_helpers import CHECKPOINTS, REVIEW
from huggingface_hub import SpaceCard

from hf_absa.cli import main
from hf_absa.inference.loading import load_pipeline

gradio = pytest.importorskip("gradio")
expect = pytest.importorskip("playwright.sync_api").expect

MODEL = CHECKPOINTS / "imktn"
WAIT = {"timeout": 30_000}


@contextmanager
def serving(command, port, **options):
    """Run a server until the block ends, and yield its address."""
    with subprocess.Popen([sys.executable, *map(str, command)], **options) as server:
        try:
            while not is_open(port):
                assert server.poll() is None
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/"
        finally:
            server.kill()  # Not SIGINT, which a background job ignores.


def is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as holder:
        return holder.getsockname()[1]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The demo's page, and the requests to other hosts that were stopped."""
    port, outside = free_port(), []
    command = ["-m", "hf_absa.cli", "demo", "--model", MODEL, "--runtime", "torch", "--port", port]
    environment = os.environ | {"GRADIO_TEMP_DIR": str(tmp_path_factory.mktemp("uploads"))}
    with open_chromium() as browser, serving(command, port, env=environment) as url:
        page = browser.new_page(viewport={"width": 1100, "height": 950})
        page.route(
            lambda address: urlsplit(address).hostname != "127.0.0.1",
            lambda route: (outside.append(route.request.url), route.abort()),
        )
        page.goto(url)
        yield page, outside


@pytest.fixture
def page(site, request, tmp_path):
    page, outside = site
    yield page
    page.screenshot(path=tmp_path / f"{request.node.name}.png", full_page=True)
    assert outside == []


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    # Gradio writes a new tab's defaults again a frame after showing it, over anything that a script has typed.
    page.evaluate("async () => { for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame) }")


def analyse(page, text, aspects=""):
    open_tab(page, "Review")
    page.get_by_role("textbox", name="Review").fill(text)
    page.get_by_role("textbox", name="Aspects").fill(aspects)
    page.get_by_role("button", name="Analyse").click()
    expect(page.locator("#findings .review")).to_contain_text(text[:2], **WAIT)


def upload(page, file):
    page.reload()
    open_tab(page, "Table")
    page.locator("input[type=file]").set_input_files(file)
    expect(page.locator(".file-preview")).to_be_visible(**WAIT)
    page.get_by_role("button", name="Make the report").click()


def test_findings_are_highlighted_and_linked(page):
    analyse(page, REVIEW)
    expect(page.locator("mark.positive.f1")).to_have_text(["tasty", "soup"])
    expect(page.locator("mark.negative.f2")).to_have_text(["keyboard", "not good"])
    page.locator("mark.aspect.f2").hover()
    expect(page.locator("mark.opinion.f2")).to_have_css("outline-style", "solid")
    expect(page.locator("mark.opinion.f1")).to_have_css("outline-style", "none")


@pytest.mark.skipif(sys.platform != "linux", reason="reads the kernel's table of sockets")
def test_it_listens_on_loopback_without_analytics(page):
    assert f"0100007F:{urlsplit(page.url).port:04X} 00000000:0000 0A" in Path("/proc/net/tcp").read_text()
    assert page.evaluate("window.gradio_config.analytics_enabled") is False


def test_given_aspects(page):
    analyse(page, "The screen was dull.", "screen, webcam")
    expect(page.locator("tr.f1 td")).to_contain_text(["screen", "dull", "negative"])
    expect(page.locator("tr.f2 td")).to_contain_text(["webcam", "not mentioned"])


def test_a_review_stays_text(page):
    text = "<i>${7*7} {{7*7}}</i><img src=x onerror='window.ran=1'>"
    analyse(page, text, "<u>x</u>")
    assert page.locator("#findings .review").inner_text() == text
    expect(page.locator("tr.f1")).to_contain_text("<u>x</u>")
    assert page.locator("#findings :is(i, u, img)").count() == 0


def test_the_heat_map_shows_the_models_couplings(page):
    open_tab(page, "Routing")
    page.get_by_role("textbox", name="Sentence").fill("The wine list was superb. Unread.")
    page.get_by_label("opinions → sentiment").check()
    tokens = ["[CLS]", "The", "wine", "list", "was", "super", "b", ".", "[SEP]"]
    expect(page.locator("#routing th[scope=row]")).to_have_text(tokens, **WAIT)

    absa = load_pipeline(MODEL, runtime="torch")
    inputs = absa.tokenizer("The wine list was superb.", return_tensors="pt")
    couplings = absa.model(**inputs, output_couplings=True).couplings["oe_to_sc"]
    titles = page.locator("#routing td[title]").evaluate_all("cells => cells.map(cell => cell.title)")
    assert titles[5 * 9 + 2].startswith("super → wine: ")
    shown = torch.tensor([float(title.split()[-1]) for title in titles])
    torch.testing.assert_close(shown, couplings.flatten(), atol=1e-3, rtol=0)


def test_a_table_becomes_a_report(page, tmp_path):
    (tmp_path / "reviews.csv").write_text("review\n" + "The soup was tasty.\n" * 4 + "The screen was dull.\n" * 3)
    upload(page, tmp_path / "reviews.csv")
    report = page.frame_locator("iframe[title=Report]")
    expect(report.locator(".lede")).to_contain_text("7 reviews", **WAIT)
    expect(report.get_by_role("link", name="Search")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_text("Download the report").click()
    assert "screen" in Path(download.value.path()).read_text(encoding="utf-8")

    report.get_by_role("link", name="Search").click()
    expect(report.locator("#reviews:target")).to_be_attached()


def test_a_bad_table_gets_its_reason(page, tmp_path):
    (tmp_path / "numbers.csv").write_text("<b>a</b>,b\n1,2\n3,4\n")
    upload(page, tmp_path / "numbers.csv")
    expect(page.locator(".problem")).to_contain_text("<b>a</b>", **WAIT)
    assert "uploads" not in page.locator(".problem").inner_text()


def test_a_space_runs_on_its_own_copies(tmp_path, capsys):
    space = tmp_path / "space"
    command = ["demo", "--model", str(CHECKPOINTS / "towe-mrc"), "--space", str(space)]
    assert main(command) == 0
    assert {file.name for file in space.iterdir()} == {"README.md", "app.py", "requirements.txt", "hf_absa", "model"}
    metadata = SpaceCard.load(space / "README.md").data
    assert (metadata.sdk, metadata.sdk_version, metadata.app_file) == ("gradio", gradio.__version__, "app.py")
    requirements = (space / "requirements.txt").read_text()
    assert "openpyxl" in requirements and "absa" not in requirements
    assert main(command) == 1 and "already exists" in capsys.readouterr().err

    port = free_port()
    environment = os.environ | {"GRADIO_SERVER_PORT": str(port), "HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path)}
    client = pytest.importorskip("gradio_client")
    with serving([space / "app.py"], port, env=environment, cwd=tmp_path) as url:
        visitor = client.Client(url, verbose=False, analytics_enabled=False)
        assert "<td>keyboard</td>" in visitor.predict(REVIEW, "", api_name="/analyse")
        assert "Routing" not in str(visitor.config["components"])
