"""Each statement edit is an event edit, after which the events say just what the curator stated."""

import random
from contextlib import suppress
from dataclasses import replace

import pytest

from eventmine import formats
from eventmine.curation import edits as e
from eventmine.curation.editing.annotation_set import KEPT, AnnotationSet
from eventmine.curation.editing.statements import edited_with_statements
from eventmine.curation.editing.statements.choices import new_statements, other_effects, other_sites
from eventmine.curation.editing.view import View
from eventmine.curation.retraining.corrections import lesson
from eventmine.document import Argument, Attribute, Document, Layer, Normalization, Section, Span
from eventmine.errors import EventMineError
from eventmine.schema import Role, Schema
from eventmine.statements import derive
from tests.curation.examples import event, guessed, ids

TEXT = (
    "Loss of PTEN increased the phosphorylation of AKT1 at Ser473 and Thr308.\n"
    "MDM2 did not promote the degradation of p53.\n"
    "SIRT1 deacetylates p53, and sotorasib inhibits KRAS."
)
LINES = ((0, 72), (73, 117), (118, 170))


def span(id, type, words, after="", **more):
    start = TEXT.index(words, TEXT.index(after))
    return Span(id, type, ((start, start + len(words)),), **more)


_MOLECULES = frozenset({"Protein", "Chemical"})
_MODIFICATIONS = ("Phosphorylation", "Dephosphorylation", "Acetylation", "Deacetylation")
_REGULATIONS = ("Positive_regulation", "Negative_regulation", "Regulation")
_SIMPLE = ("Gene_expression", "Protein_catabolism", "Activation", "Inactivation")
_EVENTS = frozenset({*_MODIFICATIONS, *_REGULATIONS, *_SIMPLE, "Binding"})
_ACTION = {"Theme": Role(_MOLECULES, 1), "Cause": Role(_MOLECULES)}
SCHEMA = Schema(
    _MOLECULES,
    frozenset({"Entity"}),
    {
        **dict.fromkeys(_MODIFICATIONS, _ACTION | {"Site": Role(frozenset({"Entity"}))}),
        **dict.fromkeys(_REGULATIONS, {"Theme": Role(_MOLECULES | _EVENTS, 1), "Cause": Role(_MOLECULES | _EVENTS)}),  # noqa: RUF024
        **dict.fromkeys(_SIMPLE[:2], {"Theme": Role(_MOLECULES, 1)}),  # noqa: RUF024
        **dict.fromkeys(_SIMPLE[2:], _ACTION),
        "Binding": {"Theme": Role(_MOLECULES, 1, None)},
    },
    {"Negation": _EVENTS, "Speculation": _EVENTS},
)

_NAMES = [("PTEN", ""), ("AKT1", ""), ("MDM2", ""), ("p53", ""), ("SIRT1", ""), ("p53", "SIRT1"), ("KRAS", "")]
PAPER = Document(
    "paper",
    TEXT,
    (
        *(span(f"T{number}", "Protein", *name, layer=Layer.ENTITIES) for number, name in enumerate(_NAMES, 1)),
        span("T8", "Chemical", "sotorasib", layer=Layer.ENTITIES),
        *guessed(
            Normalization("N1", "Reference", "T4", "HGNC:11998", "TP53", layer=Layer.ENTITIES),
            span("T11", "Negative_regulation", "Loss"),
            span("T12", "Positive_regulation", "increased"),
            span("T13", "Phosphorylation", "phosphorylation"),
            span("T14", "Entity", "Ser473"),
            span("T15", "Positive_regulation", "promote"),
            span("T16", "Protein_catabolism", "degradation"),
            span("T17", "Negative_regulation", "inhibits"),
            event("E1", "Negative_regulation", "T11", Theme="T1"),
            event("E2", "Phosphorylation", "T13", Theme="T2", Site="T14"),
            event("E3", "Positive_regulation", "T12", Theme="E2", Cause="E1"),
            event("E4", "Protein_catabolism", "T16", Theme="T4"),
            event("E5", "Positive_regulation", "T15", Theme="E4", Cause="T3"),
            event("E6", "Negative_regulation", "T17", Theme="T7"),
            Attribute("M1", "Negation", "E5"),
        ),
    ),
    entities_given=True,
    sentences=LINES,
)
START = View(PAPER.with_annotations(()), AnnotationSet.suggested(PAPER, "model"), SCHEMA)
PTEN, MDM2 = map(e.statement_key, START.statements)


