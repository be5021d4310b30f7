"""The Export page's form for publishing a corpus, with the data card that results."""

from typing import Any

import streamlit as st

from eventmine.curation.publishing import CORPUS_FORMATS, Published, PublishOptions, latest_options, publish_zip
from eventmine.curation.publishing.splits import parse_shares
from eventmine.ui.export_form import show_finished_count
from eventmine.ui.frame import Visit
from eventmine.ui.markdown import markdown_html
from eventmine.ui.tasks import task
from eventmine.ui.text import plain
from eventmine.ui.widgets import explained

_PUBLISH = "publish a corpus"


def show_publish_form(visit: Visit) -> None:
    form, result = st.columns([2, 3], gap="large")
    publishing = task(visit.curator, "publish")
    with form, st.form("publish", enter_to_submit=False):
        finished = show_finished_count(visit.workspace)
        options = _ask(latest_options(visit.workspace))
        is_ready = finished > 0 and visit.lead and not publishing.running
        if st.form_submit_button("Make the corpus", type="primary", disabled=not is_ready):
            visit.require_lead(_PUBLISH)
            publishing.start(lambda progress: publish_zip(visit.workspace, progress, **options))
        if refusal := visit.unless_lead(_PUBLISH):
            st.caption(refusal)

    with result, explained():
        if outcome := publishing.outcome():
            _offer(*outcome)
        elif not publishing.running:
            st.markdown(
                "The finished documents are dealt into **train**, **devel** and **test**, and packed with their schema "
                "and a data card: counts, agreement, guidelines, and how much began as a model's suggestions.\n\n"
                "Publish again at any time. With the same percentages and seed, each document stays in its split. "
                "Copies of one paper share a split.\n\n"
                "You get a zip. Nothing is sent anywhere."
            )


def _ask(latest: PublishOptions) -> dict[str, Any]:
    title = st.text_input("Title", latest.title, key="publish-title", max_chars=200)
    licence = st.text_input(
        "Licence", latest.licence, key="publish-licence", max_chars=200, placeholder="such as CC BY 4.0"
    )

    splits, shares = [], parse_shares(latest.splits)
    for label, share, column in zip(("Train", "Devel", "Test"), shares, st.columns(3), strict=True):
        splits.append(column.number_input(f"{label} %", 0.0, 100.0, float(share), 5.0, "%g", key=f"publish-{label}"))

    left, right = st.columns([2, 1])
    format = left.selectbox("Format", CORPUS_FORMATS, CORPUS_FORMATS.index(latest.format), key="publish-format")
    seed = right.number_input("Seed", value=latest.seed, key="publish-seed")
    names = st.checkbox("Name the curators", help="Otherwise they are numbered, and the card has no e-mail address.")
    notes = st.checkbox("Keep curators' notes")
    described = {"title": title, "licence": licence, "curator_names": names, "notes": notes}
    return {"splits": splits, "seed": seed, "format": format, **described}


def _offer(archive: bytes, published: Published) -> None:
    st.success(plain(published))
    st.download_button(
        "Download the corpus", archive, "corpus.zip", type="primary", icon=":material/download:", on_click="ignore"
    )
    with st.container(border=True, key="data-card"):
        st.html(markdown_html(published.card.markdown()))
