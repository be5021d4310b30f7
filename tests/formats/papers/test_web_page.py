import pytest

from eventmine.document import Citation
from tests.formats.papers.examples import PAPER, one, outline, results

BODY = PAPER.sections[0][1][0]
PAGE = f"""<!DOCTYPE html><html><head><title>Kinases | The Journal</title>
<meta name="citation_title" content="A kinase and Ca2+"><meta name="citation_doi" content="10.5555/A">
<meta name="citation_pmid" content="7"><meta name="citation_publication_date" content="2026/03/01">
<meta name="citation_journal_title" content="The Journal"><script>document.write("Tracked.")</script></head>
<body><nav><p>Browse the journal.</p></nav><div id="cookie-notice"><p>We use cookies.</p></div>
<div class="with-sidebar"><main><p>Research article</p><h1>A kinase and Ca<sup>2+</sup></h1>
<ul class="authors"><li>Ada Quill</li></ul><a href="a.pdf">Download PDF</a>
<section><h2>Abstract</h2><h3>Background</h3><div role="paragraph">TRAF2 binds.</div></section>
<section><h2>Introduction</h2><p>{BODY}<sup><a href="#r1">1</a>,<a href="#r2">2</a></sup></p>
<figure><img src="a.png"><figcaption><b>Fig. 1:</b> Where it
went.</figcaption><a href="big.png">Full size</a></figure>
<table><tr><th>Group</th></tr><tr><td>It is a cell.</td></tr></table></section>
<section><h2>Methods</h2><div hidden><h3>Cells</h3><p>They grew in CO<sub>2</sub>.</p></div></section>
<h2>References</h2><ol>{"".join(f"<li>{reference}</li>" for reference in PAPER.references)}</ol>
<div class="related-articles"><p>Another paper that you may like to read is here.</p></div></main></div>
<footer><p>All of it is ours.</p></footer></body></html>"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_saved_article_is_read_without_its_site(encoding):
    document = one("saved.html", PAGE.encode(encoding))
    assert document.citation == Citation("7", "", "10.5555/a", "A kinase and Ca²⁺", "2026", "The Journal")
    assert outline(document) == [
        ("Title", "title", "A kinase and Ca²⁺\n"),
        ("Abstract", "abstract", "Abstract\nBackground\nTRAF2 binds.\n"),
        ("Introduction", "introduction", f"Introduction\n{BODY}¹,²\n"),
        ("Methods", "methods", "Methods\nCells\nThey grew in CO₂.\n"),
        ("Fig. 1", "caption", "Fig. 1: Where it went.\n"),
    ]


def test_a_plain_page_is_read_whole():
    assert one("a.htm", "<p>TRAF2 binds.<p>So does <b>CD40</b>.").text == "TRAF2 binds.\nSo does CD40.\n"


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ("<title>Loading</title><div id=app></div><script>draw()</script>", "has no article text"),
        ("<p>First.</p>" + "<div>" * 3000 + "<p>Last.</p>", "nested too deeply"),
    ],
    ids=["scripts", "depth"],
)
def test_a_page_that_cannot_be_read_says_why(page, cause):
    documents, said = results("a.html", page)
    assert not documents
    assert cause in str(said[0])
