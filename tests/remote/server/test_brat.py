"""The request and the checks on the answer are those of `tag` in brat's server/src/tag.py."""

from eventmine.document import Document, Span
from eventmine.remote.server.brat import text_bound

HEADERS = {"Content-type": "text/plain; charset=utf-8", "Accept": "application/json"}


def test_entities_come_at_the_offsets_that_brat_counts(server):
    text = "\ufeff🧬 It is so.\r\nTRAF2 binds to CD40."
    status, answer = server.ask(text.encode(), HEADERS, "/brat")
    assert status == 200
    assert list(answer.values()) == [
        {"type": "Protein", "offsets": [[text.index(name), text.index(name) + len(name)]], "texts": [name]}
        for name in ("TRAF2", "CD40")
    ]


def test_identifiers_come_when_asked_for(server):
    _, answer = server.ask(b"Human TRAF2 is abundant.", HEADERS, "/brat", identifiers="true")
    [reference] = [annotation for annotation in answer.values() if "target" in annotation]
    assert (reference["type"], reference["refdb"], reference["refid"]) == ("Reference", "HGNC", "12032")
    assert answer[reference["target"]]["texts"] == ["TRAF2"]


def test_an_empty_text_has_no_entities(server):
    assert server.ask(b"", HEADERS, "/brat") == (200, {})


def test_a_name_that_wraps_is_cut_at_the_line_break():
    entity = Span("T1", "Gene product", ((2, 20),))
    found = text_bound(Document("wrapped", "A protein \r\nkinase C."), entity)
    assert found == {"type": "Gene_product", "offsets": [(2, 9), (12, 20)], "texts": ["protein", "kinase C"]}
