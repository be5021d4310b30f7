"""PubAnnotation JSON as TextAE saves it, after its `externalFormat`, `toDenotations` and `toRelations`."""

import json

import pytest

from eventmine.formats import document_files, read
from tests.formats.examples import example, meaning, notices, one, standoff, with_coreference

KEPT = {
    "denotations": ("id", "span", "obj"),
    "attributes": ("id", "subj", "pred", "obj"),
    "relations": ("id", "pred", "subj", "obj"),
}


def saved(document):
    """It keeps only the documented keys, and sorts each list by its ids as text."""
    (content,) = document_files(document, "pubannotation").values()
    data = json.loads(content)
    kept = {"text": data["text"], "blocks": []}
    for key, names in KEPT.items():
        kept[key] = sorted(({name: item[name] for name in names} for item in data[key]), key=lambda item: item["id"])
    return kept


def loaded(data):
    return one({"a.json": json.dumps(data).encode()})


def denotation(id, begin, end, type):
    return {"id": id, "span": {"begin": begin, "end": end}, "obj": type}


@pytest.mark.parametrize("document", [example(), with_coreference(example())])
def test_a_save_keeps_sites_on_their_proteins_and_out_of_the_entities(document):
    assert meaning(loaded(saved(document))) == meaning(document)


@pytest.mark.corpora
@pytest.mark.parametrize("corpus", ["ge11", "id11"])
def test_a_save_changes_nothing_in_a_corpus(shared, corpus):
    for document in read(shared / "corpora" / corpus / "devel"):
        assert meaning(loaded(saved(document))) == meaning(document), document.name


def test_a_changed_predicate_outweighs_the_role_that_we_wrote():
    data = saved(example())
    next(item for item in data["relations"] if item["pred"] == "siteOf")["pred"] = "causeOf"
    assert [role for role, _ in loaded(data)["E2"].arguments] == ["Theme", "Theme2", "Cause"]


def test_offsets_are_written_in_utf16_units_and_read_in_either_counting():
    data = saved(example())
    span = next(item["span"] for item in data["denotations"] if item["id"] == "T3")
    assert data["text"].encode("utf-16-le")[2 * span["begin"] : 2 * span["end"]].decode("utf-16-le") == "STAT1"
    for begin in (2, 3):
        document = loaded({"text": "🧬 Abc1 binds.", "denotations": [denotation("T1", begin, begin + 4, "Protein")]})
        assert document["T1"].text == "Abc1"


def test_blocks_nulls_genes_and_flags_as_the_server_gives_them():
    data = {
        "text": "Abc1 is not made.",
        "denotations": [
            denotation("T1", 0, 4, "Gene"),
            denotation("T2", 12, 16, "Gene_expression"),
            denotation("T3", 5, 7, None),
        ],
        "blocks": [denotation("B1", 0, 17, "Claim")],
        "relations": [{"id": "R1", "subj": "T1", "pred": "themeOf", "obj": "T2"}],
        "attributes": [
            {"id": "M1", "subj": "T2", "pred": "Negation", "obj": "t"},
            {"id": "M2", "subj": "T2", "pred": "Speculation", "obj": "f"},
            {"id": "M3", "subj": "B1", "pred": "Level", "obj": "high"},
            {"id": "A9", "subj": "T1", "pred": "uniprot", "obj": None},
        ],
    }
    assert standoff(loaded(data)) == [
        ["T1\tProtein 0 4\tAbc1", "T5\tClaim 0 17\tAbc1 is not made.", "A1\tLevel T5 high"],
        ["T4\tGene_expression 12 16\tmade", "T3\tEntity 5 7\tis", "E1\tGene_expression:T4 Theme:T1", "M1\tNegation E1"],
    ]
    assert notices(("a.json", json.dumps(data).encode())) == [
        "a.json: document 'a': left out A9 of the attributes, whose obj is null"
    ]
