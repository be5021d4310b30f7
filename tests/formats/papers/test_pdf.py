import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image, ImageChops
from reportlab.lib.utils import ImageReader

from benchmarks.papers import scored
from benchmarks.typesetting import DOI, LAYOUTS, typeset
from eventmine.document import Citation
from eventmine.errors import InputError
from eventmine.formats import read
from eventmine.formats.papers import pdf
from tests.formats.papers.examples import PAPER, column, drawn, one, outline, results

NOTE = drawn([(72, 700, "TRAF2 binds to CD40.")])


def text_of(*pages):
    return one("a.pdf", drawn(*pages)).text


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_prose_and_nothing_else(name):
    document = one("a.pdf", typeset(PAPER, LAYOUTS[name]))
    assert document.citation == Citation(doi=DOI, title=PAPER.title, year="2026")
    sections = [(heading, " ".join(text.split())) for heading, kind, text in outline(document) if kind != "caption"]
    expected = [(heading, " ".join([heading, *paragraphs])) for heading, paragraphs in PAPER.sections]
    if LAYOUTS[name].methods_last:
        expected.append(expected.pop(1))
    assert sections == [("Title", PAPER.title), ("Abstract", f"Abstract {PAPER.abstract}"), *expected]
    assert ("Figure 1", "caption", f"Figure 1. {PAPER.captions[0]}\n") in outline(document)


def test_a_pdf_of_a_sentence_is_that_sentence():
    assert one("a.pdf", NOTE).text == "TRAF2 binds to CD40.\n"


def test_only_the_hyphens_that_break_words_are_dropped():
    lines = ("We found that the phos-", "phorylation of IL-", "4 was fast and dose-", "dependent in up-", "and out.")
    assert text_of(column(72, 700, *lines)) == (
        "We found that the phosphorylation of IL-4 was fast and dose-dependent in up- and out.\n"
    )


def test_raised_and_lowered_text_stays_readable():
    def line(canvas):
        text = canvas.beginText(72, 700)
        for words, rise in [("We grew 10", 0), ("6", 4), (" cells in CO", 0), ("2", -2), (" with p27", 0), ("Kip1", 4)]:
            text.setFont("Times-Roman", 7 if rise else 10)
            text.setRise(rise)
            text.textOut(words)
        for words, rise in [(" as before.", 0), ("12,13", 4), (" They all died.", 0)]:
            text.setFont("Times-Roman", 7 if rise else 10)
            text.setRise(rise)
            text.textOut(words)
        canvas.drawText(text)

    assert text_of([line]) == "We grew 10⁶ cells in CO₂ with p27(Kip1) as before.¹²,¹³ They all died.\n"


LEFT = ("The cells were grown for a week in the dark, and", "then we added the ligand to each of the wells, so")
RIGHT = ("that the receptor was bound and the kinase could", "be seen at the membrane of most of the cells.")
WHOLE = " ".join(LEFT + RIGHT) + "\n"


def test_columns_are_read_in_order_however_they_are_drawn():
    left, right = column(72, 700, *LEFT), column(290, 700, *RIGHT)
    assert text_of(right + left) == WHOLE
    assert text_of([left[0], right[0], left[1], right[1]]) == WHOLE


def test_a_large_initial_is_part_of_its_word():
    first = [(72, 688, "T", "Times-Roman", 28), *column(90, 700, LEFT[0][1:], LEFT[1])]
    assert text_of(first + column(72, 676, *RIGHT)) == WHOLE


def test_text_that_a_figure_crops_away_is_not_read():
    def cropped(canvas):
        canvas.beginForm("figure")
        canvas.drawString(72, 694, "an earlier draft of the page was under this figure")
        canvas.endForm()
        window = canvas.beginPath()
        window.rect(72, 300, 200, 200)
        canvas.clipPath(window, stroke=0)
        canvas.doForm("figure")

    assert text_of([*column(72, 700, *LEFT, *RIGHT), cropped]) == WHOLE


def scan(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (20, 30), 200)), 0, 0, 595, 842)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (drawn([scan], [scan, (72, 20, "Downloaded from the library")]), "is scanned"),
        (drawn([lambda canvas: canvas.rect(1, 1, 9, 9)]), "has no text"),
        (drawn([(72, 700, "TRAF2 binds.")], encrypt="secret"), "is encrypted"),
        (NOTE[: len(NOTE) // 3], "is a damaged PDF"),
        (b"<!DOCTYPE html><html>Sign in</html>", "is a web page"),
        (b"TRAF2 binds.", "is not a PDF"),
        (drawn(*[[]] * (pdf.MOST_PAGES + 1)), "over the limit of 1,000 pages"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_pdf_is_named_with_its_cause_and_the_rest_are_read(content, cause):
    said = []
    assert [document.name for document in read(("a.pdf", content), ("b.pdf", NOTE), on_error=said.append)] == ["b"]
    assert len(said) == 1
    assert str(said[0]).startswith("a.pdf: ")
    assert cause in str(said[0])


def test_scanned_pages_among_others_are_reported():
    documents, said = results("a.pdf", drawn(column(72, 700, *LEFT, *RIGHT), [scan], [scan]))
    assert [document.text for document in documents] == [WHOLE]
    assert "left out 2 pages of pictures" in str(said[0])


@pytest.mark.parametrize(
    ("engine", "cause"), [("import os; os._exit(139)", "crashed the PDF library"), ("while True: pass", "within 1 s")]
)
def test_a_crash_or_a_hang_in_the_library_is_an_error_in_any_thread(engine, cause, tmp_path, monkeypatch):
    (tmp_path / "engine.py").write_text(engine)
    monkeypatch.setattr(pdf, "_ENGINE", tmp_path / "engine.py")
    monkeypatch.setattr(pdf, "MOST_SECONDS", 1 if "within" in cause else 60)
    with ThreadPoolExecutor() as threads, pytest.raises(InputError, match=cause):
        threads.submit(one, "a.pdf", NOTE).result()


def marked_area(picture):
    """The highlight's left, top, right and bottom, in points."""
    image = Image.open(io.BytesIO(picture.image))
    box = ImageChops.subtract(image.getchannel("R"), image.getchannel("B")).getbbox()
    return box and tuple(round(pixels * 842 / image.height) for pixels in box)


def test_the_picture_is_of_the_page_with_the_sentence_marked():
    sentence = "The kinase was bound to the receptor in all of them."
    content = drawn(
        column(72, 700, *LEFT, *RIGHT) + column(72, 600, sentence), column(72, 400, *LEFT, *RIGHT, sentence)
    )
    text = one("a.pdf", content).text
    start = text.rindex(sentence)

    picture = pdf.page_picture(content, text, start, start + len(sentence))
    assert (picture.page, picture.pages) == (2, 2)
    left, top, right, bottom = marked_area(picture)
    assert left == pytest.approx(72, abs=3)
    assert right == pytest.approx(280, abs=8)
    assert top < 842 - 352 < bottom < top + 15
    assert picture.top == pytest.approx(top / 842, abs=0.01)

    other = pdf.page_picture(content, text, start, start + len(sentence), page=1)
    assert (other.page, other.top, marked_area(other)) == (1, None, None)


@pytest.mark.corpora
def test_the_publishers_papers_come_out_whole(shared):
    from_pdf = scored(shared / "papers", read(shared / "papers/pdf"))
    from_jats = scored(shared / "papers", read(shared / "papers/jats"))
    assert from_pdf["whole_sentences"] >= 99
    assert from_jats["whole_sentences"] >= 99.5
    assert from_pdf["references_let_in"] == from_jats["references_let_in"] == 0
