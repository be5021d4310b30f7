"""Sets a paper in layouts of our own, to try the PDF reader on more than the publishers' samples."""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple
from xml.sax.saxutils import escape

from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import BaseDocTemplate, Flowable, Frame, NextPageTemplate, PageTemplate, Paragraph

WIDTH, HEIGHT = A4
MARGIN, GUTTER, FLOAT_HEIGHT = 62, 14, 190
DOI = "10.5555/example.2026.042"


class Paper(NamedTuple):
    """Each section is a heading with its paragraphs. `^{12}` is a superscript."""

    title: str
    abstract: str
    sections: Sequence[tuple[str, Sequence[str]]]
    captions: Sequence[str]
    references: Sequence[str]


@dataclass(frozen=True)
class Layout:
    columns: int = 2
    size: float = 9.5
    leading: float = 1.2
    justified: bool = True
    small_print: float = 0.85  # of captions, tables and references, against the body
    heading_size: float = 1.15
    indent: float = 12  # with none, paragraphs are parted by a gap
    line_numbers: int = 0  # on every line, or every fifth
    references_heading: str = "References"
    methods_last: bool = False
    turned: bool = False  # drawn sideways, and turned upright by the viewer


LAYOUTS = {
    "one column": Layout(columns=1, indent=0),
    "two columns": Layout(),
    "three columns": Layout(columns=3, size=8.5),
    "ragged": Layout(justified=False, indent=0),
    "preprint": Layout(1, 12, 2, False, small_print=1, heading_size=1, indent=30, line_numbers=1),
    "every fifth line numbered": Layout(columns=1, line_numbers=5),
    "one size throughout": Layout(small_print=1, heading_size=1),
    "bibliography with no heading": Layout(columns=3, size=8.5, references_heading=""),
    "the same, in the body's type": Layout(small_print=1, references_heading=""),
    "methods after the references": Layout(references_heading="", methods_last=True),
    "turned pages": Layout(turned=True),
}


class _Text(Paragraph):
    """A paragraph that numbers its lines."""

    def draw(self) -> None:
        super().draw()
        every, canvas = getattr(self.style, "line_numbers", 0), self.canv
        for line in range(len(self.blPara.lines) if every else 0):
            canvas.line_count = getattr(canvas, "line_count", 0) + 1
            if canvas.line_count % every == 0:
                canvas.setFont("Times-Roman", self.style.fontSize)
                baseline = self.height - self.style.fontSize - line * self.style.leading
                canvas.drawRightString(-14, baseline, str(canvas.line_count))


def _text(text: str, size: float, font: str = "Times-Roman", **style: Any) -> Paragraph:
    markup = re.sub(r"\^\{(.*?)\}", rf'<super size="{0.65 * size}" rise="{0.35 * size}">\1</super>', escape(text))
    markup = re.sub(r"\A((?:Figure|Table) \d+\.)(?= [A-Z])", r"<b>\1</b>", markup)
    style.setdefault("leading", 1.2 * size)
    return _Text(markup, ParagraphStyle("", fontName=font, fontSize=size, allowWidows=1, allowOrphans=1, **style))


def _story(paper: Paper, layout: Layout) -> Iterator[Flowable]:
    def prose(text: str, size: float, **style: Any) -> Paragraph:
        spacing = {"leading": layout.leading * size, "spaceAfter": 0 if layout.indent else 0.6 * size}
        return _text(text, size, alignment=4 * layout.justified, line_numbers=layout.line_numbers, **spacing, **style)

    def heading(text: str) -> Paragraph:
        size = layout.heading_size * layout.size
        return prose(text, size, font="Times-Bold", spaceBefore=size * (layout.leading < 2))

    def section(title: str, paragraphs: Sequence[str], size: float) -> list[Flowable]:
        return [heading(title), *(prose(text, size, firstLineIndent=layout.indent) for text in paragraphs)]

    small = layout.small_print * layout.size
    last = [part for part in paper.sections if layout.methods_last and "method" in part[0].lower()]
    yield NextPageTemplate(["figure", "plain", "table", "*", "figure", "plain", "table"])
    yield from section("Abstract", [paper.abstract], layout.size)
    for part in paper.sections:
        yield from () if part in last else section(*part, layout.size)
    if layout.references_heading:
        yield heading(layout.references_heading)
    for number, reference in enumerate(paper.references, 1):
        yield prose(f"{number}. {reference}", small, leftIndent=12, firstLineIndent=-12, spaceBefore=8 * (number == 1))
    for part in last:
        yield from section(*part, small)


