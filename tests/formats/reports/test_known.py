import pytest

from eventmine.errors import InputError
from eventmine.formats import FORMATS, write
from eventmine.formats.reports.known import novelty, read_known
from eventmine.formats.reports.signor import COLUMNS
from eventmine.statements import derive
from eventmine.statements.merging import StatementKey
from tests.formats.reports.examples import PAPERS

AKT1, BAD, MDM2, TP53 = "HGNC:391", "HGNC:936", "HGNC:6973", "HGNC:11998"


def key(subject, effect, object, aspect, negated=False):
    return StatementKey(subject, effect, object, aspect, negated)


@pytest.mark.parametrize("format", ["statements", "signor", "sif"])
def test_what_we_export_is_then_known(tmp_path, format):
    write(PAPERS[:6], tmp_path, format)
    known = read_known(tmp_path / FORMATS[format].writer.file)
    keys = [StatementKey.of(statement) for paper in PAPERS[:6] for statement in derive(paper)]
    assert [novelty(each, known) for each in keys] == ["known"] * 7


def download(delimiter, heading=True):
    """With the two further columns of a download, and a quote that is never closed."""
    rows = [
        [
            "AKT1",
            "protein",
            "P31749",
            "UNIPROT",
            "BAD",
            "protein",
            "Q92934-1",
            "UNIPROT",
            "down-regulates",
            "phosphorylation",
        ],
        ["MDM2", "protein", "Q00987", "UNIPROT", "TP53", "protein", "P04637", "UNIPROT", "down-regulates quantity", ""],
    ]
    lines = [[*COLUMNS, "SCORE", "SIGNOR_ID"]] * heading + [
        [*row, *[""] * 15, '"Open', "0.9", "SIGNOR-1"] for row in rows
    ]
    return "".join(delimiter.join(line) + "\r\n" for line in lines)


@pytest.mark.parametrize(
    "content", [download("\t").encode(), download(";").encode("utf-16"), download("\t", heading=False).encode()]
)
def test_a_signor_download(content):
    assert read_known(("all_data.txt", content)) == {
        key(AKT1, "decreases", BAD, ""),
        key(AKT1, "increases", BAD, "phosphorylation"),
        key(MDM2, "decreases", TP53, "amount"),
    }


def test_another_programs_sif_and_what_is_new_to_it():
    said = []
    known = read_known(("a.sif", b"Akt1 inhibits BAD p53\nTP53 pp MDM2\nTP53 neighbor-of BAD\n"), said.append)
    assert str(*said).startswith("a.sif:3: left out 1 row")
    expected = {
        key(AKT1, "decreases", BAD, "activity"): "known",
        key(AKT1, "regulates", TP53, "amount"): "known",
        key(TP53, "binds", MDM2, "binding"): "known",
        key(AKT1, "increases", BAD, "activity"): "contradicting",
        key(AKT1, "decreases", BAD, "activity", negated=True): "contradicting",
        key(AKT1, "increases", BAD, "phosphorylation"): "new",
        key(BAD, "decreases", AKT1, "activity"): "new",
    }
    assert {each: novelty(each, known) for each in expected} == expected


def test_another_kind_of_file_is_refused():
    with pytest.raises(InputError, match="holds no statements"):
        read_known(("a.csv", b"gene,score\nTP53,3\n"))
