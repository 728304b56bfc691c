import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

import hf_absa.inference.pipeline
import hf_absa.models.imktn.modeling
from hf_absa.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# These need a pipe, several processes or a corpus.
TESTED_ELSEWHERE = ("echo ", "accelerate launch ", "hf-absa evaluate --corpus ")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


@pytest.mark.parametrize(
    ("name", "fewest"),
    [("analyse-reviews", 4), ("train-your-own", 4), ("files", 2), ("labels", 1), ("report", 3), ("evaluation", 3)],
)
def test_a_pages_examples_run_from_top_to_bottom(name, fewest, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    page = f"docs/{name}.md"
    lines = "".join(blocks(page, "bash")).replace("\\\n", "").splitlines()
    commands = [shlex.split(line, comments=True) for line in lines if not line.startswith(TESTED_ELSEWHERE)]
    assert len(commands) >= fewest
    for program, *arguments in commands:
        assert (program, main(arguments)) == ("hf-absa", 0)
        assert "-o" not in arguments or Path(arguments[arguments.index("-o") + 1]).exists()
    exec("".join(blocks(page, "python")), {})


def test_the_readme_shows_real_output(capsys):
    [code], [output] = blocks("README.md", "python"), blocks("README.md", "text")
    exec(code, {})
    assert capsys.readouterr().out == output


@pytest.mark.parametrize("module", [hf_absa.inference.pipeline, hf_absa.models.imktn.modeling])
def test_docstring_examples(module):
    failed, attempted = doctest.testmod(module)
    assert attempted and not failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert not [target for target in targets if not (page.parent / target).exists()]
