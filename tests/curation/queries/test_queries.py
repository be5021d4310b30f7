import pytest

from eventmine.curation import edits as e
from eventmine.curation.queries import search as searching
from eventmine.curation.queries.search import entity_names, search


def marked(hit):
    return [hit.sentence[start:end] for start, end in hit.marks]


def test_search_opens_at_the_event(workspace, ana):
    def found(**options):
        return [hit.id for hit in search(workspace, **options).rows]

    assert found(entity="stat-6") == ["E1", "E2", "T7"]
    assert found(entity="IL4", role="Cause") == ["E1"] and not found(entity="IL4", role="Theme")
    assert found(role="Site") == ["E2"] and found(text="recruits", event_type="Binding") == ["E3"]
    assert not found(text="levels", role="Theme") and not found(text="%") and not found(text="a\0b") and not found()
    (hit,) = search(workspace, "NOT  bind").rows
    assert (hit.document, hit.id, marked(hit)) == ("paper", "E3", ["not bind"])
    assert marked(search(workspace, event_type="Binding").rows[0]) == ["TRAF2", "bind", "CD40"]
    page = search(workspace, role="Theme", offset=1, limit=1)
    assert (page.total, [hit.id for hit in page.rows]) == (3, ["E2"])
    assert entity_names(workspace, "tra") == ["TRAF2", "TRAF3"]
    ana(e.Remove("E3"))
    assert not found(event_type="Binding")


@pytest.mark.parametrize("query", [{"text": "s"}, {"text": "s", "role": "Theme"}, {"text": "s", "entity": "STAT6"}])
def test_common_and_rare_words_find_the_same(workspace, ana, monkeypatch, query):
    as_rare = search(workspace, **query)
    monkeypatch.setattr(searching, "_FEW_SENTENCES", 0)
    assert search(workspace, **query) == as_rare and as_rare.total > 1
    past_the_end = search(workspace, **query, offset=100)
    assert (past_the_end.rows, past_the_end.total) == ([], as_rare.total)


def test_pages_go_on_where_counting_stopped(workspace, ana, monkeypatch):
    monkeypatch.setattr(searching, "_MOST_COUNTED", 1)
    pages = [search(workspace, role="Theme", offset=offset, limit=1) for offset in range(3)]
    assert [page.rows[0].id for page in pages] == ["E1", "E2", "E3"]
    assert [(page.total, page.has_more) for page in pages] == [(2, True), (3, True), (3, False)]