def _place(canvas: Any, paragraph: Paragraph, top: float) -> None:
    _, height = paragraph.wrap(WIDTH - 2 * MARGIN, HEIGHT)
    paragraph.drawOn(canvas, MARGIN, top - height)


def typeset(paper: Paper, layout: Layout) -> bytes:
    """Every page has a running head and a number. The first has the title, and many have a figure or a table."""
    top, small = HEIGHT - MARGIN, layout.small_print * layout.size
    captions = list(enumerate(paper.captions, 1))

    def margins(canvas: Any, document: Any) -> None:
        if layout.turned:
            canvas.setPageRotation(90)
            canvas.translate(HEIGHT, 0)
            canvas.rotate(90)
        canvas.setFont("Times-Roman", small)
        canvas.drawString(MARGIN, HEIGHT - 35, f"Journal of Invented Results, https://doi.org/{DOI}")
        canvas.drawCentredString(WIDTH / 2, 30, str(document.page))
        canvas.saveState()
        canvas.rotate(90)
        canvas.drawString(200, -WIDTH + 20, "Downloaded by a library on the first of May, for personal use only")
        canvas.restoreState()

    def front(canvas: Any, document: Any) -> None:
        _place(canvas, _text(paper.title, 1.6 * layout.size, "Times-Bold"), top)
        _place(canvas, _text("Ada Quill^{1}, Ben Marrow^{1,2} and Cleo Tarn^{2}", layout.size), top - 110)
        _place(canvas, _text("^{1}Department of Biology, University of Nowhere, Nowhere", small), top - 135)
        _place(canvas, _text("© 2026 The Authors. This is an open access article for anyone to read.", small), 58)

    def figure(canvas: Any, document: Any) -> None:
        if captions:
            canvas.setFont("Helvetica", 7)
            for step, label in enumerate(("0", "10", "20", "Relative level of protein", "Control", "Treated cells")):
                canvas.drawString(MARGIN + 70 * step, top - 10 * step, label)
            number, caption = captions.pop(0)
            _place(canvas, _text(f"Figure {number}. {caption[:600]}", small), top - 80)

    def table(canvas: Any, document: Any) -> None:
        _place(canvas, _text(f"Table {document.page}. Counts of cells in each of the groups.", small), top)
        canvas.setFont("Times-Roman", small)
        for row in range(8):
            for column, cell in enumerate((f"cells of group {row}", f"{row * 7.3:.1f}", "not tested", f"{row}/12")):
                canvas.drawString(MARGIN + 120 * column, top - 45 - 1.4 * small * row, cell)

    def template(name: str, draw: Any) -> PageTemplate:
        width = (WIDTH - 2 * MARGIN + GUTTER) / layout.columns
        height = top - MARGIN - (FLOAT_HEIGHT if draw else 0)
        frames = [
            Frame(MARGIN + width * at, MARGIN, width - GUTTER, height, 0, 0, 0, 0) for at in range(layout.columns)
        ]
        return PageTemplate(name, frames, margins, draw or (lambda canvas, document: None))

    pages = {"front": front, "plain": None, "figure": figure, "table": table}
    output = io.BytesIO()
    document = BaseDocTemplate(output, pagesize=A4, rotation=90 * layout.turned, invariant=True)
    document.addPageTemplates([template(name, draw) for name, draw in pages.items()])
    document.build(list(_story(paper, layout)))
    return output.getvalue()
