"""From a PDF's pages to a document: its title and citation, its abstract, and its sections."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from eventmine.document import Citation, Document
from eventmine.formats.papers.bibliography import Stretch, in_bibliography
from eventmine.formats.papers.identifiers import cite, doi_in
from eventmine.formats.papers.inline import tidy
from eventmine.formats.papers.manuscript import IMPRINT, RUN_IN_ABSTRACT, is_more_than_front_matter
from eventmine.formats.papers.outline import Passage, from_passages, role_of
from eventmine.formats.papers.pdf.blocks import Block, Style, Typesetting, page_blocks
from eventmine.formats.papers.pdf.hyphens import Spelling
from eventmine.formats.papers.pdf.lines import page_lines
from eventmine.formats.papers.pdf.margins import running_lines
from eventmine.formats.papers.pdf.paragraphs import Paragraph, sort_blocks, stitch

_MAIN_ROLES = ("introduction", "methods", "results", "discussion")
_AFFILIATION = re.compile(r"[*†‡§¹²³⁴-⁹]")
_PUBLICATION_YEAR = re.compile(r"(?:©|copyright|published|posted)\D{0,30}(?:\d\d?\D{1,12})?((?:19|20)\d\d)", re.I)


def to_document(name: str, pages: Sequence[Mapping[str, Any]], metadata: Mapping[str, str]) -> Document:
    """`pages` are as the engine gives them, and must hold some text."""
    lines = [page_lines(page["runs"], number) for number, page in enumerate(pages)]
    lines_with_text = [line for page in lines for line in page]
    typesetting = Typesetting(lines)
    spelling = Spelling(line.text for line in lines_with_text)
    running = running_lines(lines, [page["height"] for page in pages], typesetting)
    blocks = [page_blocks([line for line in page if line not in running], typesetting) for page in lines]

    front = next((page for page in blocks if page), [])
    title = _title(front, metadata.get("Title", ""), typesetting)
    pieces = sort_blocks([[block for block in page if block is not title] for page in blocks], typesetting)
    cited = _cited(pieces)
    paragraphs = stitch([piece for piece in pieces if piece not in cited and not _is_imprint(piece, front)])

    cited_lines = {line for piece in cited for line in piece.first.lines}
    imprint = [line.text for line in lines_with_text if line in running]
    imprint += [spelling.join(line.text for line in block.lines if line not in cited_lines) for block in front]
    title_text = spelling.join(line.text for line in title.lines) if title else ""
    if len(key := _letters(title_text)) > 25:
        # Some papers give their DOI only where they say how to cite them.
        last_page = (spelling.join(line.text for line in block.lines) for block in blocks[-1])
        imprint += [text for text in last_page if len(text) < 800 and key in _letters(text)]
    citation = _citation(title_text, metadata, imprint)
    return from_passages(name, citation, list(_passages(_wanted(paragraphs, typesetting), typesetting, spelling)))


def _letters(text: str) -> str:
    return re.sub(r"[\W\d_]", "", text).lower()


def _title(blocks: Sequence[Block], declared: str, typesetting: Typesetting) -> Block | None:
    """The block that the file declares to be the title, else the largest. A journal's name is large too, but short."""
    body = typesetting.body
    candidates = [block for block in blocks if len(block.text) < 400 and not role_of(block.text)]
    if len(_letters(declared)) > 25:
        named = [block for block in candidates if _letters(block.text) == _letters(declared)]
        if named:
            return max(named, key=lambda block: block.size)

    def prominence(block: Block) -> float:
        return block.size * min(len(block.text.split()), 7) ** 0.5

    first_prose = next((block for block in blocks if len(block.text) > 400 and block.is_set_in(body)), None)
    candidates = [
        block
        for block in candidates
        if block.size > 1.08 * body.size or (block.size > 0.97 * body.size and body.font not in block.fonts)
        if len(block.text.split()) > 1 and not (first_prose and first_prose.top < block.top - 3 * block.size)
    ]
    return max(candidates, key=prominence, default=None)


def _citation(title: str, metadata: Mapping[str, str], imprint: Sequence[str]) -> Citation:
    """`imprint` is the running heads, then the text of the first page."""
    dois = Counter(filter(None, map(doi_in, imprint)))
    printed = max(dois, key=dois.__getitem__, default="")
    text = "\n".join(imprint)
    pmid, pmcid = re.search(r"\bPMID:? ?(\d+)", text), re.search(r"\bPMCID:? ?(PMC\d+)", text)
    year = _PUBLICATION_YEAR.search(text)
    journal = re.match(r"([^\d,]{3,80}), (?:https?://|doi:)", metadata.get("Subject", ""))
    return cite(
        pmid=pmid[1] if pmid else "",
        pmcid=pmcid[1] if pmcid else "",
        doi=doi_in(metadata.get("doi", "")) or doi_in(metadata.get("Subject", "")) or printed,
        title=title,
        date=year[1] if year else "",
        journal=metadata.get("journal") or (journal[1] if journal else ""),
    )


def _cited(pieces: Sequence[Paragraph]) -> set[Paragraph]:
    flowing = [piece for piece in pieces if piece.type != "caption"]
    stretches = [Stretch(piece.first.text, piece.type == "heading", piece.first.style.size) for piece in flowing]
    return {piece for piece, cited in zip(flowing, in_bibliography(stretches), strict=True) if cited}


def _is_imprint(piece: Paragraph, front: Sequence[Block]) -> bool:
    """Whether it is a note on the first page about the paper, such as its licence or an author's address."""
    block = piece.first
    return block.page == front[0].page and len(block.text) < 700 and bool(IMPRINT.match(block.text))


