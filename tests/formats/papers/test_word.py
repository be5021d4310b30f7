import io

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from eventmine.formats.papers import office
from tests.formats.examples import zipped
from tests.formats.papers.examples import PAPER, one, outline, results


def saved(manuscript):
    output = io.BytesIO()
    manuscript.save(output)
    return output.getvalue()


def from_xml(*paragraphs):
    manuscript = docx.Document()
    for paragraph in paragraphs:
        manuscript.element.body.insert(-1, parse_xml(f"<w:p {nsdecls('w')}>{paragraph}</w:p>"))
    return one("a.docx", saved(manuscript)).text


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


@pytest.mark.parametrize("styled", [True, False])
def test_a_manuscript_has_its_sections_whether_headings_are_styled_or_only_bold(styled):
    manuscript = docx.Document()

    def heading(text, level):
        if styled:
            manuscript.add_heading(text, level)
        else:
            manuscript.add_paragraph().add_run(text).bold = True

    heading(PAPER.title, 0)
    manuscript.add_paragraph("Ada Quill, Ben Marrow and Cleo Tarn")
    manuscript.add_paragraph("Abstract: TRAF2 binds.")
    heading("Results", 1)
    heading("STAT6 moves", 2)
    manuscript.add_paragraph("It moved.")
    manuscript.add_paragraph("Figure 1. Where it went.")
    manuscript.add_table(1, 2).cell(0, 0).text = "17"
    manuscript.add_paragraph("It stayed there.")
    heading("References", 1)
    for reference in PAPER.references:
        manuscript.add_paragraph(reference)
    heading("Methods", 1)
    manuscript.add_paragraph("We looked.")

    assert outline(one("a.docx", saved(manuscript))) == [
        ("Title", "title", f"{PAPER.title}\n"),
        ("Abstract", "abstract", "Abstract\nTRAF2 binds.\n"),
        ("Results", "results", "Results\nSTAT6 moves\nIt moved.\nIt stayed there.\n"),
        ("Methods", "methods", "Methods\nWe looked.\n"),
        ("Figure 1", "caption", "Figure 1. Where it went.\n"),
    ]


def test_tracked_changes_are_read_as_accepted():
    deleted = "<w:del><w:r><w:delText>inhibits</w:delText></w:r></w:del>"
    moved = f"<w:moveFrom>{run('Then ')}</w:moveFrom>"
    first = f"<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{moved}{run('JAK1 ')}{deleted}<w:ins>{run('activates')}</w:ins>"
    assert from_xml(first, f"{run(' STAT1')}<w:moveTo>{run(' then.')}</w:moveTo>") == "JAK1 activates STAT1 then.\n"


def test_symbols_and_raised_text_are_read_and_field_codes_and_hidden_text_are_not():
    raised = '<w:vertAlign w:val="superscript"/>'
    parts = [
        run("NF"),
        '<w:r><w:noBreakHyphen/><w:sym w:font="Symbol" w:char="F06B"/></w:r>',
        run("B binds TNF"),
        run("a", '<w:rFonts w:ascii="Symbol"/>'),
        run(" (check this)", "<w:vanish/>"),
        f"<w:hyperlink>{run(' and p27')}</w:hyperlink>",
        run("Kip", raised) + run("1", raised) + run("."),
        "<w:r><w:instrText>ADDIN EN.CITE</w:instrText></w:r>" + run("4", raised),
    ]
    assert from_xml("".join(parts)) == "NF-κB binds TNFα and p27(Kip1).⁴\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "has a password or is in Word's old format"),
        (b"TRAF2 binds.", "is damaged"),
        (zipped({"notes.txt": "TRAF2 binds."}), "was not saved by Word"),
        (zipped({"word/document.xml": " " * 2_000_001}), "over the limit"),
        (saved(docx.Document()), "has no text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_cause(content, cause, monkeypatch):
    monkeypatch.setattr(office, "MOST_XML_BYTES", 2_000_000)
    documents, said = results("a.docx", content)
    assert not documents
    assert cause in str(said[0])
