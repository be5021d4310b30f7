"""A schema that is the project's own, one that grows, and what each lets in."""

from dataclasses import replace

import pytest
from typer.testing import CliRunner

from eventmine.cli import build
from eventmine.curation import edits as e
from eventmine.curation import schema_changes as changes
from eventmine.curation.exporting import settled_document
from eventmine.curation.importing import add_documents, import_files
from eventmine.curation.project import Project
from eventmine.curation.retraining.refreshing import refresh
from eventmine.curation.retraining.versions import activate
from eventmine.curation.workspace import Workspace
from eventmine.errors import EventMineError
from eventmine.formats import read_schema, validate
from eventmine.schema import Role
from tests.curation.examples import PAPER, PREDICTED, SCHEMA, Curator

CONF = """[entities]
Drug
Enzyme
[relations]
Inhibits\tInhibitor:Drug, Enzyme:Enzyme
Interacts\tArg1:Drug, Arg2:Drug, <REL-TYPE>:symmetric
[events]
Metabolism\tSubstrate:Drug, Catalyst?:Enzyme
[attributes]
Strength\tArg:Metabolism, Value:Strong|Weak
"""
TEXT = ("a.txt", b"Aspirin inhibits COX1 in mice.")


@pytest.fixture
def local(tmp_path):
    """For what does not depend on the database."""
    with Workspace(tmp_path / "local") as workspace:
        yield workspace


@pytest.fixture
def conf(tmp_path):
    (tmp_path / "visual.conf").write_text("[drawing]\nDrug\tfgColor:#000, bgColor:#FA0\nOrgan\tbgColor:#123456\n")
    (tmp_path / "annotation.conf").write_text(CONF)
    return tmp_path / "annotation.conf"


def run(*arguments):
    return CliRunner().invoke(build(), list(map(str, arguments)), catch_exceptions=False)


def test_a_conf_becomes_the_whole_schema_and_comes_back_with_its_directions(workspace, conf):
    assert "with 6 types" in run("init", conf).stdout
    schema = workspace.schema()
    assert schema.entities == {"Drug", "Enzyme"} and schema.colours == {"Drug": "#ffaa00"}

    written = run("schema").stdout
    assert "Inhibits\tInhibitor:Drug, Enzyme:Enzyme\n" in written
    assert read_schema(("annotation.conf", written.encode())) == replace(schema, colours={})
    assert schema.symmetric == {"Interacts"}
    with pytest.raises(EventMineError, match="has a schema already"):
        run("init", "ge")


def test_the_commands_change_names(local, conf):
    where = "--workspace", local.folder
    run("init", conf.parent, *where)
    run("schema", "add", "entity", "Herb", *where)
    run("schema", "merge", "Herb", "Drug", *where)
    run("schema", "rename", "Strong", "High", "--of", "Strength", *where)
    run("schema", "retire", "Enzyme", *where)
    assert run("schema", "rename", "Catalyst", "Agent", "--role", *where).stdout.startswith("Renamed the role Catalyst")
    assert run("schema", "undo", *where).stdout == "Undid: Renamed the role Catalyst to Agent.\n"
    offered = local.schema().offered
    assert offered.entities == {"Drug"} and offered.values == {"Strength": {"High", "Weak"}}


def test_what_a_conf_cannot_give_is_named(local, conf):
    conf.write_text("[entities]\nDrug\nExp\n[events]\nUse\tTheme:Drug|Durg\n")
    assert [note.rpartition(": ")[2] for note in changes.start(local, conf)] == ["Exp.", "Durg."]
    conf.write_text("# nothing yet\n")
    with pytest.raises(EventMineError, match="has no types"):
        changes.start(local, conf)


def test_starting_again_keeps_what_documents_use_as_retired(workspace, ana, conf):
    changes.set_guidelines(workspace, "Not alleles.", "Variant")
    [note] = changes.start(workspace, conf)
    assert "Variant" in workspace.schema().retired
    assert "Binding" in note and "Chemical" not in workspace.schema().types
    assert workspace.schema().offered.types == changes.read_source(conf).types
    assert ana(e.Finish("accept")).view.finished
    assert settled_document(workspace, "paper").annotations == PAPER.annotations


def test_no_model_widens_an_own_schema_and_only_what_fits_is_suggested(local):
    changes.start(local, "ge")
    changes.rename(local, "Protein", "Gene")
    changes.remove(local, "Positive_regulation")
    schema = local.schema()

    import_files(local, [("a.txt", b"IL-4 induces phosphorylation of STAT6. Aspirin was added.")], "Ana")
    document = Curator(local, "Ana", "a").view.document
    assert [(span.type, span.text) for span in document.entities] == [("Gene", "IL-4"), ("Gene", "STAT6")]
    assert [span.type for span in document.spans if span not in document.entities] == ["Phosphorylation"]

    activate(local, "id")
    refresh(local, "a", "Ana")
    view = Curator(local, "Ana", "a").view
    assert local.schema() == schema and not view.faults
    assert {span.type for span in view.document.spans} == {"Gene", "Phosphorylation"}


def test_an_import_says_why_a_model_suggests_nothing_and_can_be_blind(local, conf, tmp_path):
    changes.start(local, conf)
    [note] = import_files(local, [TEXT], "Ana").notes
    assert "knows none of this project's types" in note and not Curator(local, "Ana", "a").view.states

    (tmp_path / "b.txt").write_text("TRAF2 binds to CD40.")
    assert (
        run("import", tmp_path / "b.txt", "--blind", "--workspace", local.folder).stdout
        == "Imported 1 new document; 1 blind.\n"
    )


