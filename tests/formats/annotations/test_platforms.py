"""Files as PubAnnotation, NCBI and other programs write them, and ours as other programs read them."""

import gzip
import json

import bioc
import pytest
from bioc import biocjson, biocxml, pubtator

from eventmine.document import Normalization
from eventmine.formats import document_files
from tests.formats.examples import example, files, notices, one, read_all, standoff


def denotation(id, begin, end, type):
    return {"id": id, "span": {"begin": begin, "end": end}, "obj": type}


def relation(subject, predicate, target):
    return {"id": f"{subject}-{target}", "subj": subject, "pred": predicate, "obj": target}


def test_pubannotation_events_fragments_and_tracks():
    data = {
        "text": "Abc1 and -2 may bind Xyz",
        "denotations": [
            denotation("T1", 0, 4, "Protein"),
            denotation("f", 0, 3, "_FRAGMENT"),
            denotation("T2", 10, 11, "Protein"),
            denotation("T3", 16, 20, "Binding"),
        ],
        "relations": [
            relation("T2", "_lexicallyChainedTo", "f"),
            relation("T1", "themeOf", "T3"),
            relation("T2", "ThemeOf", "T3"),
            relation("T1", "interacts with", "T2"),
        ],
        "modifications": [{"id": "M1", "pred": "Speculation", "obj": "T3"}],
        "attributes": [{"id": "A1", "subj": "T1", "pred": "uniprot", "obj": "Q1"}],
        "tracks": [
            {"denotations": [{"id": "T1", "span": [{"begin": 21, "end": 22}, {"begin": 23, "end": 24}], "obj": "X"}]}
        ],
    }
    assert standoff(one({"a.json": json.dumps(data).encode()})) == [
        ["T1\tProtein 0 4\tAbc1", "T2\tProtein 0 3;10 11\tAbc 2", "T5\tX 21 22;23 24\tX z", "A1\tuniprot T1 Q1"],
        [
            "T4\tBinding 16 20\tbind",
            "E1\tBinding:T4 Theme:T1 Theme2:T2",
            "R1\tinteracts_with Arg1:T1 Arg2:T2",
            "M1\tSpeculation E1",
        ],
    ]


def test_events_survive_an_editor_that_keeps_only_the_documented_keys():
    data = json.loads(document_files(example(), "pubannotation")["a.json"])
    for key in ("denotations", "relations", "attributes"):
        data[key] = [
            {name: each[name] for name in each if name in ("id", "span", "subj", "pred", "obj")} for each in data[key]
        ]
    ids = [each["id"] for key in ("denotations", "relations", "attributes") for each in data[key]]
    assert len(ids) == len(set(ids))
    document = one({"a.json": json.dumps(data).encode()})
    assert [(each.id, document.quote(document.anchor(each.id)), each.references[1:]) for each in document.events] == [
        ("E1", "induces", ("E2", "T1")),
        ("E2", "bind", ("T3", "T4", "T8")),
        ("E3", "bind", ("T3", "T5")),
    ]
    assert document["M1"] == example()["M1"]


def test_a_bad_document_does_not_stop_its_file():
    items = [
        {"sourcedb": "PubMed", "sourceid": "1", "text": "Abc", "denotations": [{"id": "T1", "obj": "Protein"}]},
        {"sourcedb": "PubMed", "sourceid": "2", "text": "Abc"},
    ]
    documents, errors = read_all(("all.json", json.dumps(items).encode()))
    assert (list(documents), errors) == (["PMID-2"], ["all.json: document 'PMID-1': the field 'span' is missing"])
    documents, errors = read_all(("all.jsonl", b'{"text": "a"}\n{"text": \n\n{"text": "b"}'))
    assert list(documents) == ["all-1", "all-4"]
    assert errors == ["all.jsonl:2: is not valid JSON: Expecting value"]


