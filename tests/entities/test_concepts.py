import pytest

from eventmine.entities.concepts import address, identifier_fault, look_up, search
from eventmine.entities.tables import Concept, NameTables, NewSense, Origin, write_tables
from eventmine.entities.words import Case
from eventmine.errors import EventMineError


@pytest.mark.parametrize("identifier", ["HGNC:11998", "hgnc: 11998", "NCBIGene:7157", "UniProtKB:p04637"])
def test_a_gene_is_found_by_any_of_its_identifiers(identifier):
    gene = look_up(identifier)
    assert (gene.identifier, gene.name, gene.full_name) == ("HGNC:11998", "TP53", "tumor protein p53")
    assert (gene.species, gene.mouse, gene.rat) == ("human", "MGI:98834", "RGD:3889")


def test_other_concepts():
    assert look_up("CHEBI:9168").mesh == "D020123"
    assert look_up("RGD:3889").ncbi == "24842"
    assert set(look_up("FPLX:ERK").members) == {"HGNC:6871", "HGNC:6877"}
    assert look_up("HGNC:1199899") is look_up("nonsense") is look_up("") is look_up("\ud800") is None


def test_search_as_one_types():
    assert [concept.identifier for concept in search("p53")[:3]] == ["HGNC:11998", "MGI:98834", "RGD:3889"]
    assert search("alzheim")[0].name == "Alzheimer Disease"
    assert search("GO:0006915")[0].name == "apoptotic process"
    assert {concept.type for concept in search("ins", "Simple_chemical")} == {"Chemical"}
    assert len(search("a", limit=7)) == 7
    assert search("") == search("?!") == search("zzzzqq") == []


@pytest.mark.parametrize("identifier", ["TP53", "HGNC:", "HGNC:TP53", "GO:6915", "MESH:544", "my id:1", "HGNC:１"])
def test_a_malformed_identifier_has_a_fault_and_no_address(identifier):
    assert repr(identifier) in identifier_fault(identifier)
    assert address(identifier) is None


def test_any_database_may_be_named_but_only_known_ones_have_addresses():
    assert identifier_fault("LAB:7") is address("LAB:7") is None
    assert address("go:0006915") == "https://amigo.geneontology.org/amigo/term/GO:0006915"


def test_tables_read_back_as_written(tmp_path):
    gene = Concept("HGNC:1", "A1", "Protein", ncbi="5")
    family = Concept("FPLX:A", "A", "Family", members=("HGNC:1", "HGNC:2"))
    entries = {
        "a": [NewSense("FPLX:A", Origin.STANDARD, Case.UPPER, 9), NewSense("HGNC:1", Origin.ALIAS, Case.LOWER, 3)]
    }
    write_tables(tmp_path, [gene, family], entries, {("HGNC:2", "HGNC:1"): 4, ("HGNC:1", "HGNC:70000"): 2}, {})
    tables = NameTables(tmp_path)
    assert [tables.concept(sense.concept) for sense in tables.senses("a")] == [family, gene]
    assert tables.papers_together("HGNC:1", ["HGNC:2", "HGNC:3", "HGNC:70000", "HGNC:80000"]) == 6

    (tmp_path / "keys.marisa").unlink()
    with pytest.raises(EventMineError, match="damaged or incomplete"):
        NameTables(tmp_path)
