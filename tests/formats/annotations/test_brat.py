import bioc.brat
import brat_parser
import pytest

from eventmine.errors import InputError
from eventmine.formats import document_files, read, read_schema, write
from eventmine.schema import Role, Schema
from tests.formats.examples import example, files, one, with_coreference

CONF = """\
# A project's own configuration
[entities]
!Molecule
\tProtein
\tDrug|Medicine
--------
Cell

[relations]
<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>
Equiv  Arg1:Protein, Arg2:Protein, <REL-TYPE>:symmetric-transitive
Inside Part:Protein, Whole:Cell
Inside Part:Drug, Whole:Cell

[events]
<MOLECULE>=Protein|Drug
<THING>=<MOLECULE>|Cell
!General
  Binding\tTheme{2-4}:<MOLECULE>, Site*:<ENTITY>
  Regulation\tTheme:<EVENT>|Protein, Cause?:<THING>
Fusion  Theme{2}:Cell , Agent+:<ANY>
Death

[attributes]
Negation\tArg:<EVENT>
Level\tArg:Binding|Cell, Value:Low|High, <DEFAULT>:Low
"""
EVENTS = {"Binding", "Regulation", "Fusion", "Death"}
ENTITIES = {"Protein", "Drug", "Cell"}


@pytest.mark.parametrize("saved", [CONF, "\ufeff" + CONF.replace("\n", " \r\n")])
def test_annotation_conf_is_read_with_macros_and_cardinalities(saved):
    assert read_schema(("annotation.conf", saved.encode())) == Schema(
        ENTITIES,
        frozenset(),
        {
            "Binding": {"Theme": Role({"Protein", "Drug"}, 2, 4), "Site": Role(ENTITIES, 0, None)},
            "Regulation": {"Theme": Role(EVENTS | {"Protein"}, 1, 1), "Cause": Role(ENTITIES, 0, 1)},
            "Fusion": {"Theme": Role({"Cell"}, 2, 2), "Agent": Role(EVENTS | ENTITIES, 1, None)},
            "Death": {},
        },
        {"Negation": EVENTS, "Level": {"Binding", "Cell"}},
        {"Inside": {"Part": Role({"Protein", "Drug"}, 1, 1), "Whole": Role({"Cell"}, 1, 1)}},
        {"Level": {"Low", "High"}},
    )


@pytest.mark.parametrize(
    ("conf", "message"),
    [
        ("[events]\nDeath Theme:<CELL>", "annotation.conf:2: the macro <CELL> is not defined"),
        ("[events]\n\nDeath Theme", "annotation.conf:3: 'Theme' is not an argument"),
        ("Protein", "annotation.conf:1: a type comes before any section"),
        ("[events]\n<A>=x\n" + "<A>=<A>|<A>\n" * 60, "macros expand past the limit"),
    ],
)
def test_a_broken_annotation_conf_is_named(conf, message):
    with pytest.raises(InputError, match=message):
        read_schema(("annotation.conf", conf.encode()))


def test_a_schema_comes_back_from_an_export(tmp_path):
    schema = read_schema(("annotation.conf", CONF.encode())) | Schema(secondary=frozenset({"Site"}))
    write([], tmp_path, "brat", schema)
    assert read_schema(tmp_path) == schema
    assert read_schema(*files().items()) is None


def test_the_configuration_allows_whatever_is_exported(tmp_path):
    write([with_coreference(example())], tmp_path, "brat")
    assert "Coref\tAnaphora:Exp, Antecedent:Exp\n" in (tmp_path / "annotation.conf").read_text()
    assert "Protein\tbgColor:#" in (tmp_path / "visual.conf").read_text()
    schema, (document,) = read_schema(tmp_path), read(tmp_path)
    assert [schema.faults(document, event) for event in document.events] == [[]] * 3


