"""doccano's exports, in the shapes of its versions."""

import json

import pytest

from tests.formats.examples import notices, one, standoff

TEXT = "🧬 TRAF2 binds CD40."


def exported(**fields):
    return {"all.jsonl": json.dumps({"id": 1, **fields}).encode()}


def span(id, start, end, label):
    return {"id": id, "label": label, "start_offset": start, "end_offset": end}


@pytest.mark.parametrize(
    "fields",
    [
        {"text": TEXT, "label": [[3, 8, "Gene"]], "Comments": []},
        {"data": TEXT, "label": [[3, 8, "Protein"]]},
        {"text": TEXT, "labels": [[2, 7, "Protein"]]},  # as a script counts
        {"text": TEXT, "entities": [span(7, 3, 8, "Protein")], "relations": []},
    ],
)
def test_spans(fields):
    assert standoff(one(exported(**fields))) == [["T1\tProtein 2 7\tTRAF2"], []]


def test_relations_and_events_drawn_as_arcs():
    entities = [span(0, 3, 8, "Protein"), span(1, 9, 14, "Binding"), span(2, 15, 19, "Protein")]
    arcs = [(0, 2, "interacts with"), (0, 2, "Cause"), (1, 0, "Theme"), (1, 2, "Theme")]
    relations = [{"id": id, "from_id": start, "to_id": end, "type": type} for id, (start, end, type) in enumerate(arcs)]
    assert standoff(one(exported(text=TEXT, entities=entities, relations=relations)))[1] == [
        "T2\tBinding 8 13\tbinds",
        "E1\tBinding:T2 Theme:T1 Theme2:T3",
        "R1\tinteracts_with Arg1:T1 Arg2:T3",
        "R2\tCause Arg1:T1 Arg2:T3",
    ]


def test_what_is_on_no_span_is_named():
    [notice] = notices(*exported(text=TEXT, label=["relevant", [50, 60, "Protein"]]).items())
    assert "the label 'relevant', which is on no span; the Protein at 50 60, which covers no text" in notice
