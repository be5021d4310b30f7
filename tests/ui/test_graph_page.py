"""The Graph page draws statements, with the signs that their sentences have."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from eventmine.curation.importing import add_documents
from eventmine.curation.workspace import Workspace
from eventmine.document import Document, Layer, Span
from tests.curation.editing.test_statements import PAPER
from tests.curation.examples import event

pytestmark = pytest.mark.browser

PARTNERS = [f"Zq{number}x" for number in range(10, 24)]


def binding(partner):
    spans = (
        Span("T1", "Protein", ((0, 4),), layer=Layer.ENTITIES),
        Span("T2", "Protein", ((11, 16),), layer=Layer.ENTITIES),
        Span("T3", "Binding", ((5, 10),)),
    )
    bound = event("E1", "Binding", "T3", Theme="T1", Theme2="T2")
    return Document(partner, f"GRB2 binds {partner}.", (*spans, bound), entities_given=True)


@pytest.fixture(scope="module", autouse=True)
def _documents(app):
    affirmed = replace(PAPER, annotations=PAPER.annotations[:-1])
    with Workspace(app.workspace) as workspace:
        add_documents(workspace, [affirmed, *map(binding, PARTNERS)], "Ana")


def in_network(page, expression):
    holder = page.locator(".network")
    page.wait_for_function("holder => holder.network", arg=holder.element_handle())
    return holder.evaluate(f"({{ network }}) => {expression}")


def test_promoting_a_degradation_is_drawn_as_inhibition_and_leads_to_its_sentence(app, page):
    page.goto(app.link("graph", protein="p53"))
    edges = in_network(page, "network.body.data.edges.get().map((edge) => [edge.from, edge.arrows.to.type, edge.to])")
    assert edges == [["MDM2", "bar", "TP53"]]
    expect(page.locator(".app-sentence")).to_contain_text("the degradation of p53")

    page.locator(".network").click(position=in_network(page, "network.canvasToDOM(network.getPosition('MDM2'))"))
    expect(page.get_by_role("textbox", name="Entity")).to_have_value("MDM2")


def test_it_says_what_is_hidden_and_what_is_in_no_document(app, page):
    page.goto(app.link("graph", protein="GRB2"))
    expect(page.get_by_text("2 more partners with less evidence are hidden")).to_be_visible()
    middle = "network.canvasToDOM(network.body.edges[3].edgeType.getPoint(0.6))"
    page.locator(".network").click(position=in_network(page, middle))
    partner = in_network(page, "[network.body.edges[3].fromId, network.body.edges[3].toId].sort()[1]")
    expect(page.locator(".app-sentence")).to_have_text(f"GRB2 binds {partner}.")

    page.goto(app.link("graph", protein="KRAS"))
    expect(page.get_by_text("It is mentioned, but in no statement")).to_be_visible()
    page.goto(app.link("graph", protein="nosuchgene"))
    expect(page.get_by_text("That name is in no document")).to_be_visible()
