"""Statements from events that are written by hand, so that no model takes part."""

import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eventmine.document import Argument, Attribute, Document, Equivalence, Event, Layer, Link, Normalization, Span
from eventmine.errors import InputError
from eventmine.statements import derive, read_meanings
from eventmine.statements.derivation import derive_statements
from eventmine.statements.merging import StatementKey, combined_confidence
from eventmine.statements.sites import sites

UP, DOWN = "Positive_regulation", "Negative_regulation"


def annotated(text, *events, extra=()):
    """`<words>` is a protein and `<words:Type>` another span. An event is (type, word, {role: words}), under the id
    of its word.
    """
    plain, annotations = re.sub(r"<([^>:]+)(:\w+)?>", r"\1", text), {}
    for words, type in re.findall(r"<([^>:]+):?(\w*)>", text):
        layer = Layer.ANSWERS if type == "Entity" else Layer.ENTITIES
        place = plain.index(words), plain.index(words) + len(words)
        annotations[words] = Span(words, type or "Protein", (place,), layer=layer)
    for type, word, roles in events:
        annotations[f"T {word}"] = Span(f"T {word}", type, ((plain.index(word), plain.index(word) + len(word)),))
        annotations[word] = Event(word, type, f"T {word}", tuple(Argument(*role) for role in roles.items()))
    return Document("note", plain, (*annotations.values(), *extra), sentences=((0, len(plain)),))


def said(document, meanings=None):
    return [str(statement) for statement in derive_statements(document, meanings)]


def test_an_enzyme_changes_a_modification_at_a_site():
    document = annotated(
        "<PHLPP1> dephosphorylates <AKT1> at <serine 473:Entity>.",
        ("Dephosphorylation", "dephosphorylates", {"Theme": "AKT1", "Cause": "PHLPP1", "Site": "serine 473"}),
    )
    [statement] = derive(document)
    assert (statement.subject.identifier, statement.object.identifier) == ("HGNC:20610", "HGNC:391")
    assert (statement.effect, statement.aspect) == ("decreases", "phosphorylation")
    assert (statement.mechanism, statement.sites, statement.confidence) == ("dephosphorylation", ("Ser473",), None)


def test_raising_a_degradation_lowers_the_amount():
    document = annotated(
        "<A> promotes the degradation of <B>.",
        ("Protein_catabolism", "degradation", {"Theme": "B"}),
        (UP, "promotes", {"Theme": "degradation", "Cause": "A"}),
    )
    assert said(document) == ["A decreases B amount by degradation"]


def test_a_loss_reverses_the_sign_and_its_inhibitor_does_not():
    document = annotated(
        "The <K> inhibitor <drug:Chemical> reduced <apoptosis:Biological_process>.",
        (DOWN, "inhibitor", {"Theme": "K", "Cause": "drug"}),
        (DOWN, "reduced", {"Theme": "apoptosis", "Cause": "inhibitor"}),
    )
    assert said(document) == [
        "drug decreases K activity",
        "K increases apoptosis activity",
        "drug decreases apoptosis activity",
    ]


def test_a_modification_passes_on_its_enzyme_but_not_a_sign_for_its_protein():
    document = annotated(
        "Phosphorylation of <B> by <K> inhibits it and activates <C>.",
        ("Phosphorylation", "Phosphorylation", {"Theme": "B", "Cause": "K"}),
        (DOWN, "inhibits", {"Theme": "B", "Cause": "Phosphorylation"}),
        (UP, "activates", {"Theme": "C", "Cause": "Phosphorylation"}),
    )
    assert said(document) == [
        "K increases B phosphorylation",
        "K decreases B activity by phosphorylation",
        "B regulates C activity",
        "K increases C activity",
    ]


def test_negation_marks_the_outer_statement_alone():
    document = annotated(
        "<A> did not block <B>-induced <C> expression.",
        ("Gene_expression", "expression", {"Theme": "C"}),
        (UP, "induced", {"Theme": "expression", "Cause": "B"}),
        (DOWN, "block", {"Theme": "induced", "Cause": "A"}),
        extra=[Attribute("M1", "Negation", "block")],
    )
    assert said(document) == ["A does not decrease C amount by expression", "B increases C amount by expression"]


@pytest.mark.parametrize(
    ("text", "word", "aspect"),
    [
        ("<A> upregulates <B>.", "upregulates", "amount"),
        ("<A> stimulates <B>.", "stimulates", "activity"),
        ("<A> increases <B> kinase activity.", "increases", "activity"),
        ("<A> increases the activity of <B>.", "increases", "activity"),
        ("<A> stimulates <B:Chemical>.", "stimulates", "amount"),
    ],
)
def test_the_wording_gives_the_aspect_of_a_bare_entity(text, word, aspect):
    [statement] = derive_statements(annotated(text, (UP, word, {"Theme": "B", "Cause": "A"})))
    assert statement.aspect == aspect


