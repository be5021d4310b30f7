"""EventMine beside the real scispaCy. Its trained pipelines are on no package index, so these are put together here."""

import subprocess
import sys

import numpy as np
import pytest
import spacy
from sklearn.feature_extraction.text import TfidfVectorizer

import eventmine.spacy_component
from eventmine.extraction.config import Config
from eventmine.syntax.parser import BUNDLED

pytestmark = pytest.mark.scispacy

CONCEPTS = {"C0000001": "sonic porcupine", "C0000002": "interleukin 2"}


def small_linker():
    """Its own function for making an index refuses any SciPy since 1.11."""
    import nmslib
    from scispacy.candidate_generation import CandidateGenerator
    from scispacy.linking import EntityLinker
    from scispacy.linking_utils import Entity, KnowledgeBase

    aliases = list(CONCEPTS.values())
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3), dtype=np.float32)
    index = nmslib.init(method="hnsw", space="cosinesimil_sparse", data_type=nmslib.DataType.SPARSE_VECTOR)
    index.addDataPointBatch(vectorizer.fit_transform(aliases))
    index.createIndex({"indexThreadQty": 1})
    knowledge = KnowledgeBase([Entity(id, name, []) for id, name in CONCEPTS.items()])
    return EntityLinker(candidate_generator=CandidateGenerator(index, vectorizer, aliases, knowledge))


@pytest.fixture(scope="module")
def nlp():
    """scispaCy's tokenizer, abbreviation detector and linker, around entities with its models' labels."""
    import scispacy.abbreviation  # noqa: F401
    from scispacy.custom_tokenizer import combined_rule_tokenizer

    linker = small_linker()
    spacy.Language.component("small_linker", func=lambda doc: linker(doc))

    nlp = spacy.blank("en")
    nlp.tokenizer = combined_rule_tokenizer(nlp)
    names = ["sonic porcupine", "SP", "IL-2-induced"]
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "GENE_OR_GENE_PRODUCT", "pattern": name} for name in names])
    nlp.add_pipe("abbreviation_detector")
    nlp.add_pipe("small_linker")
    nlp.add_pipe("eventmine", config={"model": "ge"})
    return nlp


def test_its_entities_and_its_linkers_identifiers_reach_the_events(nlp):
    doc = nlp("We studied sonic porcupine (SP). SP binds to CD40.")
    [binding] = doc._.events
    assert [(theme.text, theme.identifiers) for theme in binding.role("Theme")] == [
        ("SP", ("UMLS:C0000001",)),
        ("CD40", ()),
    ]
    assert [statement.subject.identifier for statement in doc._.statements] == ["UMLS:C0000001"]


def test_a_trigger_is_found_inside_one_of_its_tokens(nlp):
    doc = nlp("IL-2-induced phosphorylation of STAT5 was seen.")
    assert doc[0].text == "IL-2-induced"
    assert [cause.text for event in doc._.events for cause in event.role("Cause")] == ["IL-2"]


def test_a_pipeline_with_its_tokenizer_serves_as_a_second_parser(tmp_path, sample_docs):
    from scispacy.custom_tokenizer import combined_rule_tokenizer

    parser = spacy.load(BUNDLED)
    parser.tokenizer = combined_rule_tokenizer(parser)
    parser.config["initialize"]["before_init"] = {"@callbacks": "replace_tokenizer"}  # as in its own pipelines
    parser.add_pipe("ner").add_label("ENTITY")
    parser.get_pipe("ner").initialize(lambda: [spacy.training.Example.from_dict(parser.make_doc("p53"), {})])
    parser.to_disk(tmp_path / "parser")

    documents = list(eventmine.read(sample_docs))[:4]
    model = eventmine.train(documents, config=Config(parsers=(str(tmp_path / "parser"),), tag_entities=False))
    assert eventmine.evaluate(documents, model.pipe(documents)).total.f > 50


def test_the_bundled_models_do_not_import_it():
    script = "import sys, eventmine; eventmine.load()('TRAF2 binds to CD40.'); print('scispacy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