def test_what_brat_cannot_hold_is_reshaped_and_reported(tmp_path):
    a2 = (
        "T_x\tExp 31 39\tSTAT1 It\t37 39\tIt\nT7\tBind.ing 49 53\tbind\nE1\tBind.ing:T7 Theme:T1  Theme2:T2\n"
        "R1\tCoref Anaphora:T_x Antecedent:T1 Antecedent2:T2\t[T1]\n"
    )
    written = write([one(files(a2=a2))], tmp_path, "brat")
    assert (tmp_path / "a.ann").read_text().splitlines()[5:] == [
        "T6\tExp 31 36;37 39\tSTAT1 It",
        "T7\tBind_ing 49 53\tbind",
        "E1\tBind_ing:T7 Theme:T1 Theme2:T2",
        "N1\tReference T3 UniProt:P42224\tSignal transducer 1",
        "R1\tCoref Anaphora:T6 Antecedent:T1",
        "R2\tCoref Anaphora:T6 Antecedent:T2",
    ]
    assert len(written.notes()) == 5


def test_independent_readers_agree(tmp_path):
    document = example()
    write([document], tmp_path, "brat")
    entities, relations, _, _ = brat_parser.get_entities_relations_attributes_groups(str(tmp_path / "a.ann"))
    assert {id: (each.type, each.span, each.text) for id, each in entities.items()} == {
        span.id: (span.type, span.fragments, document.quote(span)) for span in document.spans
    }
    assert (relations["R1"].subj, relations["R1"].obj) == ("T8", "T4")
    theirs = bioc.brat.loads(document.text, (tmp_path / "a.ann").read_text())
    assert [(each.id, each.type, each.trigger_id, each.arguments) for each in theirs.events] == [
        (each.id, each.type, each.trigger, dict(each.arguments)) for each in document.events
    ]


def test_inherit_takes_the_arguments_of_the_type_above():
    conf = (
        "[entities]\nProtein\nEntity\n[events]\n!Modification\tTheme:Protein\n"
        "\tPhosphorylation\t<INHERIT>, Site?:Entity\n"
        "\t\tAutophosphorylation\t<INHERIT>\n\tCleavage\t<INHERIT>\n"
    )
    events = read_schema(("annotation.conf", conf.encode())).events
    assert {type: list(roles) for type, roles in events.items()} == {
        "Phosphorylation": ["Theme", "Site"],
        "Autophosphorylation": ["Theme", "Site"],
        "Cleavage": ["Theme"],
    }
    with pytest.raises(InputError, match="indented under no other"):
        read_schema(("annotation.conf", b"[events]\nBinding\t<INHERIT>\n"))


def test_what_brat_would_refuse_is_written_as_it_accepts_it():
    """The rules are those of `_sanity` and the `_parse_*` methods in brat's server/src/annotation.py."""
    text = "A\u2028B binds C."
    a1 = "T1\tProtein 0 3\tA\u2028B\nT2\tProtein 10 11\tC\n"
    a2 = (
        "T3\tBinding 4 9\tbinds\nE1\tBinding:T3 Theme:T1 Theme:T2\nE2\tRegulation:T3 Theme:E1\nM1\tLevel E1 high\n"
        "R1\tNear Arg:T3 Arg:T2\n#1\tAnnotatorNotes T3\tsure\x85?\n"
    )
    written = document_files(one(files(txt=text, a1=a1, a2=a2)), "brat")["a.ann"].decode()
    assert written.splitlines() == [
        "T1\tProtein 0 1;2 3\tA B",
        "T2\tProtein 10 11\tC",
        "T3\tBinding 4 9\tbinds",
        "T4\tRegulation 4 9\tbinds",
        "E1\tBinding:T3 Theme:T1 Theme2:T2",
        "E2\tRegulation:T4 Theme:E1",
        "A1\tLevel E1 high",
        "R1\tNear Arg:E1 Arg2:T2",
        "#1\tAnnotatorNotes E1\tsure ?",
    ]


@pytest.mark.corpora
@pytest.mark.parametrize("corpus", ["ge11", "epi11"])
def test_a_corpus_in_one_file_a_document_gives_its_own_entities(shared, corpus):
    for document in read(shared / "corpora" / corpus / "devel"):
        back = one(document_files(document, "brat"))  # with no manifest
        assert {span.id for span in back.entities} == {span.id for span in document.entities} or not document.events
