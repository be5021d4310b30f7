import json
from dataclasses import astuple, replace

import pytest
from hypothesis import given

from eventmine.errors import EventMineError
from eventmine.formats import write
from eventmine.scoring import (
    TASKS,
    Score,
    Scores,
    evaluate,
    matches,
    randomization_test,
    read_pairs,
    score,
)
from eventmine.scoring.mutual import compare
from tests.formats.examples import documents, example, files, one, save

TEXT = "Abc (A1) strongly induces the expression of Xyz, which binds Q at Tyr."
A1 = "T1\tProtein 0 3\tAbc\nT2\tProtein 5 7\tA1\nT3\tProtein 44 47\tXyz\nT4\tProtein 61 62\tQ\n"
GOLD = """\
*\tEquiv T1 T2
T5\tPositive_regulation 18 25\tinduces
T6\tGene_expression 30 40\texpression
T7\tBinding 55 60\tbinds
T8\tEntity 66 69\tTyr
E1\tPositive_regulation:T5 Theme:E2 Cause:T1
E2\tGene_expression:T6 Theme:T3
E3\tBinding:T7 Theme:T3 Theme2:T4 Site2:T8
M1\tNegation E1
"""


def document(a2=GOLD, a1=A1):
    return one(files(txt=TEXT, a1=a1, a2=a2))


def counts(old, new, task="core", strict=False):
    """Gold, answers, matched gold and matched answers, after one change to the gold."""
    assert old in GOLD
    return astuple(score(document(), document(GOLD.replace(old, new)), task, strict).total)


@pytest.mark.parametrize(
    ("old", "new", "task", "expected"),
    [
        ("Cause:T1", "Cause:T2", "core", (3, 3, 3, 3)),
        ("Cause:T1", "Cause:T4", "core", (3, 3, 2, 2)),
        ("Theme:T3 Theme2:T4", "Theme:T4 Theme2:T3", "core", (3, 3, 3, 3)),
        ("Theme:T3 Theme2:T4", "Theme:T3 Theme2:T3", "core", (3, 3, 2, 2)),
        ("18 25\tinduces", "9 29\tstrongly induces the", "core", (3, 3, 3, 3)),
        ("18 25\tinduces", "8 25\t strongly induces", "core", (3, 3, 2, 2)),
        ("T6 Theme:T3", "T6 Theme:T3 Cause:T4", "core", (3, 3, 2, 2)),  # E1 needs only its Theme's Themes
        ("T6 Theme:T3", "T6 Theme:T4", "core", (3, 3, 1, 1)),
        (" Site2:T8", "", "core", (3, 3, 3, 3)),
        (" Site2:T8", "", "arguments", (3, 3, 2, 2)),
        ("M1", "E4\tBinding:T7 Theme:T4 Theme2:T3\nM1", "core", (3, 3, 3, 3)),
        ("M1", "T9\tBinding 55 59\tbind\nE4\tBinding:T9 Theme:T4 Theme2:T3\nM1", "core", (3, 3, 3, 3)),
        (" Cause:T1", "", "modifications", (1, 1, 1, 1)),
        ("Negation", "Speculation", "modifications", (1, 1, 0, 0)),
        (" Cause:T1", "", "full", (4, 4, 3, 3)),
    ],
)
def test_the_rules(old, new, task, expected):
    assert counts(old, new, task) == expected


def test_strict_wants_the_same_offsets():
    assert counts("30 40\texpression", "30 37\texpress", strict=True) == (3, 3, 1, 1)


def test_entities_match_on_type_and_offsets_not_on_ids():
    tagged = "T4\tProtein 0 3\tAbc\nT3\tProtein 44 47\tXyz\nT1\tProtein 61 65\tQ at\n"
    answer = document(
        GOLD.replace("*\tEquiv T1 T2\n", "").replace("Cause:T1", "Cause:T4").replace("2:T4", "2:T1"), tagged
    )
    assert matches(document(), answer) == ({"E1", "E2"}, {"E1", "E2"})
    assert score(document(), answer, "entities").total == Score(4, 3, 2, 2)
    assert matches(document(), answer, "entities") == ({"T1", "T3"}, {"T4", "T3"})


def test_coreference_counts_a_link_for_each_protein_at_the_end_of_its_chain():
    spans = "T5\tExp 0 8\tAbc (A1)\nT6\tExp 26 40\tthe expression\t30 40\texpression\nT7\tExp 49 54\twhich\n"
    first = "R1\tCoref Anaphora:T6 Antecedent:T5\n"
    gold = document(spans + first + "R2\tCoref Anaphora:T7 Antecedent:T6\n")

    def counted(a2):
        return astuple(score(gold, document(a2), "coref").total)

    assert counted(spans + "R1\tCoref Anaphora:T7 Antecedent:T5\nR2\tCoref Anaphora:T7 Antecedent:T3\n") == (4, 2, 2, 2)
    assert counted(spans + "R1\tCoref Anaphora:T7 Antecedent:T6\nR2\tCoref Anaphora:T5 Antecedent:T3\n") == (4, 0, 0, 0)
    assert counted(spans.replace("26 40\tthe expression\t", "") + first) == (4, 2, 2, 2)
    assert counted(spans.replace("26 40\tthe expression\t30 40\texpression", "26 29\tthe") + first) == (4, 2, 0, 0)


@given(documents())
def test_a_document_is_a_perfect_answer_to_itself(document):
    for task in TASKS:
        total = score(document, document, task).total
        assert total.gold == total.answers == total.matched_gold == total.matched_answers


