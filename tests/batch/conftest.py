import gzip

import pytest


@pytest.fixture(scope="session")
def write_baseline():
    """Write texts as one of PubMed's bulk files."""

    def write(path, texts, start=1):
        articles = "".join(
            f"<PubmedArticle><MedlineCitation><PMID>{number}</PMID><Article><ArticleTitle>Study.</ArticleTitle>"
            f"<Abstract><AbstractText>{text}</AbstractText></Abstract></Article></MedlineCitation></PubmedArticle>"
            for number, text in enumerate(texts, start)
        )
        path.write_bytes(gzip.compress(f"<PubmedArticleSet>{articles}</PubmedArticleSet>".encode()))

    return write
