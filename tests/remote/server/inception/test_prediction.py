import json
from xml.etree import ElementTree

import cassis
import pytest

from eventmine.formats.annotations.uima_types import ARGUMENT, ENTITY, EVENT
from tests.remote.server.inception.project import (
    ARC,
    GENE,
    NAMED_ENTITY,
    PREDICTED,
    SPAN,
    Text,
    labels,
    predict,
    request,
    types,
)
from tests.remote.server.running import JSON

TEXT = "🧬 Human TRAF2 binds to CD40. IL-4 did not induce phosphorylation of STAT6."
PROTEINS = [(name, "Protein") for name in ("TRAF2", "CD40", "IL-4", "STAT6")]
TRIGGERS = [("binds", "Binding"), ("induce", "Positive_regulation"), ("phosphorylation", "Phosphorylation")]


def arcs(suggestions, text):
    def words(structure):
        return text.text[structure.begin : structure.end]

    return sorted((words(arc.Governor), arc.label, words(arc.Dependent)) for arc in suggestions)


def test_a_layer_gets_what_its_name_asks_for(server):
    text = Text(TEXT)
    assert labels(server, text, NAMED_ENTITY, "value") == labels(server, text, ENTITY, "label") == PROTEINS
    assert labels(server, text, EVENT, "label") == TRIGGERS
    assert sorted(labels(server, text, SPAN, "label")) == sorted(PROTEINS + TRIGGERS)
    assert [tags.elements for _, tags in labels(server, text, GENE, "tags")] == [["Protein"]] * 4


def test_suggestions_have_scores_and_explanations(server):
    accepted = Text(TEXT)
    accepted.mark(SPAN, "TRAF2", label="Protein")
    for suggestion in predict(server, accepted, SPAN, "label") + predict(server, Text(TEXT), SPAN, "label"):
        assert 0 < suggestion.label_score <= 1
        assert suggestion.label_score_explanation
    assert "TRAF2 → binds → CD40" in predict(server, Text(TEXT), EVENT, "label")[0].label_score_explanation


def test_offsets_and_the_range_count_utf16_units(server):
    second = len(TEXT[: TEXT.index("IL-4")].encode("utf-16-le")) // 2
    body = request(ENTITY, "label", {"range": {"begin": 0, "end": second - 2}}, document=Text(TEXT).sent())
    xmi = ElementTree.fromstring(server.ask(body, JSON, "/inception/predict")[1]["document"])
    found = sorted((int(node.get("begin")), int(node.get("end"))) for node in xmi if node.get(PREDICTED) == "true")
    assert found == [(9, 14), (24, 28)]
    assert labels(server, Text(TEXT), ENTITY, "label", range={"begin": second, "end": 999}) == PROTEINS[2:]
    assert labels(server, Text(TEXT), ENTITY, "label", range={"begin": -1, "end": -1}) == PROTEINS


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("characters", ["IL-2", "protein kinase C alpha"]),
        ("tokens", ["IL-2-induced", "protein kinase C alpha"]),
        ("singleToken", ["IL-2-induced"]),
        ("sentences", ["IL-2-induced expression of protein kinase C alpha rose."]),
    ],
)
def test_the_anchoring_mode_is_respected(server, mode, expected):
    text = Text("IL-2-induced expression of protein kinase C alpha rose. Nothing else did.")
    assert [words for words, _ in labels(server, text, NAMED_ENTITY, "value", anchoringMode=mode)] == expected


def test_what_a_curator_has_decided_is_left_alone_and_built_on(server):
    text = Text("The sonic porcupine binds to CD40. TRAF2 is abundant.")
    text.mark(ENTITY, "sonic porcupine", label="Gene")
    text.mark(ENTITY, "TRAF2", label="Other")
    assert labels(server, text, ENTITY, "label") == [("CD40", "Gene")]
    [binding] = predict(server, text, EVENT, "label")
    assert "sonic porcupine → binds → CD40" in binding.label_score_explanation


