"""Whatever a curator does, the document stays valid, and undoing it all restores it."""

from contextlib import suppress
from dataclasses import replace
from itertools import count

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from eventmine import formats
from eventmine.curation import edits as e
from eventmine.curation.editing.annotation_set import KEPT, STANDING, State
from eventmine.curation.editing.consensus import combine
from eventmine.curation.editing.identity import Identities
from eventmine.curation.editing.suggestions import merged
from eventmine.curation.exporting import settled_document
from eventmine.curation.retraining.corrections import lesson
from eventmine.curation.store.codec import dump_annotation_set, load_annotation_set
from eventmine.document import Argument, Event, Link, Note, Span
from eventmine.errors import EventMineError
from tests.curation.examples import PAPER, PREDICTED, SCHEMA, SENTENCES, START, Curator, add_paper, after, at

PLACES = [at(words) for words in ("IL-4", "STAT6", "STAT", "induces", "bind", "recruits", "it ", "Y641", "3.\nS", "🧬")]


def random_edit(random, view):
    pick = random.choice

    def some(kind=object):
        return pick([each.id for each in view.annotation_set.having(*STANDING) if isinstance(each, kind)] or ["T1"])

    def argument():
        owners = [
            each for each in view.annotation_set.having(*STANDING) if isinstance(each, Event | Link) and each.arguments
        ]
        owner = pick(owners) if owners else Event("E1", "", "", (Argument("Theme", "T1"),))
        return owner.id, *pick(owner.arguments)

    role, everywhere = pick(["Theme", "Theme", "Cause", "Site"]), random.random() < 0.3
    entity_type, event_type = pick(["Protein", "Chemical", "Entity", "Exp"]), pick(sorted(SCHEMA.events))
    return pick(
        [
            e.Accept(pick(list(view.states))),
            e.Remove(some(), everywhere),
            e.AddSpan(entity_type, pick(PLACES), everywhere),
            e.AddEvent(event_type, pick(PLACES)),
            e.AddEvent(event_type, pick(PLACES), (Argument("Theme", some(Span | Event)),)),
            e.AddArgument(some(Event), role, some(Span | Event)),
            e.ChangeArgument(*argument(), pick([None, role]), pick([None, some()])),
            e.RemoveArgument(*argument()),
            e.ChangeType(some(), pick([entity_type, event_type]), everywhere),
            e.ChangeSpan(some(), pick(PLACES), everywhere),
            e.ToggleAttribute(some(Event), pick(["Negation", "Speculation"])),
            e.AddCoreference(pick(PLACES)[0], some()),
            e.FollowLink(tuple(argument.event for argument in view.annotation_set.outdated)),
            e.AddRelation("Subunit", (Argument("Arg1", some(Span)), Argument("Arg2", some(Span)))),
            e.AddEquivalent(some(Span), some(Span)),
            e.RemoveEquivalent(some(Span)),
            e.SetIdentifier(some(Span), pick(["", "UniProt:P1"]), "", everywhere),
            e.SetNote(some(), pick(["", "<b>why?</b>"])),
            pick([e.AcceptSentence, e.ReopenSentence])(random.randrange(3)),
            pick([e.Finish("accept"), e.Finish("reject"), e.Finish(statements_only=True), e.Reopen()]),
        ]
    )


def check(view):
    annotation_set = view.annotation_set
    formats.validate(view.document)
    formats.validate(view.document.with_annotations(view.document.annotations + view.document.near_misses))
    for each, state, *_ in annotation_set.entries.values():
        needed = {annotation_set.entries[id].state for id in each.references}
        assert needed <= KEPT or state not in KEPT or isinstance(each, Note)
    assert all(view.document[each.trigger].type == each.type for each in view.document.events)
    assert {each.id for each in view.document.spans if each.type in SCHEMA.events} == {
        each.trigger for each in view.document.events
    }
    assert not (annotation_set.finished and (annotation_set.having(State.SUGGESTED) or view.faults))
    taught = formats.validate(lesson(view.paper, annotation_set, SCHEMA))
    assert all(id in taught for each in taught.coverage.rejected for id in each.references)
    assert load_annotation_set(dump_annotation_set(annotation_set)) == annotation_set


def wander(random, steps):
    view = START
    for _ in range(steps):
        if random.random() < 0.1:
            decided = view.annotation_set.having(*KEPT, State.REJECTED)
            view = replace(view, annotation_set=merged(view.annotation_set, PREDICTED, "v1"))
            assert view.annotation_set.having(*KEPT, State.REJECTED) == decided
        else:
            with suppress(EventMineError):
                view = after(random_edit(random, view), view=view)
        check(view)
    return view


@settings(max_examples=60)
@given(st.randoms(use_true_random=True))
def test_edits_and_refreshes_keep_a_annotation_set_valid(random):
    wander(random, 40)


@given(st.randoms(use_true_random=True))
def test_two_reviews_combine_to_a_valid_one_that_loses_nothing(random):
    annotation_sets = {name: wander(random, 12).annotation_set for name in ("Ana", "Ben")}
    both = combine(annotation_sets, SENTENCES).annotation_set
    formats.validate(replace(START, annotation_set=both).document)
    identities = Identities()
    numbers = identities(both.annotations)
    standing = {numbers[each.id] for each in both.having(*STANDING)}
    for annotation_set in annotation_sets.values():
        own = identities(annotation_set.annotations)
        assert {
            own[each.id] for each in annotation_set.having(State.ACCEPTED, State.ADDED) if isinstance(each, Event)
        } <= standing


_numbers = count()


@settings(max_examples=6, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(random=st.randoms(use_true_random=True))
def test_undo_and_redo_retrace_every_step(workspace, random):
    name = f"paper-{next(_numbers)}"
    add_paper(workspace, replace(PAPER, name=name))
    curator = Curator(workspace, "Ana", name)
    trail = [curator.view]
    for _ in range(30):
        with suppress(EventMineError):
            view = curator(random_edit(random, trail[-1])).view
            trail += [view] * (view.revision != trail[-1].revision)
    exported = formats.validate(settled_document(workspace, name))
    assert not any(workspace.schema().faults(exported, event) for event in exported.events)
    for earlier in trail[-2::-1]:
        assert dump_annotation_set(curator(e.Undo()).view.annotation_set) == dump_annotation_set(earlier.annotation_set)
    assert curator.view.document.annotations == PAPER.annotations and not curator.view.can_undo
    for later in trail[1:]:
        assert dump_annotation_set(curator(e.Redo()).view.annotation_set) == dump_annotation_set(later.annotation_set)
