"""PubTator and BioC as GNorm2, tmVar 3 and PMC write them, and the identifiers that we write for them."""

import pytest

from eventmine.formats import document_files, read, write_zip
from tests.formats.examples import files, notices, one


def mentions(document):
    return [(span.text, span.type, list(span.identifiers)) for span in document.entities]


def test_a_quote_in_ascii_is_kept_and_a_bad_mention_is_named():
    content = (
        "1|t|The 5′ nucleotidase binds CD40.\n1|a|NF-κB too.\n1\t4\t19\t5' nucleotidase\tGene\t4907\n"
        "1\t20\t20\t\tGene\t1\n1\t25\t29\tCD40\tGene\t958\n1\t32\t37\tNF-kB\tGene\t4790\n"
    )
    given = {"a.pubtator": content.encode()}
    assert [span.text for span in one(given).entities] == ["5′ nucleotidase", "NF-κB"]
    [notice] = notices(*given.items())
    assert "left out line 4, where the mention covers no text; line 5, where the mention quotes 'CD40'" in notice


@pytest.mark.parametrize("name", ["a.txt", "a.PubTator"])
def test_passages_may_have_any_names(name):
    variant = "p|SUB|V|600|E;RS#:113488022"
    content = "7|title|BRAF.\n7|body|One.\n7|title|Aim\n7|body|V600E.\n"
    content += f"7\t15\t20\tV600E\tProteinMutation\t{variant}\n8|title|Next\n"
    first, second = read((name, content.encode()))
    assert (first.text, second.text) == ("BRAF.\nOne.\nAim\nV600E.", "Next")
    assert mentions(first) == [("V600E", "ProteinMutation", [variant])]


def test_taxonomy_ids_are_kept_both_ways():
    content = "1|t|Stat3 in mice\n1|a|\n1\t0\t5\tStat3\tGene\t20848(Tax:10090)\n1\t9\t13\tmice\tSpecies\t10090\n\n"
    document = one({"a.pubtator": content.encode()})
    assert mentions(document) == [
        ("Stat3", "Protein", ["NCBIGene:20848", "NCBITaxon:10090"]),
        ("mice", "Species", ["NCBITaxon:10090"]),
    ]
    assert document_files(document, "pubtator")["1.pubtator"].decode() == content


def test_gnorm2s_and_pmcs_bioc():
    xml = """<collection><document><id>9</id>
    <passage><infon key="article-id_pmc">45</infon><infon key="article-id_doi">10.1000/x</infon>
     <infon key="section_type">TITLE</infon><infon key="type">front</infon><offset>0</offset><text>Of mice</text>
     <annotation id="0"><infon key="NCBI Taxonomy">10090</infon><infon key="type">Species</infon>
      <location offset="3" length="4"/><text>mice</text></annotation></passage>
    <passage><infon key="section_type">METHODS</infon><infon key="type">title_1</infon><offset>8</offset>
     <text>Methods</text></passage>
    <passage><infon key="section_type">METHODS</infon><offset>16</offset><text>We did.</text></passage>
    </document></collection>"""
    document = one({"a.xml": xml.encode()})
    assert mentions(document) == [("mice", "Species", ["NCBITaxon:10090"])]
    assert document.sections == (("", "title", 0, 7), ("Methods", "methods", 8, 23))
    assert (document.citation.pmcid, document.citation.doi, document.citation.title) == (
        "PMC45",
        "10.1000/x",
        "Of mice",
    )


def test_genes_get_ncbi_gene_ids_and_chemicals_and_diseases_mesh_ids():
    named = [("Protein", "HGNC:11998"), ("Chemical", "CHEBI:9168"), ("Disease", "MESH:D009369"), ("Protein", "HGNC:0")]
    a1 = "".join(
        f"T{number}\t{type} {number} {number + 1}\tx\nN{number}\tReference T{number} {identifier}\t\n"
        for number, (type, identifier) in enumerate(named)
    )
    document = one(files(txt="xxxx", a1=a1, a2=None))
    lines = document_files(document, "pubtator")["a.pubtator"].decode().splitlines()[2:-1]
    assert [line.split("\t")[4:] for line in lines] == [
        ["Gene", "7157"],
        ["Chemical", "MESH:D020123"],
        ["Disease", "MESH:D009369"],
        ["Gene", "-"],
    ]
    assert write_zip([document], "pubtator")[1].notes()[0].endswith("no counterpart in NCBI Gene or MeSH: 1.")
