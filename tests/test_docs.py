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


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


@pytest.mark.parametrize("page", ["docs/analyse-reviews.md", "docs/train-your-own.md"])
def test_the_how_to_commands_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    commands = [shlex.split(line) for block in blocks(page, "bash") for line in block.splitlines()]
    assert len(commands) >= 4
    for program, *arguments in commands:
        assert (program, main(arguments)) == ("hf-absa", 0)
        assert "-o" not in arguments or Path(arguments[arguments.index("-o") + 1]).exists()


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
