import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import eventmine
from benchmarks.learning import banned, rejecting, without
from eventmine.document import Coverage, Event
from eventmine.errors import EventMineError
from eventmine.extraction.config import Config
from eventmine.extraction.memory import Memory
from eventmine.extraction.training.adaptation import BaseCorpus, adapt
from eventmine.extraction.training.from_corpus import train
from eventmine.schema import Role, Schema
from eventmine.scoring import evaluate
from eventmine.syntax.parser import BUNDLED
from tests.extraction.pharmacology import typed
from tests.written import marked, phrases

QUICK = Config(tag_entities=False, folds=2)
RENAMED = {"Protein": "Gene", "Phosphorylation": "Kinase_action"}


def f(model, gold, task="core"):
    return evaluate(gold, model.pipe(gold), task).total.f


def renamed(documents):
    """The samples under a schema that no model has."""
    return [
        each.with_annotations(replace(a, type=RENAMED.get(a.type, a.type)) for a in each.annotations)
        for each in documents
    ]


def test_the_schema_is_learned(samples):
    schema = Schema.learn(samples)
    assert schema.events["Binding"]["Theme"] == Role(frozenset({"Protein"}), 1, None)
    assert schema.events["Positive_regulation"]["Cause"].least == 0
    assert schema.allows("Positive_regulation", "Theme", "Binding")
    assert not schema.allows("Gene_expression", "Cause", "Protein")
    orphaned = samples[0].with_annotations(samples[0].spans)
    assert Schema.learn([orphaned, *samples]) == Schema.learn([orphaned]) | schema == schema
    assert Schema.from_json(json.loads(json.dumps(schema.to_json()))) == schema


def test_a_model_learns_its_corpus_and_tags_raw_text(small, samples):
    assert f(small, samples) > 75
    assert evaluate(samples, (replace(small(each.text), name=each.name) for each in samples), "entities").total.f > 90


def test_the_same_seed_gives_the_same_files(cli, small, sample_docs, samples, tmp_path):
    run = cli("train", sample_docs, "--out", tmp_path / "command", "--linear")
    assert run.returncode == 0, run.stderr
    loaded = eventmine.load(tmp_path / "command")
    assert list(loaded.pipe(samples)) == list(small.pipe(samples))
    for stage, linear in small.detectors.items():
        assert (linear.hashed != loaded.detectors[stage].hashed).nnz == 0


@pytest.mark.parametrize(
    "switch",
    [
        {"trigger_filtering": False},
        {"dictionary_expansion": False},
        {"type_generalisation": False},
        {"cross_validation": False},
        {"parse_modification": False},
        {"feature_extension": False},
        {"parsers": (str(BUNDLED),)},
    ],
    ids=lambda switch: next(iter(switch)),
)
def test_each_method_is_a_switch(samples, switch, plain):
    model = train(samples, replace(QUICK, **switch))
    assert (model.detectors["arguments"].hashed != plain.detectors["arguments"].hashed).nnz
    assert f(model, samples) > 60


@pytest.fixture(scope="module")
def plain(samples):
    return train(samples, QUICK)


def test_a_source_corpus_helps_and_leaves_the_schema_alone(samples):
    alone, adapted = (train(samples[:2], QUICK, sources) for sources in ([], [samples[2:]]))
    assert adapted.schema == alone.schema
    assert f(adapted, samples[2:]) > f(alone, samples[2:]) + 15


def test_stacking_crosses_schemas_and_the_model_is_self_contained(ge, samples, tmp_path):
    learned, unseen = renamed(samples[:4]), renamed(samples[4:])
    stacked = train(learned, QUICK, stack=[ge])
    assert f(stacked, unseen) > f(train(learned, QUICK), unseen) + 5
    stacked.save(tmp_path / "first")
    moved = eventmine.load(shutil.move(tmp_path / "first", tmp_path / "second"))
    assert moved.stack[0].encoder.encoder.folder.is_relative_to(tmp_path)
    assert list(moved.pipe(unseen)) == list(stacked.pipe(unseen))


def test_one_document_teaches_new_types_and_keeps_the_old(ge, samples):
    [lesson] = renamed(samples[:1])
    model = adapt(ge, [lesson])
    assert f(model, [lesson]) > 90
    assert "Kinase_action(Theme=JAK9)" in phrases(model(marked("Phosphorylation of [JAK9] occurred.", "Gene")))

    def on_other_types(model):
        """The lesson has given Phosphorylation's words to another type."""
        gold, answers = (
            [without(document, banned(document, "Phosphorylation")) for document in documents]
            for documents in (samples[1:], model.pipe(samples[1:]))
        )
        return evaluate(gold, answers).total.f

    assert on_other_types(model) > on_other_types(ge) - 3


@pytest.mark.parametrize("with_corpus", [False, True])
def test_a_lone_rejection_overrules_the_encoder_and_nothing_else(ge, samples, with_corpus):
    suggested = ge(marked("[TRAF2] binds to [CD40]. The cells expressed [IL-2]."))
    [wrong] = (event for event in suggested.events if event.type == "Binding")
    model = adapt(ge, [rejecting(suggested, [wrong])], BaseCorpus.prepare(ge, samples) if with_corpus else None)
    assert wrong.confidence > 0.8
    assert "Binding(Theme=TRAF2, Theme2=CD40)" not in phrases(model(suggested))
    assert "Gene_expression(Theme=IL-2)" in phrases(model(suggested))

    by_weights = replace(model, memory=Memory())(suggested, threshold=0)
    same = (each for each in by_weights.events if isinstance(each, Event) and len(each.arguments) == 2)
    assert max((each.confidence for each in same), default=0) < wrong.confidence - 0.03


