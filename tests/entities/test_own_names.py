import pickle

import pytest

from eventmine.entities.own_names import NameList, OwnName, parse_names, read_names
from eventmine.errors import InputError

CLEAN = "name,identifier\nCompound Zé,CHEBI:9168\nkinase 7,HGNC:391\n"
EXPECTED = NameList(
    (OwnName("Compound Zé", ("CHEBI:9168",), "", "Chemical"), OwnName("kinase 7", ("HGNC:391",), "", "Protein"))
)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace(",", ";").encode("cp1252"),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.partition("\n")[2].encode(),
        'Our names,,\n,,\nNotes, ID ,Synonym\n,chebi:9168 ,"Compound  Zé"\n\n# old\nours,hgnc: 391,kinase 7\n'.encode(),
        (CLEAN + CLEAN).encode(),
    ],
)
def test_a_list_reads_alike_however_it_was_saved(content):
    assert parse_names(content, "names.csv") == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"name,identifier\np53,7157\n", "names.csv:2: '7157' is not an identifier"),
        (b"name,identifier\np53,HGNC:TP53\n", "look like HGNC:11998"),
        (b"name,identifier\np53,\n", "names.csv:2: 'p53' has no identifier"),
        (b"name,identifier\n,HGNC:1\n", "the name is missing"),
        (b"name,identifier\np53\x00,HGNC:1\n", "has a control character"),
        (b"name,identifier\n2-Sep,HGNC:7729\n", "turned into a date"),
        (b"name,identifier,type\np53,HGNC:1,Planet\n", "'Planet' is not a type"),
        (b"name,identifier\np53,HGNC:1\np53,HGNC:2\n", "names.csv:3: 'p53' has another meaning on line 2"),
        (b"name,identifier\n2,4-D,CHEBI:28854\n", "more cells than columns"),
        (b"gene,number\np53,7157\n", "headings that has 'name' and 'identifier'"),
        (b"name,identifier\n", "no names"),
        (b"PK\x03\x04...", "save it as CSV"),
    ],
)
def test_a_faulty_list_is_refused_with_the_cause(content, message):
    with pytest.raises(InputError) as caught:
        parse_names(content, "names.csv")
    assert message in str(caught.value)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv: it cannot be read"):
        read_names(tmp_path / "absent.csv")


def test_the_later_list_wins_and_survives_storage():
    merged = EXPECTED | NameList((OwnName("Kinase-7", ("HGNC:392",), any_species=True),))
    assert merged.keys_that_begin("kinase7a") == ["kinase7"]
    for stored in (merged, NameList.from_json(merged.to_json()), pickle.loads(pickle.dumps(merged))):
        assert stored == merged
        assert stored.get("kinase 7").identifiers == ("HGNC:392",)
        assert stored.get("compound ze").identifiers == ("CHEBI:9168",)
