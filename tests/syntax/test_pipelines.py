"""A stored model names its parsers, and no name may run code."""

import shutil
import sys

import pytest

from eventmine.errors import EventMineError
from eventmine.syntax.parser import BUNDLED, parse
from tests.written import marked


@pytest.fixture
def package(tmp_path, monkeypatch):
    """An installed package that fails if it is imported."""
    folder = tmp_path / f"pipeline_{tmp_path.name}"
    folder.mkdir()
    (folder / "__init__.py").write_text("raise SystemExit('imported')")
    monkeypatch.syspath_prepend(tmp_path)
    return folder


@pytest.mark.parametrize("form", ["%s", "%s.inner", "blank:en"])
def test_only_a_pipeline_is_a_parser(package, form):
    with pytest.raises(EventMineError, match="spaCy pipeline"):
        parse([marked("Text.")], [form.replace("%s", package.name)])
    assert package.name not in sys.modules


def test_a_packaged_pipeline_is_read_without_importing_it(package):
    shutil.copytree(BUNDLED, package / "en_parser-1.0")
    [parsed] = parse([marked("[A] binds [B].")], [package.name])
    assert parsed.trees[1] == parsed.trees[0] and package.name not in sys.modules


def test_a_pipeline_cannot_name_a_package_to_import(package, tmp_path):
    folder = shutil.copytree(BUNDLED, tmp_path / "parser")
    config = (folder / "config.cfg").read_text()
    (folder / "config.cfg").write_text(config.replace('factory = "tagger"', f'source = "{package.name}"'))
    with pytest.raises(EventMineError, match="loads other code"):
        parse([marked("Text.")], [str(folder)])
