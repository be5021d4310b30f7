import csv
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eventmine.document import Citation
from eventmine.formats.papers.records import OnlyIds, OnlyTitles
from tests.formats.papers.examples import one, outline, results

CITATION = Citation("22000001", "PMC7", "10.5555/a", "TRAF2 binds, at last.", "2026", "Invented Results")
TEXT = "TRAF2 binds, at last.\nIL-4 induced the phosphorylation of STAT6.\n"
MEDLINE = """
PMID- 22000001
DP  - 2026 Mar 1
TI  - TRAF2 binds, at
      last.
LID - S0001 [pii]
LID - 10.5555/A [doi]
AB  - IL-4 induced the phosphorylation of
      STAT6.
JT  - Invented Results
PMC - PMC7
"""
RIS = """Provider: An invented database
TY  - JOUR
TI  - TRAF2 binds, at <i>last</i>.
T2  - Invented Results
AB  - IL-4 induced the phosphorylation of
STAT6.
PY  - 2026/03/01/
DO  - https://doi.org/10.5555/A
AN  - 22000001
C2  - PMC7
ER  -
"""
HEADER = ["PMID", "Title", "Abstract", "Journal/Book", "Publication Year", "PMCID", "DOI"]
ROW = [22000001, CITATION.title, TEXT.split("\n")[1], "Invented Results", 2026, "PMC7", "10.5555/A"]
ZOTERO = [
    ["Key", "Publication Year", "Title", "Publication Title", "DOI", "Abstract Note", "Extra"],
    ["X1", 2026, ROW[1], ROW[3], ROW[6], ROW[2], "PMID: 22000001 PMCID: PMC7"],
]


def delimited(rows, delimiter=","):
    output = io.StringIO()
    csv.writer(output, delimiter=delimiter).writerows(rows)
    return output.getvalue()


def workbook(**sheets):
    book, output = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(output)
    return output.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.nbib", MEDLINE),
        ("a.txt", MEDLINE.replace("\n", "\r\n").encode("utf-16")),
        ("a.ris", RIS),
        ("b.ris", "\ufeff" + RIS.partition("\n")[2].replace("ER  -", "")),
        ("a.csv", delimited([HEADER, ROW])),
        ("b.csv", "sep=;\n" + delimited([["My search"], [], HEADER, [], ["22.000.001", *ROW[1:]], HEADER], ";")),
        ("c.csv", delimited([HEADER, ["2.2000001E+07", f"<b>{ROW[1]}</b>&nbsp;", *ROW[2:]]])),
        ("zotero.csv", delimited(ZOTERO)),
        ("a.tsv", delimited([[f" {name.upper()} " for name in HEADER], ["22000001.0", *ROW[1:]]], "\t")),
        ("a.xlsx", workbook(Papers=[["My search"], HEADER, ROW])),
    ],
    ids=lambda value: value if len(value) < 12 else "",
)
def test_each_form_of_a_record_gives_the_same_document(name, content):
    document = one(name, content)
    assert (document.name, document.text, document.citation) == ("PMID-22000001", TEXT, CITATION)
    assert [kind for _, kind, _ in outline(document)] == ["title", "abstract"]


def test_every_record_is_a_document():
    documents, said = results("export.txt", MEDLINE + "\nPMID- 2\nTI  - JAK1 binds.\nAB  - It does.\n")
    assert ([document.name for document in documents], said) == (["PMID-22000001", "PMID-2"], [])


def test_another_databases_accession_number_is_no_pmid():
    document = one("a.ris", RIS.replace("AN  -", "DB  - Embase\nAN  -"))
    assert (document.name, document.citation.pmid) == ("PMC7", "")


def test_records_without_their_texts_are_offered_for_fetching():
    documents, said = results("a.csv", "title,pmid,doi\nA title,1,\n,2,\nN/A,,10.5555/b\nNo id,,\n")
    assert [document.name for document in documents] == ["PMID-1", "a-4"]
    assert [(type(report), report.identifiers) for report in said] == [
        (OnlyIds, ["2", "10.5555/b"]),
        (OnlyTitles, ["1"]),
    ]
    assert results("a.csv", "1\nPMC2\n")[1][0].identifiers == ["1", "PMC2"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("PMID,Title\n2.2E+07,Rounded\n", "a.csv:2: '2.2E+07' is not a PMID"),
        ("Title,Abstract\nOne, two,Three\n", "a.csv:2: has more cells than the header"),
        ('Title,Abstract\n"Open,It is.\nNext,It is too.\n', "a.csv:2: a quotation mark in this row is not closed"),
        ("Gene,Score\nTRAF2,1\n", "a.csv: has no column headed Title"),
        ("Title,Abstract\n", "a.csv: has a header but no records"),
    ],
)
def test_what_cannot_be_read_safely_is_refused_by_line(content, message):
    documents, said = results("a.csv", content)
    assert not documents
    assert str(said[0]).startswith(message)


def test_every_sheet_is_read_or_named():
    documents, said = results("a.xlsx", workbook(First=[HEADER, ROW], Notes=[["x"]], More=[["Title"], ["Another"]]))
    assert [document.citation.title for document in documents] == [CITATION.title, "Another"]
    assert "left out the sheet 'Notes'" in str(said[0])


@given(st.lists(st.text(' ,;|"\t\nxβ', max_size=12), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_any_cell_survives_any_separator(cells, delimiter):
    rows = [["Title", "Abstract"], *([f"T{number}", f"{cell}x"] for number, cell in enumerate(cells))]
    documents, said = results("a.csv", delimited(rows, delimiter))
    assert not said
    assert [document.text.split()[1:] for document in documents] == [f"{cell}x".split() for cell in cells]
