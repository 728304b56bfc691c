import json
import os
import shutil
import site
import subprocess
import sys
from pathlib import Path

import pytest

from hf_absa import BUNDLED_MODEL

ROOT = Path(__file__).parents[1]


def run(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The tracked files as they are now, committed in a new repository."""
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    folder = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", cwd=ROOT).splitlines():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Copy"]):
        run(
            "git",
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.com",
            "-c",
            "core.compression=0",
            *arguments,
            cwd=folder,
        )
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_predicts_offline(source, repository, tmp_path):
    requirement = f"git+{repository.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, repository)
        [requirement] = tmp_path.glob("*.whl")
    target = tmp_path / "installed"
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--target", target, requirement)
    packaged = {path.relative_to(repository) for path in (repository / "hf_absa").rglob("*") if path.is_file()}
    assert not [path for path in packaged if not (target / path).exists()]

    # Without `site`, the editable install of the checkout is out of reach.
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join([str(target), *site.getsitepackages()]),
        "HF_HUB_OFFLINE": "1",
    }
    before = sorted(target.rglob("*"))
    output = run(
        sys.executable,
        "-S",
        "-B",
        target / "bin" / "hf-absa",
        "predict",
        "-",
        input="The waiter was rude.\n",
        env=environment,
        cwd=tmp_path,
    )
    [finding] = json.loads(output)["findings"]
    assert (finding["aspect"]["text"], finding["sentiment"]) == ("waiter", "negative")
    assert sorted(target.rglob("*")) == before


def test_the_bundled_model_and_the_tree_keep_to_their_sizes(repository):
    def size(paths):
        return sum(path.stat().st_size for path in paths if path.is_file())

    assert size(Path(BUNDLED_MODEL).iterdir()) <= 48e6
    assert size(repository / name for name in run("git", "ls-files", cwd=repository).splitlines()) < 55e6