def test_a_nest_with_two_to_the_ninety_paths_is_scored():
    levels = (f"E{n}\tRegulation:T5 Theme:E{n - 1} Theme2:E{n - 1}\n" for n in range(2, 91))
    nest = document(f"T5\tRegulation 18 25\tinduces\nE1\tRegulation:T5 Theme:T1\n{''.join(levels)}")
    assert score(nest, nest).total == Score(90, 90, 90, 90)


def test_many_interchangeable_arguments_are_paired_up():
    sites = "".join(
        f"T{10 + n}\tEntity {30 + n % 5} {36 + n // 5}\t{TEXT[30 + n % 5 : 36 + n // 5]}\n" for n in range(25)
    )
    event = "T5\tBinding 55 60\tbinds\nE1\tBinding:T5 " + " ".join(f"Site:T{10 + n}" for n in range(25))
    assert score(document(sites + event), document(sites + event), "arguments").total.f == 100


def test_a_missing_answer_counts_as_none():
    assert evaluate([example()], []).total == Score(gold=3)


def test_the_randomisation_test():
    good, bad = Scores({"a": Score(2, 2, 2, 2)}), Scores({"a": Score(2, 2, 1, 1)})
    assert randomization_test([good] * 9, [good] * 9, rounds=99) == 1
    assert randomization_test([good] * 30, [bad] * 30, rounds=999) == 0.001
    # Two of the eight ways to swap three documents keep the whole difference.
    assert randomization_test([good] * 3, [bad] * 3) == pytest.approx(0.25, abs=0.02)


@pytest.mark.parametrize("format", ["standoff", "brat", "bioc-xml"])
def test_bare_a2_answers_take_the_text_and_entities_of_any_gold(tmp_path, format):
    gold = document(GOLD.replace(" Site2:T8", "").replace("T8\tEntity 66 69\tTyr\n", ""))
    write([gold], tmp_path / "gold", format)
    (pair,) = read_pairs(tmp_path / "gold", save(tmp_path / "answers", {"a.a2": GOLD.encode()}))
    assert score(*pair).total == Score(3, 3, 3, 3)


def test_the_command(cli, tmp_path):
    gold = save(tmp_path / "gold", {**files("a"), **files("b")})
    answers = save(tmp_path / "answers", {**files("a", txt=None, a1=None), "c.a2": b""})
    result = cli("evaluate", gold, answers, "--json")
    scores = json.loads(result.stdout)
    assert (scores["total"]["recall"], scores["total"]["precision"]) == (50, 100)
    assert scores["by_type"]["Binding"]["gold"] == 4
    assert "No answer file for 1" in result.stderr
    assert "No gold for 1" in result.stderr
    assert cli("evaluate", gold, answers).stdout.split()[-3:] == ["50.00", "100.00", "66.67"]

    for contents, message in [({"b.a2": b"E1\tBinding:T70"}, "b.a2:1:"), (files("b", txt="X", a1="", a2=""), "b.txt:")]:
        result = cli("evaluate", gold, save(answers, contents))
        assert (result.returncode, result.stdout) == (1, "")
        assert message in result.stderr


@pytest.mark.corpora
def test_the_organisers_event_figures(shared):
    pairs = list(read_pairs(shared / "corpora/ge11/devel", shared / "scoring/ge11"))

    def scores(task, strict=False):
        return sum((score(*pair, task, strict) for pair in pairs), Scores())

    core = scores("core")
    assert core.total == Score(3243, 2814, 2220, 2218)
    assert round(core.total.f, 2) == 73.27
    simple = ["Gene_expression", "Transcription", "Protein_catabolism", "Phosphorylation", "Localization"]
    assert core.of(simple) == Score(1108, 1010, 883, 883)
    assert core.by_type["Binding"] == Score(373, 333, 311, 311)
    assert core.of(["Regulation", "Positive_regulation", "Negative_regulation"]) == Score(1762, 1471, 1026, 1024)
    assert scores("core", strict=True).total == Score(3243, 2814, 1724, 1724)
    assert scores("arguments").total == Score(3250, 2819, 2204, 2201)
    assert scores("modifications").total == Score(459, 368, 280, 260)


@pytest.mark.corpora
def test_the_organisers_coreference_figure(shared):
    pairs = read_pairs(shared / "corpora/coref11/devel", shared / "scoring/coref11")
    assert sum((score(*pair, "coref") for pair in pairs), Scores()).total.f == pytest.approx(72.02, abs=0.3)


OWN_ROLES = GOLD.replace("Theme:T3 Theme2:T4", "Agent:T3 Target:T4").replace("T6 Theme:T3", "T6 Gene:T3")


@pytest.mark.parametrize(
    ("old", "new", "matched"),
    [
        ("Agent:T3 Target:T4", "Agent:T4 Target:T3", 2),
        ("Gene:T3", "Gene:T4", 1),  # nor does the regulation of it match
        (" Site2:T8", "", 3),
    ],
)
def test_roles_of_ones_own_count_by_default(old, new, matched):
    assert score(document(OWN_ROLES), document(OWN_ROLES.replace(old, new))).total == Score(3, 3, matched, matched)


def test_agreement_on_events_does_not_depend_on_who_comes_first():
    longer = document(GOLD.replace("18 25\tinduces", "0 25\tAbc (A1) strongly induces").replace("Theme2:T4", ""))
    assert score(document(), longer).total.f != score(longer, document()).total.f
    for pair in ((document(), longer), (longer, document())):
        assert compare(*pair).total("events")[:3] == (3, 3, 4)


def test_an_answer_on_another_text_is_refused():
    with pytest.raises(EventMineError, match="another text"):
        evaluate([document()], [replace(document(), text="A " + TEXT)])
