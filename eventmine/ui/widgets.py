"""Pieces that several pages draw."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from math import ceil
from typing import Any, TypeVar

import streamlit as st

from eventmine.curation.queries.collection import Page, has_documents
from eventmine.curation.queries.hits import Hit
from eventmine.curation.workspace import Workspace
from eventmine.errors import EventMineError
from eventmine.ui.frame import explain
from eventmine.ui.text import plain

PAGE_SIZE = 20
_Page = TypeVar("_Page", bound=Page[Any])


def heading(title: str, purpose: str) -> None:
    with st.container(gap=None):
        st.title(title, anchor=False)
        st.caption(purpose)


@contextmanager
def empty_state(title: str, advice: str) -> Iterator[None]:
    """A panel that says what to do next, around the links or buttons that do it."""
    with st.container(border=True, horizontal_alignment="center", key=f"empty-{title}"):
        st.subheader(title, anchor=False, text_alignment="center")
        st.markdown(advice, text_alignment="center")
        yield


def require_documents(workspace: Workspace) -> None:
    """Stop a page that has nothing to show in an empty workspace."""
    if not has_documents(workspace):
        with (
            empty_state("No documents yet", "Import your own papers, or start with the samples."),
            st.container(horizontal=True, horizontal_alignment="center"),
        ):
            st.page_link("pages/import.py", label="Import documents", icon=":material/upload:")
            st.page_link(
                "pages/import.py", label="Try the samples", icon=":material/science:", query_params={"samples": ""}
            )
            if workspace.project().is_new:
                st.page_link("pages/settings.py", label="Use your own schema", icon=":material/category:")
        st.stop()


@contextmanager
def explained() -> Iterator[None]:
    """Show a failure that the user can mend in place, and go on with the rest of the page."""
    try:
        yield
    except (EventMineError, OSError) as error:
        explain(error)


def attempt(action: Callable[..., object], *arguments: object) -> None:
    """For a button's `on_click`: a failure there would otherwise keep the page from being drawn."""
    with explained():
        action(*arguments)


@contextmanager
def paged(fetch: Callable[..., _Page], key: str, filters: object) -> Iterator[_Page]:
    """Yield the chosen page of `fetch(offset=, limit=)`, with the pager below. New `filters` go back to the first."""
    state = st.session_state
    last_filters, changes = state.get(key, (filters, 0))
    changes += filters != last_filters
    state[key] = filters, changes
    pager = f"{key}-{changes}"  # a widget with a new key starts afresh
    number = state.get(pager, 1)
    page = fetch(offset=(number - 1) * PAGE_SIZE, limit=PAGE_SIZE)
    pages = max(1, ceil(page.total / PAGE_SIZE))
    if number > pages:
        state[key] = filters, changes + 1
        st.rerun()
    yield page
    if pages > 1:
        with st.container(horizontal_alignment="center"):
            st.pagination(pages, key=pager, persist_state="session")


def review_link(name: str, id: str | None = None) -> None:
    st.page_link("pages/review.py", label=plain(name), query_params={"doc": name} | ({"event": id} if id else {}))


def tag(text: str, kind: str = "") -> str:
    """The HTML of a small rounded label; `kind` picks its look in the style sheet."""
    return f'<span class="app-tag app-{escape(kind)}">{escape(text)}</span>'


def show_hits(hits: Sequence[Hit]) -> None:
    """Sentences with their marked words, each with a link that opens the document there."""
    with st.container(key="hits", gap=None):
        for hit in hits:
            with st.container(gap=None):
                with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                    review_link(hit.document, hit.id)
                    if hit.type:
                        st.html(f"{tag(hit.type)} {tag(hit.state, hit.state) if hit.state else ''}", width="content")
                st.html(f'<p class="app-sentence">{_marked(hit.sentence, hit.marks)}</p>')


def _marked(sentence: str, marks: Sequence[tuple[int, int]]) -> str:
    html, done = "", 0
    for start, end in marks:
        html += f"{escape(sentence[done:start])}<mark>{escape(sentence[start:end])}</mark>"
        done = end
    return html + escape(sentence[done:])


def show_table(header: Sequence[str], rows: Sequence[Sequence[str]], shares: Sequence[float | None] = ()) -> None:
    """A small table of names and figures. Streamlit's own would read the names as Markdown.

    `shares` are drawn as progress bars after the names, one for each row.
    """
    lines = [[f"<th>{escape(cell)}</th>" for cell in header]]
    lines += [[f"<td>{escape(cell)}</td>" for cell in row] for row in rows]
    if shares:
        for line, share in zip(lines, [None, *shares], strict=True):
            bar = "" if share is None else f'<progress value="{share:.3f}" title="{share:.0%} finished"></progress>'
            line.insert(1, f"<td>{bar}</td>")
    body = "".join(f"<tr>{''.join(line)}</tr>" for line in lines)
    st.html(f'<table class="app-table">{body}</table>')
