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
_CONTINUED = re.compile(r"^.{5,20}\b(?:cont|continued)\W*$", re.I)
_AUTHORS = re.compile(r"[,&*†¹²³⁴-⁹]")
_AFFILIATION = re.compile(r"[*†‡§¹²³⁴-⁹]")
_PUBLICATION_YEAR = re.compile(r"(?:©|copyright|published|posted)\D{0,30}(?:\d\d?\D{1,12})?((?:19|20)\d\d)", re.I)
_VOLUME_YEAR = re.compile(r"(?<![\w./-])\(?((?:19|20)\d\d)(?:\) ?\d+:|[,;] ?(?:vol|\d+ ?[:(,]))", re.I)


def to_document(name: str, pages: Sequence[Mapping[str, Any]], metadata: Mapping[str, str]) -> Document:
    """`pages` are as the engine gives them, and must hold some text."""
    lines = [page_lines(page["runs"], number) for number, page in enumerate(pages)]
    typesetting = Typesetting(lines)
    running = running_lines(lines, [page["height"] for page in pages], typesetting)
    blocks = [page_blocks([line for line in page if line not in running], typesetting) for page in lines]
    spelling = Spelling(line.text for page in blocks for block in page for line in block.lines)

    front = next((page for page in blocks if page), [])
    title = _title(front, metadata.get("Title", ""), typesetting)
    pieces = sort_blocks([[block for block in page if block is not title] for page in blocks], typesetting)
    cited = _cited(pieces)
    paragraphs = stitch([piece for piece in pieces if piece not in cited and not _is_imprint(piece, front)])

    cited_lines = {line for piece in cited for line in piece.first.lines}
    imprint = [line.text for page in lines for line in page if line in running]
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
    year = _PUBLICATION_YEAR.search(text) or _VOLUME_YEAR.search(text)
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
    styles = set(typesetting.main_styles)
    captions = [paragraph.last for paragraph in paragraphs if paragraph.type == "caption"]
    caption_styles, caption_pages = {block.style for block in captions}, {block.page for block in captions}
    first_page = paragraphs[0].first.page if paragraphs else 0
    kept: list[Paragraph] = []
    headings: list[Paragraph] = []
    has_begun = False
    for paragraph in paragraphs:
        block = paragraph.first
        if paragraph.type == "caption":
            kept += [] if _CONTINUED.search(block.text) else [paragraph]
            continue
        headings = _heading_over(block, headings)
        if paragraph.type == "heading":
            headings += [paragraph] if has_begun or not _AUTHORS.search(block.text) else []
            continue

        # Methods are often set smaller than the rest. What has a heading over it is part of the text.
        if headings and paragraph.reads_as_prose and (role_of(headings[-1].first.text) or block.page > first_page):
            styles.add(block.style)
        in_flow = any(block.is_set_in(style) for style in styles)
        if block.page == first_page:
            wanted = _is_front_prose(paragraph, typesetting, in_flow, has_begun)
        else:
            wanted = _is_prose(paragraph, typesetting) if in_flow else _is_aside(paragraph, typesetting)

        is_small = block.size < 0.95 * typesetting.body.size and block.page in caption_pages
        if wanted and not in_flow and block.page > first_page and (is_small or block.style in caption_styles):
            paragraph.type = "caption"  # a table's notes, or a legend that runs on over the page
            kept.append(paragraph)
        elif wanted:
            kept += [*headings, paragraph]
            headings, has_begun = [], True
    return kept


def _heading_over(block: Block, headings: list[Paragraph]) -> list[Paragraph]:
    """Those of the waiting headings that may head this block. Bold words in figures and tables head nothing."""
    last = headings[-1].last if headings else None
    ends_column = last and last.size > 1.05 * block.size and block.page == last.page + 1 and block.top < last.top
    if last and (last.is_right_above(block, 4) or (ends_column and last.page > 0)):
        return headings
    return [heading for heading in headings if role_of(heading.first.text)]


def _is_prose(paragraph: Paragraph, typesetting: Typesetting) -> bool:
    """In the text's own style, a short sentence or an item of a list counts too. A formula does not."""
    words = len(re.findall(r"[^\W\d]{3,}", " ".join(paragraph.lines)))
    if paragraph.reads_as_prose or paragraph.ends_sentence:
        return words > 0
    return words >= 2 and paragraph.first.is_set_in(typesetting.body)


def _is_aside(paragraph: Paragraph, typesetting: Typesetting) -> bool:
    """Whether it is prose in a style of its own, such as a box, a quotation or a note."""
    block = paragraph.first
    may_be_quotation = block.size > 0.85 * typesetting.body.size and len(block.lines) > 1
    return paragraph.reads_as_prose and (paragraph.ends_sentence or may_be_quotation) and not IMPRINT.search(block.text)


def _is_front_prose(paragraph: Paragraph, typesetting: Typesetting, in_flow: bool, has_begun: bool) -> bool:
    block, text = paragraph.first, " ".join(paragraph.lines)
    if has_begun and block.is_set_in(typesetting.body):
        return _is_prose(paragraph, typesetting) and not IMPRINT.match(text)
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
