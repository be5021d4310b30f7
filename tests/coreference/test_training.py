import pytest

from benchmarks.coreference import table3
from eventmine.coreference import resolve, training
from eventmine.coreference.ranker import Ranker
from eventmine.document import Argument, Document, Layer, Link, Span
from eventmine.scoring import evaluate
from eventmine.syntax.parser import parse


def linked_to_the_object(verb):
    text = f"STAT3 {verb} JAK2. Its activity rose."
    at = text.index("JAK2")
    annotations = (
        Span("T1", "Protein", ((0, 5),), layer=Layer.ENTITIES),
        Span("T2", "Protein", ((at, at + 4),), layer=Layer.ENTITIES),
        Span("T3", "Exp", ((at, at + 4),)),
        Span("T4", "Exp", ((at + 6, at + 9),)),
        Link("R1", "Coref", (Argument("Anaphora", "T4"), Argument("Antecedent", "T3"))),
    )
    return Document(verb, text, annotations, entities_given=True)


def test_the_ranker_learns_a_preference_that_the_rules_lack():
    *corpus, unseen = map(linked_to_the_object, ["activates", "inhibits", "regulates"] * 5 + ["induces"])
    ranker = Ranker(training.train(zip(corpus, parse(corpus), strict=True)))
    [reading] = parse([unseen])
    bare = unseen.with_annotations(unseen.entities)
    scores = [evaluate([unseen], [resolve(bare, reading, method)], "coref").total.f for method in ("rules", ranker)]
    assert scores == [0, 100]


@pytest.mark.corpora
def test_each_method_keeps_its_score(shared):
    scores = {row.method: row.score.f for row in table3(shared / "corpora" / "coref11", ["devel"])}
    assert scores["learned"] >= 68
    assert scores["rules"] >= 65
    assert scores["paper"] >= 59.5
