import pytest

from eventmine.document import Citation
from tests.formats.papers.examples import one, outline

RECORD = """<PubmedArticleSet xmlns:mml="http://www.w3.org/1998/Math/MathML"><PubmedArticle><MedlineCitation>
<PMID Version="1">7</PMID><Article><Journal><JournalIssue><PubDate><MedlineDate>1998 Dec-1999 Jan</MedlineDate>
</PubDate></JournalIssue><Title>Invented Results</Title></Journal><ArticleTitle>A title.</ArticleTitle>
<Abstract>{}</Abstract></Article></MedlineCitation><PubmedData><ArticleIdList>
<ArticleId IdType="doi">10.5555/A</ArticleId></ArticleIdList><ReferenceList><Reference><ArticleIdList>
<ArticleId IdType="pmc">PMC1</ArticleId></ArticleIdList></Reference></ReferenceList></PubmedData>
</PubmedArticle></PubmedArticleSet>"""


def test_a_record_has_its_citation_and_labels_only_where_they_say_something():
    labels = ("AIM", "", " ", "UNLABELLED", "RESULTS:")
    document = one(
        "a.xml", RECORD.format("".join(f'<AbstractText Label="{label}">So.</AbstractText>' for label in labels))
    )
    assert document.citation == Citation("7", "", "10.5555/a", "A title.", "1998", "Invented Results")
    assert outline(document) == [
        ("Title", "title", "A title.\n"),
        ("Abstract", "abstract", "AIM: So.\nSo.\nSo.\nSo.\nRESULTS: So.\n"),
    ]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("10<sup>6</sup> <i>Stat3</i><sup>-/-</sup> cells in CO<sub>2</sub>", "10⁶ Stat3⁻/⁻ cells in CO₂"),
        ("p27<sup>Kip1 </sup>and Bcl-x<sub>L</sub>, 10<sup>-0.5</sup>", "p27(Kip1) and Bcl-xL, 10(-0.5)"),
        ("the 2<sup>nd</sup> Tween<sup>®</sup> <sup><i>32</i></sup>P<sup/>", "the 2nd Tween® ³²P"),
        (
            "<mml:math>\n <mml:semantics>\n <mml:msup>\n <mml:mi>Ca</mml:mi>\n <mml:mrow> <mml:mn>2</mml:mn> "
            "<mml:mo>+</mml:mo></mml:mrow></mml:msup><mml:annotation>Ca^{2+}</mml:annotation></mml:semantics>"
            "</mml:math> flows",
            "Ca²⁺ flows",
        ),
        (
            "<mml:math><mml:mfrac><mml:mrow><mml:mi>a</mml:mi><mml:mo>+</mml:mo><mml:mn>1</mml:mn></mml:mrow>"
            "<mml:msqrt><mml:msub><mml:mi>k</mml:mi><mml:mn>2</mml:mn></mml:msub></mml:msqrt></mml:mfrac></mml:math>",
            "(a+1)/(√k₂)",
        ),
        (
            "<mml:math><mml:mmultiscripts><mml:mi>F</mml:mi><mml:mprescripts/><mml:none/><mml:mn>18</mml:mn>"
            "</mml:mmultiscripts></mml:math>",
            "¹⁸F",
        ),
    ],
)
def test_raised_text_and_formulas_stay_readable(markup, text):
    assert one("a.xml", RECORD.format(f"<AbstractText>{markup}</AbstractText>")).text == f"A title.\n{text}\n"
