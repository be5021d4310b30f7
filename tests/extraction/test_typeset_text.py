import pytest

import eventmine
from benchmarks import typography
from eventmine.extraction.config import Config
from eventmine.extraction.training import train
from tests.written import phrases

CLEAN = "IL-4 induced the phosphorylation of STAT6. TRAF2 binds to CD40. TNF-alpha significantly increased its release."


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("6.", "6.12,13").replace("40.", "40.4–7"),
        CLEAN.replace("6.", "6.¹²").replace("40.", "40.⁴"),
        CLEAN.replace("phospho", "phospho-\n").replace("to ", "to\n"),
    ],
)
def test_typeset_text_gives_the_events_of_the_clean_text(ge, text):
    found = ge(text)
    assert found.text == text
    assert phrases(found) == phrases(ge(CLEAN))


def test_spans_quote_the_users_text(ge):
    found = ge("TNF‐α signiﬁcantly increased the expres-\nsion of IL‑1β.¹²")
    assert {found.quote(span) for span in found.spans} == {"TNF‐α", "increased", "expres-\nsion", "IL‑1β"}


def test_training_reads_the_normal_view(samples):
    def dictionary(styles):
        views = [(document, typography.typeset(document, styles)) for document in samples[:2]]
        printed = [typography.moved(document, view.text, view.normal) for document, view in views]
        return train(printed, Config(tag_entities=False)).dictionary

    assert dictionary(typography.STYLES["all"][1]) == dictionary([])


@pytest.mark.corpora
def test_a_typeset_corpus_agrees_with_the_clean_one(ge, shared):
    documents = list(eventmine.read(shared / "corpora" / "ge11" / "devel"))[::10]
    for side in typography.with_and_without_entities(documents):
        assert typography.agreement(ge, side, list(ge.pipe(side)), "all") >= 98