def test_a_new_field_lifts_the_trigger_filter_and_the_known_field_keeps_it(ge, samples):
    foreign, known = adapt(ge, renamed(samples[:3])), adapt(ge, samples[:2])
    assert (foreign.config.trigger_filtering, known.config.trigger_filtering) == (False, True)
    assert known.calibration == ge.calibration


def test_a_word_that_the_curator_never_takes_is_dropped_in_unseen_text(ge):
    texts = [f"The cells expressed [IL-{n}]. [TRAF{n}] binds to [CD40]." for n in range(1, 16)]
    suggested = [ge(marked(text)) for text in texts]
    model = adapt(ge, [rejecting(each, banned(each, "expressed")) for each in suggested])
    unseen = marked("Activated monocytes expressed [CD14]. [STAT6] binds to [SOCS1].")
    assert phrases(ge(unseen)) - phrases(model(unseen)) == {"Gene_expression(Theme=CD14)"}


def test_a_curator_who_only_adds_a_new_type_does_not_get_it_on_every_word(ge, samples):
    added = [replace(each, coverage=Coverage()) for each in renamed(samples[:6])]
    unseen = renamed(samples[6:])
    scores = evaluate(unseen, adapt(ge, added).pipe(unseen), "core").of(["Kinase_action"])
    assert scores.recall > 50 and scores.precision > 50


@pytest.mark.corpora
def test_twenty_documents_of_a_new_field_teach_more_than_training_on_them_alone(ge, shared):
    documents = list(eventmine.read(*sorted((shared / "corpora" / "cg13" / "train").glob("*.txt"))[:50]))
    reviewed, unseen = documents[:20], documents[20:]
    assert f(adapt(ge, reviewed), unseen) > max(f(train(reviewed, replace(QUICK, folds=5)), unseen), 35)


def test_a_corpus_with_no_events_is_refused(ge, samples):
    with pytest.raises(EventMineError, match="training corpus has no events"):
        train([each.with_annotations(each.entities) for each in samples])
    with pytest.raises(EventMineError, match="base corpus has no events"):
        BaseCorpus.prepare(ge, [])


def test_training_never_writes_over_other_files(cli, sample_docs, tmp_path):
    corpus = shutil.copytree(sample_docs, tmp_path / "corpus")
    run = cli("train", corpus, "--out", corpus)
    assert run.returncode == 1 and "holds other files" in run.stderr
    assert sorted(path.name for path in corpus.iterdir()) == sorted(path.name for path in sample_docs.iterdir())


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("manifest.json", b'{"format": 99}', "newer EventMine"),
        ("manifest.json", b"[", "damaged"),
        ("triggers.npz", b"\x80\x04K\x01.", "damaged"),  # a pickle, which is never run
        ("events.npz", b"", "damaged"),
    ],
)
def test_a_damaged_or_newer_model_is_refused(small, tmp_path, file, content, message):
    small.save(tmp_path)
    (tmp_path / file).write_bytes(content)
    with pytest.raises(EventMineError, match=message):
        eventmine.load(tmp_path)


def test_a_model_of_format_1_gives_the_scores_that_it_gave_when_saved():
    """If this fails, the features or their hashing have changed, and every stored model with them."""
    model = eventmine.load(Path(__file__).parent / "formats" / "1")
    found = model("IL-4 induced the phosphorylation of STAT6. STAT6 did not bind to SOCS1.")
    assert phrases(found) == {
        "Negation Binding(Theme=STAT6, Theme2=SOCS1)",
        "Positive_regulation(Theme=Phosphorylation(Theme=STAT6), Cause=IL-4)",
        "Phosphorylation(Theme=STAT6)",
    }
    assert [each.confidence for each in found.annotations] == pytest.approx(
        [0.985, 1.0, 1.0, 1.0, 0.999, 0.997, 0.992, 0.997, 0.997, 0.997, 0.479], abs=0.002
    )


def test_a_model_of_the_second_format_keeps_its_names_and_reads_entities_by_kind():
    model = eventmine.load(Path(__file__).parent / "formats" / "2")
    found = model(marked("[Zork] induced the phosphorylation of [STAT6].", "Gene"))
    assert [str(statement) for statement in found.statements] == ["IL4 increases STAT6 phosphorylation"]
    assert [event.confidence for event in found.events] == pytest.approx([0.986, 0.976], abs=0.002)


def test_a_retrained_model_of_the_second_format_keeps_its_scores_in_a_new_field():
    model = eventmine.load(Path(__file__).parent / "formats" / "2-retrained")
    found = model(typed("[Zorinib] weakly inhibits [CYP9]. Later, [CYP9] cleared [fenib] and bound [ABL1]."))
    answers = (*found.events, *found.links, *found.attributes)
    assert [answer.type for answer in answers] == ["Clearance", "Inhibits", "Potency"]
    assert [answer.confidence for answer in answers] == pytest.approx([0.44, 0.995, 0.93], abs=0.002)


def test_a_retrained_model_of_the_second_format_keeps_its_scores_with_its_thesaurus():
    model = eventmine.load(Path(__file__).parent / "formats" / "2-thesaurus")
    found = model(marked("We saw the homing of [U937]. [Zork] induced the demise of [A549]."))
    assert [event.type for event in found.events] == ["Moving", "Dying", "Dying"]
    assert [event.confidence for event in found.events] == pytest.approx([0.993, 0.97, 0.755], abs=0.002)


def test_a_curator_who_only_rejects_leaves_the_modifications_alone(ge):
    suggested = ge(marked("The cells expressed [IL-2]."))
    model = adapt(ge, [rejecting(suggested, suggested.events)])
    negated = marked("[TRAF2] did not bind to [CD40].")
    assert model(negated).attributes == ge(negated).attributes != ()