def test_trying_another_model_leaves_a_default_schema_as_it_was(local):
    add_documents(local, [PAPER], "Ana")
    schema = local.schema()
    activate(local, "id")
    assert "Organism" in local.schema().entities
    activate(local, "pathway")
    assert local.schema() == schema

    activate(local, "id")
    local.add_type("Organ")
    assert local.schema().allows("Phosphorylation", "Theme", "Organ")


def test_a_suggested_event_loses_only_what_it_can_do_without():
    def fitted(*retired):
        answer = Project(replace(SCHEMA, retired=frozenset(retired))).from_model(PREDICTED)
        validate(answer.with_annotations(answer.annotations + answer.near_misses))
        return answer

    without_site = fitted("Entity")
    assert dict(without_site["E2"].arguments) == {"Theme": "T3"} and "T13" not in without_site
    assert [event.id for event in fitted("Phosphorylation").events] == ["E3"]
    assert not fitted("Negation").attributes and not fitted("Binding").near_misses
    assert len(fitted("Protein").entities) == 7  # which were given


def test_a_file_with_other_types_is_named_and_left_out_unless_they_are_added(workspace, conf):
    changes.start(workspace, conf)
    lines = (
        b"T1\tDrug 0 7\tAspirin\nT2\tEnzyme 17 21\tCOX1\nT3\tAnimal 25 29\tmice\nR1\tInhibits Inhibitor:T2 Enzyme:T1\n"
    )
    files = [TEXT, ("a.ann", lines), ("annotation.conf", b"[entities]\nPlant\n")]
    schema, errors = workspace.schema(), []

    result = import_files(workspace, files, "Ana", on_error=errors.append)
    assert not result.added and workspace.schema() == schema and "annotation.conf" in result.notes[0]
    assert "has no Animal, Inhibits with Inhibitor:Enzyme and Enzyme:Drug;" in str(errors[0])

    result = import_files(workspace, files, "Ana", add_types=True)
    assert result.added == ["a"] and result.notes == ["Added to the schema: Animal, Plant."]


def test_only_a_leads_import_brings_its_conf(local):
    files = [TEXT, ("a.ann", b""), ("annotation.conf", b"[entities]\nPlant\n")]
    [note] = import_files(local, files, "Ben", blind=True, as_lead=False).notes
    assert "only a lead" in note and "Plant" not in local.schema().types


def test_a_retired_type_stays_on_its_annotations(workspace, ana):
    changes.retire(workspace, "Binding")
    assert "Binding" not in ana.view.schema.offered.events
    ana(e.Finish("accept"))
    assert "E3" in settled_document(workspace, "paper") and "\nBinding\t" in changes.annotation_conf(workspace)
    with pytest.raises(EventMineError, match="in use in 1 document"):
        changes.remove(workspace, "Binding")
    changes.retire(workspace, "Binding", retired=False)
    assert "Binding" in ana.view.schema.offered.events


def test_a_change_that_would_make_annotations_invalid_is_refused(workspace, ana):
    schema = workspace.schema()
    with pytest.raises(EventMineError, match="E3 in paper invalid: Binding takes at most 1 Theme"):
        changes.set_role(workspace, "Binding", "Theme", Role(frozenset({"Protein"}), 1, 1))
    with pytest.raises(EventMineError, match="M1 in paper invalid"):
        changes.set_marked(workspace, "Negation", ["Phosphorylation"])
    assert workspace.schema() == schema
    changes.set_role(workspace, "Binding", "Theme", Role(frozenset({"Protein"}), 2, 2))
    assert not workspace.schema().allows("Binding", "Theme", "Chemical")


def test_reserved_and_clashing_names_are_refused(local):
    changes.start(local, SCHEMA)
    local.add_type("Protéine")
    refused = ["Exp", "Coref", "Anaphora", "Equiv", "Reference", "AnnotatorNotes", "SPAN_DEFAULT", "Negation"]
    for name in [*refused, "protein", "Protèine", "", "<ANY>", "a|b", "2nd", "x" * 61]:
        with pytest.raises(EventMineError):
            local.add_type(name)
        with pytest.raises(EventMineError):
            changes.rename(local, "Chemical", name)

    for wrong in [("Negation", "No"), ("Site", "Place", "Binding"), ("Theme", "Part2", "Binding")]:
        with pytest.raises(EventMineError):
            changes.rename(local, *wrong)
    for wrong in [("Protein", "Binding"), ("Protein", "Protein"), ("Arg1", "Arg2", "Subunit")]:
        with pytest.raises(EventMineError, match="cannot be merged"):
            changes.merge(local, *wrong)
    assert not changes.renamings(local)


def test_a_schema_can_be_built_from_nothing_in_any_order(local):
    changes.start(local)
    for name, kind in [("Use", "event"), ("Drug", "entity"), ("Treats", "relation"), ("Dose", "attribute")]:
        local.add_type(name, kind)
    changes.add_value(local, "Dose", "very high")
    schema = local.schema()
    assert schema.allows("Use", "Theme", "Drug") and schema.values == {"Dose": {"very_high"}}
    assert read_schema(("annotation.conf", changes.annotation_conf(local).encode())) == schema


def test_guidelines_are_not_overwritten_unseen(workspace):
    changes.set_guidelines(workspace, "First.", was="")
    with pytest.raises(EventMineError, match="Someone else"):
        changes.set_guidelines(workspace, "Second.", was="")
    assert workspace.guidelines().project == "First."