BIOC = """<?xml version="1.0" encoding="UTF-8"?><!DOCTYPE collection SYSTEM "BioC.dtd">
<collection><source>PubTator</source><date/><key/>
<document><id>11</id>
 <passage><infon key="type">title</infon><offset>0</offset><text>β Abc1 study</text>
  <annotation id="0"><infon key="identifier">6774;6772</infon><infon key="type">Gene</infon>
   <location offset="{}" length="4"/><text>Abc1</text></annotation></passage>
 <passage><offset>13</offset>
  <sentence><offset>13</offset><text>It rose.</text>
   <annotation id="1"><infon key="type">Gene expression</infon><location offset="16" length="4"/><text>rose</text>
   </annotation></sentence>
  <sentence><offset>22</offset><text>So.</text></sentence></passage>
 <relation id="9"><infon key="type">Gene_expression</infon><infon key="negation">true</infon>
  <node refid="1" role="Trigger"/><node refid="0" role="Theme"/></relation>
 <relation id="R0"><infon key="relation">CID</infon></relation>
</document>
<document><id>12</id><passage><offset>0</offset><text>Other</text></passage></document></collection>"""


@pytest.mark.parametrize("offset", [2, 3], ids=["characters", "bytes"])
def test_bioc_passages_sentences_genes_and_events(offset):
    documents, errors = read_all(("c.xml", BIOC.format(offset).encode()))
    assert (list(documents), errors) == (["11", "12"], [])
    assert documents["11"].text == "β Abc1 study\nIt rose. So."
    assert [each.unanchored for each in documents.values()] == [1, 0]
    assert standoff(documents["11"]) == [
        ["T1\tProtein 2 6\tAbc1", "N1\tReference T1 NCBIGene:6774\t", "N2\tReference T1 NCBIGene:6772\t"],
        ["T2\tGene_expression 16 20\trose", "E1\tGene_expression:T2 Theme:T1", "M1\tNegation E1"],
    ]
    as_json = biocjson.dumps(biocxml.loads(BIOC.format(offset)))
    assert read_all(("c.json", as_json.encode()))[0] == documents


@pytest.mark.parametrize(("name", "pack"), [("c.xml", bytes), ("c.xml.gz", gzip.compress)])
def test_documents_that_share_an_id_get_names_of_their_own(name, pack):
    each = "<document><id>1</id><passage><offset>0</offset><text>{}</text></passage></document>"
    content = f"<collection>{''.join(map(each.format, 'abcd'))}</collection>"
    documents, _ = read_all((name, pack(content.encode())))
    assert {name: each.text for name, each in documents.items()} == {"1": "a", "c/1": "b", "c/1-2": "c", "c/1-3": "d"}


def test_a_bioc_annotation_that_disagrees_with_its_quote_is_left_out_and_named():
    given = ("c.xml", BIOC.format(5).encode())
    documents, errors = read_all(given)
    assert (list(documents), errors, documents["11"].events) == (["11", "12"], [], ())
    assert notices(given)[0].startswith(
        "c.xml:3: document '11': left out annotation 0, which quotes 'Abc1' where the text has '1 st'; "
        "the Gene_expression that refers to 0"
    )


@pytest.mark.parametrize(("format", "library"), [("bioc-xml", biocxml), ("bioc-json", biocjson)])
def test_the_bioc_library_reads_ours(format, library):
    document = example()
    (content,) = document_files(document, format).values()
    collection = library.loads(content.decode())
    (passage,) = collection.documents[0].passages
    assert passage.text == document.text
    passage.annotations = [each for each in passage.annotations if each.infons.get("kind") != "drawing"]
    assert [(each.id, [(at.offset, at.end) for at in each.locations]) for each in passage.annotations] == [
        (span.id, list(span.fragments)) for span in document.spans
    ]
    event = next(each for each in passage.relations if each.id == "E1")
    assert [(node.role, node.refid) for node in event.nodes] == [("Trigger", "T6"), ("Theme", "E2"), ("Cause", "T1")]
    passage.annotations = [each for each in passage.annotations if len(each.locations) == 1]  # it cannot check others
    passage.relations = []
    bioc.validate(collection)


def test_xml_cannot_pull_in_another_file(tmp_path):
    (secret := tmp_path / "secret").write_text("hidden")
    xml = (
        BIOC.format(2).replace('SYSTEM "BioC.dtd"', f'[<!ENTITY x SYSTEM "{secret.as_uri()}">]').replace("Other", "&x;")
    )
    documents, errors = read_all(("c.xml", xml.encode()))
    assert "hidden" not in repr(documents)
    assert "not well-formed XML" in errors[0]


