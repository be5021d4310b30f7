from eventmine.curation import edits as e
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