def test_identifiers_are_offered_where_there_is_none(server):
    text = Text("Human TRAF2 binds to CD40.")
    text.mark(ENTITY, "TRAF2", label="Protein")
    text.mark(ENTITY, "CD40", label="Protein", identifier="UniProt:P25942")
    assert labels(server, text, ENTITY, "identifier") == [("TRAF2", "HGNC:12032")]
    assert labels(server, text, NAMED_ENTITY, "identifier")[0] == ("TRAF2", "https://identifiers.org/HGNC:12032")


def test_arguments_are_offered_as_links_between_annotations_that_exist(server):
    text = Text(TEXT)
    link = types().get_type(ARGUMENT)(role="Theme", target=text.mark(ENTITY, "TRAF2", label="Protein"))
    text.mark(EVENT, "binds", label="Binding", arguments=types().get_type("uima.cas.FSArray")(elements=[link]))
    text.mark(ENTITY, "CD40", label="Protein")
    text.mark(EVENT, "induce", label="Positive_regulation")
    text.mark(EVENT, "phosphorylation", label="Phosphorylation")

    found = [
        (words, link.role, TEXT[link.target.begin : link.target.end])
        for words, links in labels(server, text, EVENT, "arguments")
        for link in links.elements
    ]
    assert found == [("binds", "Theme", "CD40"), ("induce", "Theme", "phosphorylation")]
    assert labels(server, text, EVENT, "negated") == [("induce", True)]


def test_a_relation_layer_gets_roles_from_triggers_or_else_effects(server):
    text = Text("IL-4 induces phosphorylation of STAT6.")
    cause, theme = (text.mark(SPAN, name, label="Protein") for name in ("IL-4", "STAT6"))
    assert arcs(predict(server, text, ARC, "label"), text) == [("IL-4", "increases", "STAT6")]

    text.relate(text.mark(SPAN, "phosphorylation", label="Phosphorylation"), theme, "Theme")
    text.mark(SPAN, "induces", label="Positive_regulation")
    found = predict(server, text, ARC, "label")
    assert arcs(found, text) == [("induces", "Cause", "IL-4"), ("induces", "Theme", "phosphorylation")]
    assert (found[0].begin, found[0].end) == (cause.begin, cause.end)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda asked: asked.pop("metadata"), "metadata: Field required"),
        (lambda asked: asked["metadata"].update(projectId="../1"), "projectId"),
        (lambda asked: asked["metadata"].update(layer="custom.Missing"), "no layer custom.Missing"),
        (lambda asked: asked["metadata"].update(feature="missing"), "no feature missing"),
        (lambda asked: asked["metadata"].update(feature="weight"), "no suggestions for weight"),
        (lambda asked: asked["document"].update(xmi="<a"), "not well-formed"),
        (lambda asked: asked.update(typeSystem="<a/>"), "document 1 of ada"),
    ],
)
def test_a_bad_request_is_told_its_fault(server, change, cause):
    asked = json.loads(request(SPAN, "label", {}, document=Text(TEXT).sent()))
    change(asked)
    status, answer = server.ask(json.dumps(asked), JSON, "/inception/predict")
    assert status == 400
    assert cause in answer["error"]


@pytest.mark.corpora
def test_a_request_that_inception_really_sent(server, shared):
    asked = json.loads((shared / "platforms" / "inception-predict-request.json").read_bytes())
    sent_types = cassis.load_typesystem(asked["typeSystem"])
    before = cassis.load_cas_from_xmi(asked["document"]["xmi"], sent_types)

    status, answer = server.ask(json.dumps(asked), JSON, "/inception/predict")
    assert status == 200
    after = cassis.load_cas_from_xmi(answer["document"], sent_types)
    for suggestion in [entity for entity in after.select(NAMED_ENTITY) if entity.get(PREDICTED)]:
        assert suggestion.value == "Protein"
        after.remove(suggestion)
    assert cassis.cas_to_comparable_text(after) == cassis.cas_to_comparable_text(before)