@given(st.lists(st.sampled_from([UP, DOWN, "Regulation"]), min_size=1, max_size=6))
def test_signs_multiply_at_any_depth(types):
    words = [f"w{depth}" for depth in range(len(types))]
    events = [(type, word, {"Theme": theme}) for type, word, theme in zip(types, words, ["B", *words], strict=False)]
    events[-1][2]["Cause"] = "A"
    [statement] = derive_statements(annotated(f"<A> {' '.join(words)} <B>", *events))
    signed = "decreases" if types.count(DOWN) % 2 else "increases"
    assert statement.effect == ("regulates" if "Regulation" in types else signed)
    assert statement.annotations == tuple(reversed(words))


def test_a_list_gives_each_member_and_an_equiv_lends_its_identifier():
    document = annotated(
        "<the guardian> (<p53>) induces <Smad2/3>.",
        (UP, "induces", {"Theme": "Smad2/3", "Cause": "the guardian"}),
        extra=[
            Equivalence("*", "Equiv", ("the guardian", "p53")),
            Normalization("N1", "Reference", "p53", "UniProt:P04637", "Cellular tumor antigen p53"),
            Normalization("N2", "Reference", "Smad2/3", "HGNC:6768"),
            Normalization("N3", "Reference", "Smad2/3", "HGNC:6769"),
        ],
    )
    assert said(document) == ["TP53 increases SMAD2 amount", "TP53 increases SMAD3 amount"]


@pytest.mark.parametrize(
    ("text", "words", "expected"),
    [
        ("at Ser-939.", "Ser-939", ["Ser939"]),
        ("at S 473 in cells", "S 473", ["Ser473"]),
        ("cleaved at Ala-12", "Ala-12", ["Ala12"]),
        ("on glutamine 61 and leucine 8", "glutamine 61", ["Gln61"]),
        ("binds the V3 loop", "V3 loop", []),
        ("at Thr\u2011308", "Thr", ["Thr308"]),
        ("on lysine\u00a0382.", "382", ["Lys382"]),
        ("on serines 32 and 36 of it", "serines 32", ["Ser32", "Ser36"]),
        ("at Thr202/Tyr204", "Thr202", ["Thr202", "Tyr204"]),
        ("at Tyr(705)", "Tyr", ["Tyr705"]),
        ("at pY397", "pY397", ["Tyr397"]),
        ("at Ser15 and 30 min later", "Ser15", ["Ser15"]),
        ("tyrosine phosphorylation of STAT3", "tyrosine", []),
    ],
)
def test_a_site_is_spelled_one_way(text, words, expected):
    assert sites(text, Span("T1", "Entity", ((text.index(words), text.index(words) + len(words)),))) == expected


def test_a_table_gives_meaning_to_events_and_relations_of_ones_own(tmp_path):
    table = tmp_path / "meanings.csv"
    rows = ["My schema", "Type;Effect;Aspect;Subject;Object", "Blocks;Decreases;activity;Drug;Target", "TOUCHES;binds"]
    table.write_bytes("\r\n".join(rows).encode("utf-16"))
    link = Link("R1", "TOUCHES", (Argument("Arg1", "B"), Argument("Arg2", "C")))
    document = annotated("<A> stops <B> at <C>.", ("Blocks", "stops", {"Drug": "A", "Target": "B"}), extra=[link])
    assert said(document) == []
    assert said(document, read_meanings(table)) == ["A decreases B activity", "B binds C"]


def test_a_table_says_what_an_entity_type_of_ones_own_is(tmp_path):
    (table := tmp_path / "meanings.csv").write_text("type,effect,aspect\nEnzyme,entity,Protein\n")
    document = annotated("<PKB:Enzyme> binds <BAD>.", ("Binding", "binds", {"Theme": "PKB", "Theme2": "BAD"}))
    document = document.with_annotations(
        replace(found, layer=Layer.ENTITIES) if found.type == "Enzyme" else found for found in document.annotations
    )
    [unknown], [known] = derive(document), derive(document, read_meanings(table))
    assert not unknown.subject.identifier and known.subject.identifier


def test_a_wrong_effect_is_named_with_its_line(tmp_path):
    (tmp_path / "meanings.csv").write_text("type,effect\nBlocks,inhibits\n")
    with pytest.raises(InputError, match=r"2.*'inhibits', not one of increases"):
        read_meanings(tmp_path / "meanings.csv")


def test_equal_statements_share_a_key_across_species_and_the_order_of_a_binding():
    [binding] = derive(annotated("<TP53> binds <MDM2>.", ("Binding", "binds", {"Theme": "TP53", "Theme2": "MDM2"})))
    in_mice = replace(binding, subject=binding.object, object=replace(binding.subject, identifier="MGI:98834"))
    assert StatementKey.of(binding) == StatementKey.of(in_mice)
    assert StatementKey.of(binding).opposite is None
    assert StatementKey.of(replace(binding, effect="increases")).opposite.effect == "decreases"
    assert (combined_confidence([0.5, 0.5]), combined_confidence([0.5, None])) == (0.75, 1)