def after(*edits, view=START):
    for edit in edits:
        view = replace(view, annotation_set=edited_with_statements(view, edit).annotation_set)
    return view


def said(view):
    return [str(statement) for statement in view.statements]


def triggers(view, statement):
    return [(view.document[id].type, view.document[id].text) for id in statement.annotations]


def test_accepting_keeps_the_events_their_marks_and_the_identifiers():
    assert said(START) == [
        "PTEN decreases AKT1 phosphorylation at Ser473",
        "MDM2 does not decrease TP53 amount by degradation",
    ]
    view = after(e.AcceptStatements((MDM2,)))
    assert ids(view, "accepted") == {"E4", "E5", "T15", "T16", "M1", "N1"}
    assert view.pending_statements() == START.statements[:1]


def test_rejecting_takes_what_only_that_statement_rests_on():
    assert ids(after(e.RejectStatement(PTEN)), "rejected") == {"E1", "E2", "E3"}
    assert ids(after(e.Accept("E2"), e.RejectStatement(PTEN)), "rejected") == {"E1", "E3"}

    shared = after(e.AddEvent("Regulation", ((13, 22),), (("Theme", "E2"), ("Cause", "T3"))))
    assert said(after(e.RejectStatement(PTEN), view=shared))[0] == "MDM2 regulates AKT1 phosphorylation at Ser473"


def test_a_statement_that_shares_its_outer_event_is_rejected_or_flipped_alone():
    caused = replace(PAPER["E1"], arguments=(*PAPER["E1"].arguments, Argument("Cause", "T8")))
    paper = PAPER.with_annotations(caused if other.id == "E1" else other for other in PAPER.annotations)
    view = replace(START, annotation_set=AnnotationSet.suggested(paper, "model"))
    pten, drug = (e.statement_key(statement) for statement in view.statements_on["E3"])
    rest = set(said(view)) - {str(view.statement(drug))}

    rejected = after(e.RejectStatement(drug), view=view)
    assert set(said(rejected)) == rest and rejected.pending_statements() == rejected.statements
    flipped = after(e.ChangeStatement(pten, "increases"), view=view)
    assert {"PTEN increases AKT1 phosphorylation at Ser473", str(view.statement(drug))} <= set(said(flipped))


@pytest.mark.parametrize(
    ("change", "saying"),
    [
        ({"effect": "increases"}, "PTEN increases AKT1 phosphorylation at Ser473"),
        ({"swap": True}, "AKT1 decreases PTEN phosphorylation"),
        ({"aspect": "acetylation"}, "PTEN decreases AKT1 acetylation at Ser473"),
        ({"aspect": "activity"}, "PTEN decreases AKT1 activity"),
        ({"effect": "binds"}, "PTEN binds AKT1"),
        ({"sites": ((65, 71),)}, "PTEN decreases AKT1 phosphorylation at Thr308"),
        ({"sites": ((54, 60), (65, 71))}, "PTEN decreases AKT1 phosphorylation at Ser473, Thr308"),
        ({"sites": ()}, "PTEN decreases AKT1 phosphorylation"),
        ({"speculated": True}, "PTEN may decrease AKT1 phosphorylation at Ser473"),
    ],
)
def test_a_change_says_that_and_nothing_else(change, saying):
    view = after(e.ChangeStatement(PTEN, **change))
    assert said(view) == [saying, said(START)[1]]
    assert view.pending_statements() == START.statements[1:]


def test_a_flip_keeps_the_nesting_and_a_swap_keeps_the_negation():
    flipped = after(e.ChangeStatement(PTEN, "increases"))
    assert [type for type, _ in triggers(flipped, flipped.statements[0])] == [
        "Negative_regulation",
        "Phosphorylation",
        "Negative_regulation",
    ]
    assert said(after(e.ChangeStatement(MDM2, swap=True)))[1] == "TP53 does not decrease MDM2 amount by degradation"


