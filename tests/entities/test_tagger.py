import pickle
import random
import shutil
from itertools import pairwise

import pytest

from benchmarks.entities import biored_scores, both_ends, load_scorer
from eventmine.document import Coverage, Document, Layer, Span
from eventmine.entities.identifiers import identify
from eventmine.entities.own_names import parse_names
from eventmine.entities.tagger import BUNDLED, Tagger
from eventmine.entities.types import TYPES
from eventmine.errors import EventMineError
from scripts.entity_corpora import read_pubtator


def found(tagger, text, names=None):
    [document] = tagger.tag([Document("a", text)], names)
    return [(document.quote(span), span.type) for span in document.entities]


def words(tagger, text):
    return [name for name, _ in found(tagger, text)]


@pytest.mark.parametrize(
    ("type", "names"),
    [
        ("Protein", "KRAS PTEN TNF PD-L1 STING p53 β-catenin IL-1β Nrf2"),
        ("Family", "MEK ERK AKT JNK"),
        ("Complex", "NF-κB PP2A mTORC1 AMPK"),
        ("MicroRNA", "miR-21 let-7a"),
        ("Chemical", "sotorasib osimertinib rapamycin LY294002 Aβ"),
        ("Disease", "melanoma atherosclerosis metastasis"),
        ("Biological_process", "apoptosis autophagy angiogenesis ferroptosis inflammation EMT"),
    ],
)
def test_well_known_names_are_found_in_one_short_sentence(tagger, type, names):
    for name in names.split():
        assert (name, type) in found(tagger, f"MDM2 is regulated by {name}.")


@pytest.mark.parametrize(
    ("written", "gene"),
    [
        ("p-AKT", "AKT"),
        ("pAKT", "AKT"),
        ("phospho-STAT3", "STAT3"),
        ("siSTAT3", "STAT3"),
        ("shPTEN", "PTEN"),
        ("Pten-/- cells", "Pten"),
        ("Pten−/− cells", "Pten"),
        ("Ptenfl/fl cells", "Pten"),
        ("anti-CD3", "CD3"),
        ("IL-2-induced changes", "IL-2"),
        ("GST-p53", "p53"),
        ("a MEK inhibitor", "MEK"),
        ("STAT3 siRNA", "STAT3"),
        ("PTEN knockout", "PTEN"),
        ("PTEN deficiency", "PTEN"),
        ("p53 degradation", "p53"),
        ("ERK activation", "ERK"),
        ("Wnt signaling", "Wnt"),
        ("the E3 ubiquitin ligase MDM2", "MDM2"),
        ("pRb", "pRb"),
        ("plasminogen activator inhibitor-1", "plasminogen activator inhibitor-1"),
        ("p21-activated kinase 1", "p21-activated kinase 1"),
        ("MMP-2 and -9", "MMP-2 and -9"),
    ],
)
def test_a_gene_stands_alone(tagger, written, gene):
    assert words(tagger, f"We then studied {written} in detail.") == [gene]


@pytest.mark.parametrize("written", ["BRAF V600E", "BRAFV600E", "BRAF(V600E)", "BRAF-V600E"])
def test_a_variant_stands_beside_its_gene(tagger, written):
    assert found(tagger, f"Cells with {written} grew.") == [("BRAF", "Protein"), ("V600E", "Variant")]


def test_events_sites_and_everyday_words_are_no_entities(tagger):
    assert not found(tagger, "Gene expression, transcription, protein phosphorylation, secretion and binding rose.")
    assert not found(tagger, "It was not the case that the cat can rest in tumor cells.")
    assert words(tagger, "AKT1 is phosphorylated at serine 473, Thr308 and Y176.") == ["AKT1"]


def test_some_words_name_a_process_only_beside_others(tagger):
    text = "Apoptotic events rose and the growth of HeLa cells fell, but anti-apoptotic effects and growth did not."
    [document] = identify(tagger.tag([Document("a", text)]))
    assert [span.identifiers for span in document.entities] == [("GO:0006915",), ("GO:0016049",)]


def test_a_symbol_that_reads_as_a_word_is_known_by_what_it_does(tagger):
    assert words(tagger, "Itch ubiquitinates p73. We then removed Itch.") == ["Itch", "p73", "Itch"]


def test_typeset_text_keeps_its_offsets(tagger):
    text = "😀 TNF‑α¹² drives cell prolifer-\nation and in­ﬂammation."
    assert words(tagger, text) == ["TNF‑α", "cell prolifer-\nation", "in­ﬂammation"]


def test_own_names_are_tagged_first(tagger):
    names = parse_names(b"name,identifier,type\nblue potion,LAB:1,Chemical\nWAS,HGNC:12731,\n", "names.csv")
    assert found(tagger, "Blue-potion was given, and WAS fell.", names) == [
        ("Blue-potion", "Chemical"),
        ("WAS", "Protein"),
    ]


def test_what_a_curator_placed_or_refused_stands(tagger):
    placed = Span("T1", "Complex", ((0, 4),), layer=Layer.ENTITIES)
    refused = Span("T2", "Protein", ((11, 14),), layer=Layer.ENTITIES)
    given = Document("a", "MDM2 binds p53 and USP7.", (placed,), coverage=Coverage(rejected=(refused,)))
    [document] = tagger.tag([given])
    assert [(span.id, document.quote(span)) for span in document.entities] == [("T1", "MDM2"), ("T3", "USP7")]


def test_any_text_gives_names_that_do_not_overlap_whatever_else_is_in_the_batch(tagger):
    listed = "p53 pAKT si IL 6 2 / - ( ) . , β \ud800 ﬁ and apoptosis V600E Ser Smad inhibitor \\n İ ² \u0301 _"
    parts = listed.split(" ")
    generator = random.Random(0)
    texts = ["".join(generator.choices([*parts, *" \n" * 6], k=generator.randrange(40))) for _ in range(300)]
    documents = [Document(str(number), text) for number, text in enumerate([*texts, "TNF " * 500, "a" * 5000])]
    together = identify(tagger.tag(documents))
    assert together[::7] == [identify(tagger.tag([document]))[0] for document in documents[::7]]
    assert sum(len(document.entities) for document in together) > 600
    for document in together:
        assert all(first.end <= second.start for first, second in pairwise(document.entities))
        for span in document.entities:
            assert span.type in TYPES and 0 < span.confidence <= 1
            assert 0 <= span.start < span.end <= len(document.text)


def test_a_tagger_can_be_sent_to_another_process(tagger):
    assert words(pickle.loads(pickle.dumps(tagger)), "MEK phosphorylates ERK.") == ["MEK", "ERK"]


def test_a_damaged_tagger_is_named(tmp_path):
    shutil.copytree(BUNDLED, tmp_path, dirs_exist_ok=True)
    (tmp_path / "sentences.onnx").write_bytes(b"cut short")
    with pytest.raises(EventMineError, match="damaged or incomplete"):
        Tagger.load(tmp_path)


@pytest.mark.corpora
def test_accuracy(tagger, shared):
    def annotate(documents):
        return identify(tagger.tag(documents))

    scores = biored_scores(list(read_pubtator(shared / "entities" / "biored-devel.pubtator")), annotate)
    assert scores["Protein"][2] > 89 and scores["Chemical"][2] > 88 and scores["Protein identifiers"][2] > 79
    assert both_ends(shared / "statements" / "signor", load_scorer(shared / "statements"), annotate) > 95
