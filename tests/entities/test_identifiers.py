import re
from dataclasses import replace

import pytest

from eventmine.document import Coverage, Document, Layer, Normalization, Span
from eventmine.entities.choices import chosen_names
from eventmine.entities.identifiers import identify
from eventmine.entities.ncbi import ncbi_identifiers
from eventmine.entities.own_names import parse_names


def given(marked, type="Protein"):
    """A document whose entities are in square brackets."""
    text, spans = "", []
    for number, part in enumerate(re.split(r"[\[\]]", marked)):
        if number % 2:
            spans.append(Span(f"T{len(spans) + 1}", type, ((len(text), len(text) + len(part)),), layer=Layer.ENTITIES))
        text += part
    return Document(marked, text, tuple(spans), entities_given=True)


def references(marked, type="Protein", names=None):
    return identify([given(marked, type)], names)[0].all(Normalization)


def standard(marked, type="Protein", names=None):
    return [reference.name for reference in references(marked, type, names)]


@pytest.mark.parametrize(
    ("written", "type", "identifier", "name"),
    [
        ("p53", "Gene", "HGNC:11998", "TP53"),
        ("TNF‑α", "Gene_or_gene_product", "HGNC:11892", "TNF"),
        ("GSK-3β", "Protein", "HGNC:4617", "GSK3B"),
        ("interleukin (IL)-6", "Protein", "HGNC:6018", "IL6"),
        ("human Mdm2 protein", "Protein", "HGNC:6973", "MDM2"),
        ("hsa-miR-21-5p", "MicroRNA", "HGNC:31586", "MIR21"),
        ("ERK1/2", "Family", "FPLX:ERK", "ERK"),
        ("PP2A", "Complex", "FPLX:PPP2", "PPP2"),
        ("rapamycin", "Simple_chemical", "CHEBI:9168", "sirolimus"),
        ("apoptosis", "Biological_process", "GO:0006915", "apoptotic process"),
        ("Alzheimer’s disease", "Disease", "MESH:D000544", "Alzheimer Disease"),
        ("intestinal adenomas", "Disease", "MESH:D000236", "Adenoma"),
    ],
)
def test_a_name_gets_its_identifier_and_standard_name(written, type, identifier, name):
    [found] = references(f"We studied [{written}].", type)
    assert (found.identifier, found.name, found.type, found.layer) == (identifier, name, "Reference", Layer.ENTITIES)


@pytest.mark.parametrize(
    ("marked", "identifier"),
    [
        ("[p53] rose in these mice.", "MGI:98834"),
        ("[p53] rose in these rats.", "RGD:3889"),
        ("Human [p53] rose in these mice, and the mice died.", "HGNC:11998"),
        ("[p53] rose in xenografts of human cancer cells in nude mice.", "HGNC:11998"),
        ("[p53] binds Smad2, Smad3 and Mdm2.", "HGNC:11998"),
    ],
)
def test_a_gene_is_of_the_document_s_species(marked, identifier):
    assert [found.identifier for found in references(marked)] == [identifier]


@pytest.mark.parametrize(
    ("written", "members"),
    [
        ("Smad2/3", "SMAD2 SMAD3"),
        ("MMP-2 and -9", "MMP2 MMP9"),
        ("Smad1/5/8", "SMAD1 SMAD5 SMAD9"),
        ("caspase-3, -8, and -9", "CASP3 CASP8 CASP9"),
        ("IKKα and β", "CHUK IKBKB"),
        ("PAK1-3", "PAK1 PAK2 PAK3"),
        ("CDK4/6", "CDK4 CDK6"),
    ],
)
def test_a_list_gives_each_member(written, members):
    assert standard(f"We studied [{written}].") == members.split()


def test_the_document_settles_an_ambiguous_name():
    assert standard("The androgen receptor ([AR]) rose.") == ["AR"]
    assert standard("Then amphiregulin ([AR]) rose. [AR] fell.") == ["AREG", "AREG"]
    assert standard("[PKD1] phosphorylates its targets.") == ["PRKD1"]
    assert standard("[TPO] binds [MPL].") == ["THPO", "MPL"]
    assert standard("Atopic dermatitis ([AD]) is common.", "Disease") == ["Dermatitis, Atopic"]
    assert standard("We saw [differentiation] of adipocytes.", "Biological_process") == ["fat cell differentiation"]


def test_an_unsure_name_keeps_its_alternatives():
    [unsure], [sure] = references("We studied [p150]."), references("We studied [STAT3].")
    assert len(set(unsure.alternatives)) > 2 and unsure.identifier not in unsure.alternatives
    assert unsure.confidence < 0.7 < sure.confidence


def test_an_unknown_name_is_not_guessed():
    assert not references("We cloned [Zqx47b].")
    assert not references("It is in the [p53] strain.", "Organism")
    assert not references("Arterial drift ([AD]) is new.", "Disease")
    assert not references("In yeast, [Cdc42] polarises yeast buds.")


def test_existing_identifiers_stay():
    document = given("[p53] binds [MDM2].")
    own = Normalization("N1", "Reference", "T1", "UniProt:P04637", layer=Layer.ENTITIES)
    [once] = identify([document.with_annotations([*document.annotations, own])])
    assert [(found.id, found.identifier) for found in once.all(Normalization)] == [
        ("N1", "UniProt:P04637"),
        ("N2", "HGNC:6973"),
    ]
    assert identify([once]) == [once]


def test_own_names_add_to_the_tables_and_override_them():
    rows = "name,identifier,standard name\nZqx47b,LAB:7,Zqx\np53,HGNC:15979,\nMDM2,-,\nSmad3,LAB:8,Mine\n"
    names = parse_names(rows.encode(), "names.csv")
    assert standard("[Zqx47b], [P53], [MDM2], [Smad2/3].", names=names) == ["Zqx", "TP63", "SMAD2", "Mine"]


def test_identifiers_as_pubtator_has_them():
    [genes] = identify([given("In mice, [p53] and [ERK] rose.")])
    assert {span: set(ids) for span, ids in ncbi_identifiers(genes).items()} == {
        "T1": {"NCBIGene:22059"},
        "T2": {"NCBIGene:26413", "NCBIGene:26417"},
    }
    [chemicals] = identify([given("[Rapamycin] and [calcium].", "Chemical")])
    assert ncbi_identifiers(chemicals) == {"T1": ["MESH:D020123"], "T2": ["MESH:D002118"]}


def corrected(marked, identifier):
    document = given(marked)
    return document.with_annotations([*document.annotations, Normalization("N1", "Reference", "T1", identifier)])


def test_a_curator_s_choice_of_gene_holds_in_every_species():
    names = chosen_names([corrected("[AR] rose.", "HGNC:651"), corrected("[p53] rose.", "NCBIGene:7157")])
    assert len(names) == 1
    assert standard("[AR] fell.", names=names) == ["AREG"]
    assert standard("[AR] fell in mice.", names=names) == ["Areg"]
    assert chosen_names([], names) == names


def test_most_documents_decide_a_choice():
    confirmed = [corrected(f"[AR] rose {number} times.", "HGNC:644") for number in range(2)]
    assert not chosen_names([corrected("[AR] rose.", "HGNC:651"), *confirmed])


def test_a_rejected_identifier_is_not_given_again():
    document = given("[CAP] rose.")
    rejected = replace(document, coverage=Coverage(rejected=references("[CAP] rose.")))
    assert identify([rejected]) == [rejected]
    assert not references("[CAP] fell.", names=chosen_names([rejected]))