PUBTATOR = """\
21|t|Abc1 in mice
21|a|Drugα blocks Abc1.
21\t0\t4\tAbc1\tGene\t6774
21\t8\t12\tmice\tSpecies\t10090
21\t13\t18\tDrugα\tChemical\t-
21\tCID\tD1\tD2

22|t|Only a title
22|a|
"""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("export.pubtator", PUBTATOR.encode()),
        ("export.txt", b"\xef\xbb\xbf" + PUBTATOR.replace("\n", "\r\n").encode()),
        ("export.pubtator", PUBTATOR.replace("mice\n", "mice \n").replace("\n", "\r").encode()),
        ("export.PubTator.gz", gzip.compress(PUBTATOR.replace("\n\n", "\n").encode())),
    ],
)
def test_pubtator_genes_are_proteins_with_their_identifiers(name, content):
    documents, errors = read_all((name, content))
    assert (list(documents), errors) == (["21", "22"], [])
    first = documents["21"]
    assert first.text == "Abc1 in mice\nDrugα blocks Abc1."
    assert [(span.type, first.quote(span)) for span in first.entities] == [
        ("Protein", "Abc1"),
        ("Species", "mice"),
        ("Chemical", "Drugα"),
    ]
    assert [each.identifier for each in first.all(Normalization)] == ["NCBIGene:6774", "NCBITaxon:10090"]
    assert not documents["22"].entities_given


def test_a_broken_pubtator_line_is_named():
    documents, errors = read_all(("a.pubtator", PUBTATOR.replace("\tSpecies\t10090", "").encode()))
    assert list(documents) == ["22"]
    assert errors[0].startswith("a.pubtator:4: a field")


def test_the_bioc_library_reads_our_pubtator():
    (theirs,) = pubtator.loads(document_files(one(files()), "pubtator")["a.pubtator"].decode())
    assert [(each.text, each.type, each.id) for each in theirs.annotations][2] == ("STAT1", "Gene", "6772")
    assert all(theirs.text[each.start : each.end] == each.text for each in theirs.annotations)


PUBMED = """<?xml version="1.0"?>
<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD PubMedArticle//EN" "pubmed.dtd">
<PubmedArticleSet>
<PubmedArticle><MedlineCitation><PMID Version="1">31</PMID><Article>
 <ArticleTitle><i>Abc1</i> needs Ca<sup>2+</sup>.</ArticleTitle>
 <Abstract><AbstractText Label="AIM">NF-&#x3ba;B &amp;
  more.</AbstractText><AbstractText>Done.</AbstractText><CopyrightInformation>Ours</CopyrightInformation></Abstract>
 </Article><CommentsCorrectionsList><CommentsCorrections><PMID>99</PMID></CommentsCorrections></CommentsCorrectionsList>
</MedlineCitation></PubmedArticle>
<PubmedBookArticle><BookDocument><PMID>32</PMID><Book><BookTitle>A book</BookTitle></Book></BookDocument>
</PubmedBookArticle>
<DeleteCitation><PMID>7</PMID></DeleteCitation>
</PubmedArticleSet>"""


def test_pubmed_baseline_files():
    documents, errors = read_all(("pubmed0001.xml.gz", gzip.compress(PUBMED.encode())))
    assert not errors
    assert list(documents) == ["PMID-31", "PMID-32"]
    assert "NF-κB & more." in documents["PMID-31"].text


def test_a_truncated_file_gives_its_whole_documents_and_a_message():
    documents, errors = read_all(("a.xml", PUBMED[: PUBMED.index("A book")].encode()))
    assert list(documents) == ["PMID-31"]
    assert errors[0].startswith("a.xml:10: is not well-formed XML")
    assert "cut short" in read_all(("a.xml.gz", gzip.compress(PUBMED.encode())[:-20]))[1][0]


@pytest.mark.parametrize(
    "given", [("a.xml", b"<article/>"), ("a.json", b"{}"), ("a.jsonl", b""), ("a.json", b"[" * 100_000)]
)
def test_other_xml_and_json_is_named(given):
    documents, errors = read_all(given)
    assert not documents
    assert errors[0].startswith(given[0])
