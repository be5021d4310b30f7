"""The README and the docs: their links lead somewhere, and their commands and examples fit the product."""

import re
import shlex
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from typer.main import get_command

from eventmine.cli import build

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("eventmine/**/*.md")]

each_page = pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.relative_to(ROOT).as_posix())


def blocks(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def inlines(page):
    return [token for block in blocks(page) for token in block.children or ()]


def examples(page, language):
    return [block.content for block in blocks(page) if block.type == "fence" and block.info == language]


def anchors(page):
    """As GitHub makes them from the headings."""
    tokens = blocks(page)
    headings = [tokens[index + 1].content for index, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def local_links(page):
    """Each as a path and an anchor, which may be empty."""
    for token in inlines(page):
        address = token.attrs.get("href") or token.attrs.get("src")
        if address and "://" not in address:
            path, _, anchor = address.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def commands(page):
    """The words after `eventmine` in each command that the page shows."""
    lines = [token.content for token in inlines(page) if token.type == "code_inline"]
    for example in examples(page, "sh"):
        lines += example.splitlines()
    for line in lines:
        if line.startswith("eventmine "):
            yield [word.strip("[]") for word in shlex.split(line, comments=True)[1:]]


@each_page
def test_links_lead_to_files_and_headings(page):
    for target, anchor in local_links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target), target


def test_the_readme_leads_to_every_page():
    linked = {target for target, _ in local_links(ROOT / "README.md")}
    assert {page.resolve() for page in ROOT.glob("docs/*.md")} <= linked


def test_the_commands_and_options_that_are_shown_exist():
    program = get_command(build())
    shown = [words for page in PAGES for words in commands(page)]
    assert shown

    for words in shown:
        command = program.commands[words[0]]
        if len(words) > 1 and hasattr(command, "commands") and not words[1].startswith("--"):
            command = command.commands[words[1]]
        options = {name for parameter in command.params for name in [*parameter.opts, *parameter.secondary_opts]}
        assert {word for word in words if word.startswith("--")} <= options, words


def test_the_workspace_example_builds_a_corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    [example] = examples(ROOT / "docs/api.md", "python")
    names = {}
    exec(example, names)

    assert names["agreement"] == 100
    assert "Medicine 0 7\tAspirin" in (tmp_path / "corpus/train/note.ann").read_text("utf-8")
