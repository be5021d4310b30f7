from eventmine.schema import Role, Schema


def test_the_note_on_unusable_types_is_short_however_many_there_are():
    known = frozenset(f"Known_{number}" for number in range(80))
    schema = Schema(known, events={"Binding": {"Theme": Role(known)}})
    note = schema.unused_note(["A" * 500, *(f"Other_{number}" for number in range(80)), "Known_1"])
    assert "Other_0, Other_1, Other_10 and 77 more" in note
    assert "Known_0, Known_1, Known_10, Known_11 and 76 more" in note
    assert len(note) < 260


def test_a_type_that_only_a_relation_takes_is_usable():
    schema = Schema(frozenset({"Drug"}), relations={"Inhibits": {"Arg": Role(frozenset({"Drug"}))}})
    assert schema.unused_note(["Drug"]) is None
