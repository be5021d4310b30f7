"""Relations and attributes, from a corpus and from corrections."""

import json
from dataclasses import replace

import eventmine
from eventmine.document import Attribute, Coverage
from eventmine.extraction.training.adaptation import adapt
from eventmine.extraction.training.unlearnable import unlearnable
from eventmine.formats import validate
from eventmine.schema import Schema
from tests.extraction.pharmacology import corpus, link, paper, said, typed

UNSEEN = typed("[ABL1] is activated by oral [zorinib]. [Fenib] inhibits [SRC]. [KIT] was weakly cleaved under [tenib].")
RELATIONS = {("Activates", "zorinib", "ABL1"), ("Inhibits", "Fenib", "SRC")}


def test_relations_keep_their_direction_and_attributes_their_values(related, tmp_path):
    related.save(tmp_path / "model")
    found = eventmine.load(tmp_path / "model")(UNSEEN)
    validate(found)
    on_events = {("Condition", "tenib", "cleaved"), ("Degree", "cleaved", "weakly")}
    assert said(found) >= RELATIONS | on_events | {("Route", "zorinib", "oral")}
    assert len(found.links) == 3
    assert all(0.35 <= link.confidence <= 1 and "Path" in link.reasons[0] for link in found.links)
    assert related(UNSEEN, threshold=1).links == ()


def test_every_member_of_a_long_list_has_its_relation(related):
    found = related(typed(f"Oral [zorinib] inhibits {', '.join(f'[K{number}]' for number in range(30))}."), 0.1)
    assert sum(link.type == "Inhibits" for link in found.links) == 30


def test_the_commands_take_a_corpus_of_relations_alone(cli, tmp_path):
    eventmine.write(corpus(events=False), tmp_path / "train")
    eventmine.write([paper(number, events=False) for number in (20, 21)], tmp_path / "gold")
    run = cli("train", tmp_path / "train", "--out", tmp_path / "model")
    assert "0 event types and 2 relation types" in run.stderr
    cli("extract", tmp_path / "gold", "--model", tmp_path / "model", "--out", tmp_path / "answers", check=True)
    assert "\tActivates Arg1:T4 Arg2:T3" in (tmp_path / "answers" / "paper-20.a2").read_text()
    scores = json.loads(cli("evaluate", tmp_path / "gold", tmp_path / "answers", "--json").stdout)
    assert (scores["task"], scores["total"]["f"]) == ("relations", 100)


def test_retraining_learns_relations_that_the_base_lacks(ge):
    base = replace(ge, config=replace(ge.config, tag_entities=False))
    assert said(adapt(base, corpus(events=False))(UNSEEN)) >= RELATIONS


def test_a_rejected_relation_is_not_suggested_again(related):
    suggested = related(UNSEEN)
    rejected = tuple(link for link in suggested.links if link.type == "Inhibits")
    found = said(adapt(related, [replace(UNSEEN, coverage=Coverage(rejected=rejected))])(UNSEEN))
    assert found & RELATIONS == {("Activates", "zorinib", "ABL1")}


def test_what_cannot_be_learned_is_named():
    document = paper(1)
    extra = [link("R8", "Inhibits", "T1", "T3"), Attribute("A8", "Doubtful", "R1")]
    document = document.with_annotations([*document.annotations, *extra])
    assert unlearnable([document], Schema.learn([document])) == [
        "Not learned: 1 of type Doubtful, since only those on entities and events are learned.",
        "Not learned: 1 of type Inhibits, since their ends are in different sentences.",
    ]