def _wanted(paragraphs: Sequence[Paragraph], typesetting: Typesetting) -> list[Paragraph]:
    """Without the authors and the imprint, what is left of tables and figures, and headings that head nothing."""
    styles = list(typesetting.main_styles)
    caption_styles = {paragraph.last.style for paragraph in paragraphs if paragraph.type == "caption"}
    first_page = paragraphs[0].first.page if paragraphs else 0
    kept: list[Paragraph] = []
    headings: list[Paragraph] = []
    for paragraph in paragraphs:
        block = paragraph.first
        if paragraph.type == "heading":
            headings = [*_heading_over(block, headings), paragraph]
            continue
        if paragraph.type == "caption":
            kept.append(paragraph)
            continue

        is_prose = any(part.reads_as_prose for part in paragraph.blocks)
        headings = _heading_over(block, headings)
        if headings and is_prose and (role_of(headings[-1].first.text) or block.page > first_page):
            styles.append(block.style)
        in_flow = any(block.is_set_in(style) for style in dict.fromkeys(styles))
        if block.page == first_page:
            has_begun = any(earlier.type == "paragraph" for earlier in kept)
            wanted = _is_front_prose(paragraph, typesetting, in_flow, has_begun)
        elif in_flow:
            wanted = is_prose or _is_short_prose(paragraph, typesetting) or (bool(headings) and paragraph.ends_sentence)
        else:
            may_be_quotation = block.size > 0.85 * typesetting.body.size and len(block.lines) > 1
            wanted = is_prose and (paragraph.ends_sentence or may_be_quotation) and not IMPRINT.search(block.text)

        if wanted and not in_flow and block.style in caption_styles and block.page > first_page:
            paragraph.type = "caption"  # a table's notes, or a legend that runs on over the page
            kept.append(paragraph)
        elif wanted:
            kept += [*headings, paragraph]
            headings = []
    return kept


def _heading_over(block: Block, headings: list[Paragraph]) -> list[Paragraph]:
    """Those of the waiting headings that may head this block. Bold words in figures and tables head nothing."""
    if headings and headings[-1].last.is_right_above(block, 4):
        return headings
    return [heading for heading in headings if role_of(heading.first.text)]


def _is_short_prose(paragraph: Paragraph, typesetting: Typesetting) -> bool:
    """Whether it is a short sentence, an item of a list, or a sentence full of names and numbers."""
    text = " ".join(paragraph.lines)
    words = len(re.findall(r"[^\W\d]{3,}", text))
    if paragraph.ends_sentence:
        return words >= 2
    return words >= 2 and paragraph.first.is_set_in(typesetting.body)


def _is_front_prose(paragraph: Paragraph, typesetting: Typesetting, in_flow: bool, has_begun: bool) -> bool:
    block, text = paragraph.first, " ".join(paragraph.lines)
    if has_begun and block.is_set_in(typesetting.body):
        return _is_short_prose(paragraph, typesetting) and not IMPRINT.match(text)
    if not is_more_than_front_matter(text[:600]) or _AFFILIATION.match(text):
        return False
    is_abstract = bool(RUN_IN_ABSTRACT.match(text)) or (not has_begun and len(text) > 500)
    return in_flow or is_abstract or (block.size > 0.88 * typesetting.body.size and paragraph.ends_sentence)


def _passages(paragraphs: Sequence[Paragraph], typesetting: Typesetting, spelling: Spelling) -> Iterator[Passage]:
    flowing = [paragraph for paragraph in paragraphs if paragraph.type != "caption"]
    headings = [paragraph for paragraph in flowing if paragraph.type == "heading"]
    top_style = _top_style(headings)
    is_announced = any(role_of(heading.first.text) == "abstract" for heading in headings)
    has_introduction = any(role_of(heading.first.text) == "introduction" for heading in headings)
    in_abstract, abstract_style = False, None

    for paragraph in paragraphs:
        text, block = tidy(spelling.join(paragraph.lines)), paragraph.first
        if paragraph.type == "heading":
            is_top = _heading_style(block) == top_style and not re.match(r"\d+\.\d", text)
            in_abstract = role_of(text) == "abstract" or (in_abstract and not is_top)
            yield Passage(text, "heading", 1 if is_top else 2 if top_style else None)
            continue

        is_body = block.style == typesetting.body
        run_in = RUN_IN_ABSTRACT.match(text) if block.page < 2 and paragraph.type == "paragraph" else None
        is_first = bool(flowing) and paragraph is flowing[0]
        if run_in or (is_first and not is_announced and (has_introduction or not is_body) and len(text) > 300):
            yield Passage(run_in[1] if run_in else "Abstract", "heading", 1, printed=bool(run_in))
            text, in_abstract = text[run_in.end() if run_in else 0 :], True
        elif in_abstract and is_body and abstract_style not in (None, block.style) and not has_introduction:
            yield Passage("Introduction", "heading", 1, printed=False)
            in_abstract = False
        if in_abstract and paragraph.type == "paragraph":
            abstract_style = abstract_style or block.style
        yield Passage(text, paragraph.type)


def _heading_style(block: Block) -> tuple[Style, bool]:
    return block.style, block.text.isupper()


def _top_style(headings: Sequence[Paragraph]) -> tuple[Style, bool] | None:
    """How the main sections' headings are set: as the largest of those with a standard name."""
    standard = Counter(
        _heading_style(heading.first) for heading in headings if role_of(heading.first.text) in _MAIN_ROLES
    )
    return max(standard, key=lambda style: (style[0].size, style[1], standard[style]), default=None)
