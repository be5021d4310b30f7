"""On the default model's own output, each statement edit does what was asked for and leaves the others as they were."""

import random
from dataclasses import replace
from typing import NamedTuple

import pytest

import eventmine
from eventmine.curation import edits as e
from eventmine.curation.editing.annotation_set import KEPT, AnnotationSet, Change
from eventmine.curation.editing.statements import edited_with_statements
from eventmine.curation.editing.statements.choices import new_statements, other_effects, other_sites
from eventmine.curation.editing.statements.claims import Claim, can_be_said
from eventmine.curation.editing.view import View
from eventmine.document import Document, Span
from eventmine.statements.sites import sites
from tests.conftest import ROOT

NESTED = (
    "Loss of PTEN enhanced the EGF-induced phosphorylation of AKT1 at Ser473 and Thr308. "
    "Trametinib blocked the activation of ERK2 by MEK1, and so prevented the MYC-driven expression of CCND1 and CDK4. "
    "Phosphorylation of FOXO3 by AKT1 did not promote the binding of FOXO3 to SKP2. "
    "TNF and IL-1β may induce the degradation of IκBα, and TNF induces IκBα degradation through IKKβ."
)
OPPOSITES = {"increases": "decreases", "decreases": "increases"}


class Fact(NamedTuple):
    """What a statement says, without the events that say it."""

    sentence: tuple[int, int]
    subject: str
    effect: str
    object: str
    aspect: str
    sites: frozenset[str]
    negated: bool
    speculated: bool

    def normal(self):
        if self.effect != "binds":
            return self
        first, second = sorted((self.subject, self.object))
        return self._replace(subject=first, object=second, aspect="binding", sites=frozenset())


def fact(statement):
    ends = statement.subject.name, statement.effect, statement.object.name
    marks = frozenset(statement.sites), statement.negated, statement.speculated
    return Fact(statement.sentence, *ends, statement.aspect, *marks)


def without_sites(facts):
    return {fact.normal()._replace(sites=None) for fact in facts}


def with_namesakes(view, statement):
    """One mention such as "Smad2/3" makes a statement for each of its names, and they change together."""

    def claim(other):
        return other.subject.span, other.effect, other.object.span, other.aspect, other.negated, other.speculated

    return [other for other in view.statements if claim(other) == claim(statement)]


def random_change(rng, view, statement):
    key = e.statement_key(statement)
    groups = [
        [e.ChangeStatement(key, OPPOSITES[statement.effect])] if statement.effect in OPPOSITES else [],
        [e.ChangeStatement(key, swap=True)],
        [e.ChangeStatement(key, negated=not statement.negated)],
        [e.ChangeStatement(key, speculated=not statement.speculated)],
        [choice.edit for choice in other_effects(view, statement)],
        [choice.edit for choice in other_sites(view, statement)],
    ]
    return rng.choice(rng.choice([group for group in groups if group]))


def changed(view, statement, edit):
    old = fact(statement)
    new = old._replace(subject=old.object, object=old.subject, sites=frozenset()) if edit.swap else old
    if edit.swap:  # a disease, say, has no amount
        claim = Claim(statement.object.span, old.effect, statement.subject.span, old.aspect)
        aspects = (old.aspect, "activity", "amount")
        new = new._replace(aspect=next(name for name in aspects if can_be_said(view, claim._replace(aspect=name))))
    asked = {name: getattr(edit, name) for name in ("effect", "aspect", "negated", "speculated")}
    if edit.sites is not None:
        names = (sites(view.paper.text, Span("", "", (place,))) for place in edit.sites)
        asked["sites"] = frozenset().union(*names)
    return new._replace(**{name: value for name, value in asked.items() if value is not None})


def random_addition(rng, view):
    subject = rng.choice(view.document.entities)
    near = [other for other in view.document.entities if view.sentence_of(other.id) == view.sentence_of(subject.id)]
    object = rng.choice(near)
    choices = list(new_statements(view, subject.id, object.id)) if object != subject else []
    return rng.choice(choices).edit if choices else None


def check_one_edit(rng, view):
    """Makes a random edit that the page offers, and returns the view after it."""
    kind = rng.choice(
        ["accept", "reject", "reject", "change", "change", "change", "add"] if view.statements else ["add"]
    )
    old = [] if kind == "add" else with_namesakes(view, statement := rng.choice(view.statements))
    match kind:
        case "accept":
            edit = e.AcceptStatements((e.statement_key(statement),))
        case "reject":
            edit = e.RejectStatement(e.statement_key(statement))
        case "change":
            edit = random_change(rng, view, statement)
        case "add":
            edit = random_addition(rng, view)
    if edit is None:
        return view

    result = edited_with_statements(view, edit)
    after = replace(view, annotation_set=result.annotation_set)
    others = [other for other in view.statements if other not in old]
    made = [new for new in after.statements if without_sites([fact(new)]) - without_sites(map(fact, others))]
    now = {fact(new).normal(): new for new in after.statements}

    if kind == "add":
        ends = {edit.subject, edit.object}
        assert all({new.subject.span, new.object.span} == ends for new in made), "it says more"
        assert any(new.effect == edit.effect and new.aspect == edit.aspect for new in after.statements), "not said"
        wanted = list(map(fact, made))
    else:
        wanted = [changed(view, one, edit) if kind == "change" else fact(one) for one in old if kind != "reject"]
        assert without_sites(now) >= without_sites([*wanted, *map(fact, others)]), "it lost a statement"
        assert without_sites(now) <= without_sites([*wanted, *map(fact, others)]), "it says more"
    if kind == "change" and edit.sites is not None:
        assert all(any(one.sites <= new.sites for new in now) for one in wanted), "it has other sites"
        assert {fact(new).sites for new in made} <= {one.sites for one in wanted}, "it has other sites"
    assert not any(map(after.is_pending, made)), "it is not accepted"

    kept_with = {id for new in after.statements_on.get(result.ids[0], []) for id in new.annotations}
    for other in others:
        if not without_sites([fact(other)]) & without_sites(wanted):
            same = now.get(fact(other).normal())
            was_its_means = any(set(one.annotations) & set(other.annotations) for one in old)
            assert same and (same.mechanism == other.mechanism or was_its_means), "it changed another statement"
            rests_on_it = kind != "reject" and kept_with.issuperset(same.annotations)
            assert rests_on_it or after.is_pending(same) == view.is_pending(other), "it decided another statement"

    assert not after.faults
    assert all(after.states[id] in KEPT for kept in result.annotation_set.having(*KEPT) for id in kept.references)
    undo = Change.between(result.annotation_set, view.annotation_set)
    assert undo.applied_to(result.annotation_set) == view.annotation_set
    return after


@pytest.fixture(scope="module")
def views():
    model = eventmine.load("pathway")
    documents = model.pipe([*eventmine.read(ROOT / "sample_papers"), Document("nested", NESTED)])
    return [
        View(replace(found, annotations=(), near_misses=()), AnnotationSet.suggested(found, "pathway"), model.schema)
        for found in documents
    ]


@pytest.mark.parametrize("seed", range(8))
def test_each_edit_gives_what_was_asked_for_and_no_more(views, seed):
    rng = random.Random(seed)
    for view in views:
        for _ in range(12):
            view = check_one_edit(rng, view)
