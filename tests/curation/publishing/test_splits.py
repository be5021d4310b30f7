from collections import Counter
from dataclasses import replace

import pytest

from eventmine.curation.importing import add_documents
from eventmine.curation.papers import edit_details
from eventmine.curation.publishing import publish_zip
from eventmine.curation.publishing.splits import SplitPlan, parse_shares
from eventmine.curation.queries import collection
from eventmine.curation.workspace import Workspace
from eventmine.document import Citation, Document
from eventmine.errors import EventMineError
from tests.curation.drugs import study


def add(workspace, documents, **options):
    add_documents(workspace, list(documents), "Ana", reviewed=True, **options)


def splits(workspace, **options):
    """Each document's split, by name."""
    published = publish_zip(workspace, **options)[1]
    return {name: split for split, names in published.splits.items() for name in names}


def sizes(dealt):
    counts = Counter(dealt.values())
    return counts["train"], counts["devel"], counts["test"]


def bare(name, text, **citation):
    return Document(name, text, entities_given=True, answers_given=True, citation=Citation(**citation))


def test_documents_keep_their_split_as_the_corpus_grows_in_proportion(workspace):
    earlier = {}
    for total, expected in {1: (1, 0, 0), 3: (1, 1, 1), 10: (8, 1, 1), 11: (9, 1, 1), 40: (32, 4, 4)}.items():
        add(workspace, map(study, range(len(earlier), total)))
        dealt = splits(workspace)
        assert sizes(dealt) == expected and earlier.items() <= dealt.items()
        earlier = dealt


def test_renaming_deleting_restoring_and_replacing_move_nothing(workspace):
    add(workspace, map(study, range(10)))
    before = splits(workspace, splits=(40, 30, 30))
    edit_details(workspace, "study-0", "zebra")
    collection.delete(workspace, ["study-1", "study-2"])
    add(workspace, [study(100 + number, f"study-{number}") for number in (3, 4, 5)], replace=True)
    add(workspace, map(study, range(10, 14)))
    splits(workspace)
    collection.restore(workspace, ["study-1", "study-2"])
    before["zebra"] = before.pop("study-0")
    assert before.items() <= splits(workspace).items()


def test_the_seed_and_the_texts_decide_and_an_earlier_plan_comes_back(workspace, tmp_path, monkeypatch):
    add(workspace, map(study, range(20)))
    first = splits(workspace, splits=(50, 25, 25), seed=3)
    assert sizes(first) == (10, 5, 5) and splits(workspace) == first
    assert "In another split than in the last publication" in str(publish_zip(workspace, seed=4)[1])
    assert sizes(splits(workspace, splits=(90, 0, 10))) == (18, 0, 2)
    assert splits(workspace, splits=(50, 25, 25), seed=3) == first

    monkeypatch.setenv("EVENTMINE_DATABASE_URL", "")
    with Workspace(tmp_path / "other") as other:
        add(other, [study(number, f"text {20 - number}") for number in reversed(range(20))])
        again = splits(other, splits=(50, 25, 25), seed=3)
    assert [again[f"text {20 - number}"] for number in range(20)] == [first[f"study-{number}"] for number in range(20)]


SENTENCES = [f"The {word} group of volunteers took one tablet each morning for a week. " for word in "ABCDE"]
TITLE = "How grapefruit juice changes the clearance of oral midazolam"
COPIES = {
    "text": [bare("a", "Eﬀects of  Warfarin.\n"), bare("b", "effects of warfarin")],
    "pmid": [bare("a", "An abstract.", pmid="7"), bare("PMID-7", "A paper.")],
    "parts": [bare("PMC-12-01-Results", "We found."), bare("PMC-12-02-Methods", "We did.")],
    "title": [bare("a", "A preprint.", title=TITLE), bare("b", "The paper.", title=f"{TITLE.upper()}.")],
    "sentences": [bare("a", "".join(SENTENCES[:2])), bare("b", "".join(SENTENCES))],
}


def test_copies_share_a_split_whenever_they_come(tmp_path):
    pairs = [[replace(copy, name=f"{kind}/{copy.name}") for copy in copies] for kind, copies in COPIES.items()]
    with Workspace(tmp_path) as workspace:
        add(workspace, [*map(study, range(6)), *(first for first, _ in pairs)])
        earlier = [splits(workspace, splits=(34, 33, 33), seed=seed) for seed in range(3)]
        add(workspace, [second for _, second in pairs])
        for seed in range(8):
            dealt = splits(workspace, seed=seed)
            assert [dealt[first.name] for first, _ in pairs] == [dealt[second.name] for _, second in pairs]
            assert seed >= 3 or earlier[seed].items() <= dealt.items()


def test_two_that_prove_to_be_one_paper_leave_the_test_split(workspace):
    add(workspace, map(study, range(3)))
    names = {split: name for name, split in splits(workspace).items()}
    for split in ("train", "test"):
        edit_details(workspace, names[split], citation=Citation(doi="10.1000/182"))
    published = publish_zip(workspace)[1]
    assert published.splits["test"] == [] and len(published.splits["train"]) == 2
    assert "too few different texts to fill test. In another split than in the last publication: 1" in str(published)


@pytest.mark.parametrize("written", ["70/15/15", " 70, 15, 15 ", "70% 15% 15%", "0.7,0.15,0.15", (0.7, 0.15, 0.15)])
def test_proportions_may_be_written_in_the_usual_ways(written):
    assert SplitPlan(parse_shares(written)) == SplitPlan((70, 15, 15))


@pytest.mark.parametrize("written", ["80/20", "80/10/5", "110/-5/-5", "most", "", "nan/1/1"])
def test_other_proportions_are_refused(written):
    with pytest.raises(EventMineError, match="three percentages"):
        SplitPlan(parse_shares(written))