@pytest.mark.parametrize(
    ("edit", "events"),
    [
        (e.AddStatement("T5", "decreases", "T6", "acetylation"), [("Deacetylation", "deacetylates")]),
        (e.AddStatement("T8", "decreases", "T7", "activity"), [("Negative_regulation", "inhibits")]),
        (
            e.AddStatement("T1", "increases", "T2", "phosphorylation"),
            [("Positive_regulation", "increased"), ("Phosphorylation", "phosphorylation")],
        ),
    ],
)
def test_an_added_statement_hangs_on_the_words_that_say_it(edit, events):
    view = after(edit)
    (new,) = (statement for statement in view.statements if statement not in START.statements)
    assert (new.subject.span, new.effect, new.object.span, new.aspect) == tuple(vars(edit).values())
    assert triggers(view, new) == events


def test_the_sites_on_offer_are_those_of_the_sentence():
    assert [choice.label for choice in other_sites(START, START.statements[0])] == ["Thr308", "Also Thr308", "No site"]
    both = after(e.ChangeStatement(PTEN, sites=((54, 60), (65, 71))))
    assert [choice.label for choice in other_sites(both, both.statements[0])] == ["Ser473", "Thr308", "No site"]
    with pytest.raises(EventMineError, match="Only a modification has a site"):
        after(e.ChangeStatement(MDM2, sites=((54, 60),)))


def test_finishing_on_statements_signs_off_no_event_that_was_not_shown():
    with pytest.raises(EventMineError, match="2 suggestions are left"):
        after(e.Finish(statements_only=True))
    view = after(e.RejectStatement(PTEN), e.Finish("accept", statements_only=True))
    assert view.finished and [event.id for event in view.document.events] == ["E4", "E5"]
    assert view.reviewed == [0, 1] and ids(view, "skipped") == {"E6", "T17"}
    assert after(e.Reopen(), view=view).pending == ("E6",)


def test_a_sentence_finished_as_statements_teaches_all_but_the_words_that_no_statement_showed():
    spare = replace(PAPER["T5"], confidence=0.9)
    paper = PAPER.with_annotations(spare if other.id == "T5" else other for other in PAPER.annotations)
    start = replace(START, annotation_set=AnnotationSet.suggested(paper, "model"))
    view = after(e.Finish("accept", statements_only=True), view=start)

    taught = lesson(view.paper, view.annotation_set, SCHEMA).coverage
    assert [TEXT[start:end] for start, end in taught.complete[1:]] == [" deacetylates p53, and sotorasib ", " KRAS."]
    assert [span.id for span in taught.context] == ["T5"]

    methods = replace(start, paper=replace(start.paper, sections=(Section("Methods", "methods", *LINES[2]),)))
    folded = after(e.Finish("accept", folded=(0,), statements_only=True), view=methods)
    assert lesson(folded.paper, folded.annotation_set, SCHEMA).coverage.complete == ((0, LINES[2][0]),)


@pytest.mark.parametrize("seed", range(12))
def test_any_choice_from_the_menus_leaves_valid_events_that_export_the_same_statements(seed):
    pick, view, made = random.Random(seed).choice, START, 0
    for _ in range(12):
        choices = [choice.edit for choice in new_statements(view, *pick([("T1", "T2"), ("T4", "T3"), ("T8", "T7")]))]
        if view.statements:
            statement = pick(view.statements)
            key = e.statement_key(statement)
            decisions = [e.RejectStatement(key), e.AcceptStatements((key,)), e.ChangeStatement(key, swap=True)]
            changes = [choice.edit for choice in other_effects(view, statement)]
            sites = [choice.edit for choice in other_sites(view, statement)]
            choices = pick([choices, decisions, changes, sites]) or decisions
        with suppress(EventMineError):
            view, made = after(pick(choices), view=view), made + 1

        assert not view.faults and derive(formats.validate(view.document)) == view.statements
        kept = view.annotation_set.having(*KEPT)
        assert all(view.states[id] in KEPT for annotation in kept for id in annotation.references)
    assert made >= 9
