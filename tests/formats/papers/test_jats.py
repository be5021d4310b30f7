import gzip

from eventmine.document import Citation
from tests.formats.examples import zipped
from tests.formats.papers.examples import one, outline, results

ARTICLE = """<article xmlns:mml="http://www.w3.org/1998/Math/MathML">
<front><journal-meta><journal-title-group><journal-title>Invented Results</journal-title></journal-title-group>
</journal-meta><article-meta><article-id pub-id-type="pmid">11</article-id><article-id pub-id-type="pmc">22</article-id>
<article-id pub-id-type="doi">10.5555/ABC</article-id>
<title-group><article-title>Ca<sup>2+</sup> and <italic>Stat3</italic></article-title></title-group>
<contrib-group><contrib><name><surname>Quill</surname></name></contrib></contrib-group>
<pub-date><year>2026</year></pub-date>
<abstract><sec><title>Aim</title><p>We asked why.</p></sec></abstract></article-meta></front>
<body><p>STAT6 is known.<xref ref-type="bibr">1</xref>,<xref ref-type="bibr">2</xref> So is JAK1
[<xref ref-type="bibr">3</xref>,<xref ref-type="bibr">4</xref>] and CD40<sup><xref ref-type="bibr">5</xref></sup>.</p>
<sec sec-type="materials|methods"><label>2</label><title>What we did</title><sec><title>Cells</title>
<p>They grew<fig><label>Figure 1</label><caption><title>Growth.</title><p>It is fast.</p></caption></fig> at
<inline-formula><alternatives><tex-math>\\documentclass{x}</tex-math><mml:math><mml:msup><mml:mn>10</mml:mn>
<mml:mn>6</mml:mn></mml:msup></mml:math></alternatives></inline-formula> a day:<list><list-item>
<p>alone;</p></list-item></list></p>
<table-wrap><label>Table 1.</label><caption><p>Counts.</p></caption><table><tr><td>17</td></tr></table>
</table-wrap></sec></sec></body>
<back><ref-list><ref><article-title>A cited paper</article-title></ref></ref-list></back>
<sub-article><body><p>A review.</p><fig><caption><p>Its figure.</p></caption></fig></body></sub-article></article>"""


def test_an_article_gives_its_prose_by_section_and_its_captions_last():
    document = one("paper.nxml", ARTICLE)
    assert document.name == "paper"
    assert document.citation == Citation("11", "PMC22", "10.5555/abc", "Ca²⁺ and Stat3", "2026", "Invented Results")
    assert outline(document) == [
        ("Title", "title", "Ca²⁺ and Stat3\n"),
        ("Abstract", "abstract", "Aim\nWe asked why.\n"),
        ("Text", "other", "STAT6 is known.¹,² So is JAK1 [3,4] and CD40⁵.\n"),
        ("2 What we did", "methods", "2 What we did\nCells\nThey grew at 10⁶ a day:\nalone;\n"),
        ("Figure 1", "caption", "Figure 1. Growth. It is fast.\n"),
        ("Table 1", "caption", "Table 1. Counts.\n"),
    ]
    assert one("paper.xml.gz", gzip.compress(ARTICLE.encode())) == document
    assert one("bulk.zip", zipped({"PMC000/PMC22.xml": ARTICLE})).text == document.text


def test_the_articles_of_a_set_are_named_by_their_ids_and_its_errors_are_reported():
    error = '<error id="9">The following PMCID is not available: 9</error>'
    articles = f"<pmc-articleset>{ARTICLE}{error}{ARTICLE.replace('>22<', '>23<')}</pmc-articleset>"
    documents, said = results("set.xml", articles)
    assert [document.name for document in documents] == ["PMC22", "PMC23"]
    assert "not available: 9" in str(said[0])
    assert one("set.xml", f"<pmc-articleset>{ARTICLE}</pmc-articleset>").name == "set"


def test_named_characters_are_read_and_no_file_is_opened(tmp_path):
    body = "<article><body><p>NF-&kappa;B &amp; {}</p></body></article>"
    assert one("a.xml", '<!DOCTYPE article SYSTEM "JATS.dtd">' + body.format("p53")).text == "NF-κB & p53\n"

    (tmp_path / "private").write_text("confidential")
    doctype = f'<!DOCTYPE article [<!ENTITY other SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    documents, said = results("a.xml", doctype + body.format("&other;"))
    assert not documents
    assert "Entity 'other'" in str(said[0])
