"""The public names, their examples, and the API page."""

import doctest
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import eventmine

PUBLIC = [name for name in eventmine.__all__ if name != "__version__"]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


@pytest.fixture(autouse=True)
def _beside_papers(tmp_path, monkeypatch, sample_docs):
    """Examples run in a new folder, where `papers` holds the annotated sample documents."""
    shutil.copytree(sample_docs, tmp_path / "papers", ignore=shutil.ignore_patterns("README.md"))
    monkeypatch.chdir(tmp_path)


def run_examples(text, name):
    names = {"eventmine": eventmine} | ({name: getattr(eventmine, name)} if name in PUBLIC else {})
    examples = doctest.DocTestParser().get_doctest(text, names, name, None, 0)
    return doctest.DocTestRunner(optionflags=FLAGS).run(examples)


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_name_has_an_example_that_runs(name):
    result = run_examples(getattr(eventmine, name).__doc__, name)
    assert result.attempted
    assert not result.failed


@pytest.mark.parametrize(
    "text",
    [eventmine.__doc__, (Path(__file__).parent.parent / "docs/api.md").read_text("utf-8")],
    ids=["package", "page"],
)
def test_the_overviews_run(text):
    result = run_examples(text, "overview")
    assert result.attempted
    assert not result.failed


def test_importing_the_package_loads_no_heavy_library():
    script = "import sys, eventmine; print(sorted({'numpy', 'spacy', 'sqlalchemy'} & sys.modules.keys()))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_an_unknown_name_is_an_attribute_error():
    assert not hasattr(eventmine, "lode")
    assert set(PUBLIC) <= set(dir(eventmine))
