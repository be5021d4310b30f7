from eventmine.progress import silent
from eventmine.remote.server.pubmed_texts import stored_texts

RECORD = """<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID Version="1">7</PMID><Article>
<ArticleTitle>[TRAF2 in <i>B</i>  cells].</ArticleTitle>
<Abstract><AbstractText Label="UNLABELLED"> We took 10<sup>6</sup>\u00a0cells.\u00a0</AbstractText>
<AbstractText Label="RESULTS">TRAF2 binds
  to CD40.</AbstractText><CopyrightInformation>Ours.</CopyrightInformation></Abstract>
<VernacularTitle>TRAF2 in B-Zellen.</VernacularTitle></Article>
<OtherAbstract Language="ger"><AbstractText>Anders.</AbstractText></OtherAbstract>
<OtherAbstract Language="eng"><AbstractText>In plain words.</AbstractText></OtherAbstract>
</MedlineCitation></PubmedArticle></PubmedArticleSet>"""


def test_the_text_is_pubannotations_and_not_our_tidied_one(service):
    service.answer = lambda request: (200, RECORD.encode(), {})
    assert stored_texts(["7", "8"], silent) == {
        "7": "[TRAF2 in B  cells].\nTRAF2 in B-Zellen.\nUNLABELLED: We took 106\u00a0cells.\u00a0\n"
        "RESULTS: TRAF2 binds\n  to CD40.\nIn plain words."
    }
