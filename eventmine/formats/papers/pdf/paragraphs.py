"""Sorts a page's blocks into prose, headings, captions and the rest, and follows paragraphs from column to column."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from eventmine.formats.papers.outline import CAPTION_LABEL, role_of
from eventmine.formats.papers.pdf.blocks import Block, Typesetting, in_reading_order, same_size
from eventmine.formats.papers.pdf.lines import LIST_LABEL, Line

_SENTENCE_END = re.compile(r"[.!?:][\"”’)\]]*(?:[\s⁰¹²³⁴-⁹⁻,]*|\s?[\[(][\d,–\s-]+[\])])$")
_NUMBERED = re.compile(r"\d{1,2}(?:\.\d{1,2})*\.?\s[\s|]*[A-Z]")
_BOLD = re.compile(r"bold|black|heavy|demi|medi|\.B|-B[dI]?$|BX", re.I)
_FOOTNOTE = re.compile(r"[*∗†‡§¶⁎]|[⁰¹²³⁴-⁹]+ ?(?:[A-Z][a-z]|A )")
_MOST_CELLS = 1000  # on a page; more are the labels of a plot
_MOST_PAGES_BETWEEN = 6  # of figures and tables, inside one paragraph


@dataclass(eq=False)
class Paragraph:
    """A `paragraph`, `heading` or `caption`, with a block for each column that it runs through.

    `fills_line` is whether its last line reaches the column's edge, and `indented` whether its first is set in.
    """

    blocks: list[Block]
    type: str = "paragraph"
    fills_line: bool = False
    indented: bool = False
    starts_block: bool = True
    ends_block: bool = True

    @property
    def first(self) -> Block:
        return self.blocks[0]

    @property
    def last(self) -> Block:
        return self.blocks[-1]

    @property
    def lines(self) -> list[str]:
        return [line.text for block in self.blocks for line in block.lines]

    @property
    def ends_sentence(self) -> bool:
        return _ends_sentence(self.last.lines[-1])

    @property
    def reads_as_prose(self) -> bool:
        return any(block.reads_as_prose for block in self.blocks)

    def extend(self, rest: "Paragraph") -> None:
        self.blocks += rest.blocks
        self.fills_line, self.ends_block = rest.fills_line, rest.ends_block


_Match = Callable[[Paragraph, Paragraph], bool]


def _ends_sentence(line: Line) -> bool:
    return bool(_SENTENCE_END.search(line.text[-40:]))


def _starts_mid_sentence(text: str) -> bool:
    return bool(re.match(r"[a-z]+(?:[\s,.;:)-]|$)", text)) and not LIST_LABEL.fullmatch(text.split()[0])


def sort_blocks(pages: Sequence[Sequence[Block]], typesetting: Typesetting) -> list[Paragraph]:
    """The paper's paragraphs in reading order, still in pieces where a column ends. Tables and labels are left out."""
    labelled = [block for blocks in pages for block in blocks if CAPTION_LABEL.match(block.text)]
    # Where captions have a style of their own, a label in the body's style is only a sentence that names a figure.
    starts = {block for block in labelled if not _is_plain(block.lines[0], typesetting)} or set(labelled)

    paragraphs = []
    for blocks in pages:
        captions = [_caption(block, blocks, starts, typesetting) for block in blocks if block in starts]
        paragraphs += captions
        floats = {block for caption in captions for block in caption.blocks}
        rest = [block for block in blocks if block not in floats]
        cells = _cells(rest, typesetting) | _under_table_captions(rest, captions)
        prose = [block for block in rest if block not in cells and not _is_label(block, typesetting)]
        for block in in_reading_order(prose, typesetting.body):
            paragraphs += _split(block, typesetting)
    return paragraphs


def _is_plain(line: Line, typesetting: Typesetting) -> bool:
    return same_size(line.size, typesetting.body.size) and line.runs[0].font == typesetting.body.font


def _caption(start: Block, blocks: Sequence[Block], starts: set[Block], typesetting: Typesetting) -> Paragraph:
    """A caption with the legend below its title, and its further columns."""
    parts = [start]
    others = [block for block in blocks if block not in starts]
    for block in sorted(others, key=lambda block: (block.left > start.right, block.top)):
        if _is_legend(block, parts, typesetting):
            parts.append(block)
    return Paragraph(parts, "caption", fills_line=_fills(parts[-1].lines[-1], parts[-1], typesetting))


def _is_legend(block: Block, caption: Sequence[Block], typesetting: Typesetting) -> bool:
    start, last = caption[0], caption[-1]
    is_beside = 0 < block.left - last.right < 4 * block.size and abs(block.top - start.top) < 3 * block.size
    if last is start and len(start.text) < 25:  # it has only its label so far
        is_near = last.is_right_above(block, 1.5) or (is_beside and not typesetting.is_main_text(block))
        return is_near and len(block.text) > 20
    if not block.reads_as_prose or (_is_table(start) and not is_beside):
        return False
    if last is start and len(start.lines) < 4 and block.style.font not in start.fonts:  # only its title
        return last.is_right_above(block, 0.8 if typesetting.is_main_text(block) else 1.5)
    if typesetting.is_main_text(block) or not block.is_set_in(last.style):
        return False
    return last.is_right_above(block, 1.2) or (is_beside and block.bottom < last.bottom + 3 * block.size)


def _is_label(block: Block, typesetting: Typesetting) -> bool:
    """Whether it is a scrap of a figure or a formula. In the body's style even a scrap may end a paragraph."""
    if typesetting.is_main_text(block) or role_of(block.text):
        return not block.fonts
    return not re.search(r"[^\W\d]{3}", block.text) or (
        block.size < 0.8 * typesetting.body.size and len(block.text) < 25
    )


def _cells(blocks: Sequence[Block], typesetting: Typesetting) -> set[Block]:
    """The narrow blocks that stand side by side within the width of a column, and the rest of their rows."""
    narrow = [block for block in blocks if _is_narrow(block, typesetting)]
    if len(narrow) > _MOST_CELLS:
        return set(narrow)

    def in_one_row(block: Block, cell: Block) -> bool:
        return same_size(cell.size, block.size) and cell.shares_height(block) and not cell.shares_width(block)

    def is_near(block: Block, cell: Block) -> bool:
        return max(block.right, cell.right) - min(block.left, cell.left) < 1.05 * typesetting.column_width

    cells = {block for block in narrow if any(in_one_row(block, cell) and is_near(block, cell) for cell in narrow)}
    wide_cells = set()
    for block in blocks:
        is_small = block.size < 0.97 * typesetting.body.size
        if len(block.lines) > 3 or _ends_sentence(block.lines[-1]) or role_of(block.text):
            continue
        if any(in_one_row(block, cell) and (is_small or is_near(block, cell)) for cell in cells):
            wide_cells.add(block)
    return cells | wide_cells


def _under_table_captions(blocks: Sequence[Block], captions: Sequence[Paragraph]) -> set[Block]:
    """What follows a table's caption closely and has no sentences, even if it is set just as the text is."""
    rows: set[Block] = set()
    for caption in captions:
        last = caption.last
        for block in blocks if _is_table(caption.first) else ():
            has_sentences = _ends_sentence(block.lines[-1]) or re.search(r"[a-z)\]]\.\S{0,9} [A-Z]", block.text)
            if last.is_right_above(block, 1.3) and not (has_sentences or block.is_justified or role_of(block.text)):
                rows.add(last := block)
    return rows


def _is_table(caption: Block) -> bool:
    return "tab" in caption.text[:25].lower()


def _is_narrow(block: Block, typesetting: Typesetting) -> bool:
    if role_of(block.text) and block.size > typesetting.body.size:
        return False
    is_column = len(block.lines) > 4 and block.reads_as_prose and len(block.text) > 28 * len(block.lines)
    return block.width < 0.7 * typesetting.column_width and not (is_column and typesetting.is_main_text(block))


def _fills(line: Line, block: Block, typesetting: Typesetting) -> bool:
    width = block.width if len(block.lines) > 3 else max(block.width, 0.9 * typesetting.column_width)
    return line.right - block.left > 0.8 * width


def _split(block: Block, typesetting: Typesetting) -> Iterator[Paragraph]:
    groups = [[block.lines[0]]]
    for above, line in pairwise(block.lines):
        if _starts_paragraph(line, above, block, len(groups[-1])):
            groups.append([])
        groups[-1].append(line)

    for lines in groups:
        part = Block(lines)
        yield Paragraph(
            [part],
            "heading" if _is_heading(part, typesetting) else "paragraph",
            fills_line=_fills(lines[-1], block, typesetting),
            indented=len(lines) > 1 and 0.6 < (lines[0].left - lines[1].left) / block.size < 5,
            starts_block=lines is groups[0],
            ends_block=lines is groups[-1],
        )


def _starts_paragraph(line: Line, above: Line, block: Block, lines_so_far: int) -> bool:
    if _starts_mid_sentence(line.text) or above.text.endswith(("-", ",")):
        return False
    room = (block.right - above.right - line.first_word_width) / line.size
    changes_font = above.fonts.keys().isdisjoint(line.fonts)
    if _ends_sentence(above):
        return room > 1.5 or changes_font or line.left - above.left > 0.6 * line.size
    if lines_so_far <= 3 and ((changes_font and line.text[0].isupper()) or role_of(above.text)):
        return True
    is_short = room > 1.5 and above.right - block.left < 0.75 * block.width
    if block.is_justified:
        is_short = block.right - above.right > 1.5 * line.size
    starts_item = bool(LIST_LABEL.fullmatch(line.text.split()[0]))
    # Beside a figure every line is short.
    return is_short and (starts_item or (lines_so_far <= 2 and line.right > above.right + line.size))


def _is_heading(block: Block, typesetting: Typesetting) -> bool:
    text, body = block.text, typesetting.body
    if len(block.lines) > 3 or len(text) > 220 or not re.search(r"[^\W\d]{2}", text):
        return False
    is_plain = any(same_size(block.size, style.size) and style.font in block.fonts for style in typesetting.main_styles)
    stands_out = text.isupper() or (not is_plain and (body.font not in block.fonts or block.size > 1.05 * body.size))
    if role_of(text):
        return stands_out or not (text[0].islower() or text.endswith("."))
    if _starts_mid_sentence(text) or text.endswith((",", ";", ").")):
        return False
    if block.size < 0.95 * body.size or text.endswith("."):
        return bool(_BOLD.search(block.style.font)) and block.size > 0.8 * body.size
    return stands_out or bool(_NUMBERED.match(text) and len(block.lines) == 1)


def stitch(pieces: Sequence[Paragraph]) -> list[Paragraph]:
    """Join each piece to the paragraph that it goes on with, past whatever lies between them."""
    paragraphs: list[Paragraph] = []
    for index, piece in enumerate(pieces):
        start = None
        if piece.starts_block and piece.type != "caption":
            start = _interrupted(paragraphs, piece, _share_style) or _interrupted(paragraphs, piece, _must_go_on)
        if start is None or _has_better_rest(start, piece, pieces[index + 1 : index + 30]):
            paragraphs.append(piece)
        else:
            start.extend(piece)
    return paragraphs


def _interrupted(paragraphs: Sequence[Paragraph], piece: Paragraph, matches: _Match) -> Paragraph | None:
    """The last paragraph that matches the piece and has been left open."""
    mid_sentence = _starts_mid_sentence(piece.first.text)
    if _FOOTNOTE.match(piece.first.text):
        return None
    if not mid_sentence and (piece.indented or (piece.type == "heading" and not piece.first.text.endswith("."))):
        return None

    def is_unlikely(earlier: Paragraph) -> bool:
        is_short = not (earlier.fills_line or earlier.ends_sentence) and earlier.last.width < 0.75 * piece.first.width
        return earlier.type == "caption" or (is_short and earlier.type == "paragraph")

    for earlier in sorted(paragraphs[:-80:-1], key=is_unlikely):
        if piece.first.page - earlier.last.page > _MOST_PAGES_BETWEEN:
            continue
        if earlier.type == "heading":
            if not mid_sentence and (role_of(earlier.first.text) or earlier.last.is_right_above(piece.first, 3)):
                break
        elif matches(earlier, piece) and earlier.ends_block:
            if _is_open(earlier, piece, mid_sentence):
                return earlier
            if not mid_sentence and earlier.type == "paragraph" and earlier.last.reads_as_prose:
                break
    return None


def _share_style(earlier: Paragraph, piece: Paragraph) -> bool:
    return piece.first.is_set_in(earlier.last.style) or earlier.last.is_set_in(piece.first.style)


def _must_go_on(earlier: Paragraph, piece: Paragraph) -> bool:
    """A font can have another name on the next page. Then only the size and the broken sentence tell."""
    is_broken = earlier.type == "paragraph" and not earlier.ends_sentence and _starts_mid_sentence(piece.first.text)
    return is_broken and same_size(earlier.last.size, piece.first.size) and piece.reads_as_prose


def _is_open(earlier: Paragraph, piece: Paragraph, mid_sentence: bool) -> bool:
    if earlier.type == "caption":
        return earlier.fills_line and not earlier.ends_sentence and len(earlier.last.lines) > 1 and mid_sentence
    if earlier.ends_sentence:
        # The full stop may be an abbreviation's. In one column, a gap after it is a paragraph's end.
        return earlier.fills_line and (mid_sentence or not earlier.last.is_right_above(piece.first, 1000))
    breaks_off = mid_sentence or not earlier.last.is_right_above(piece.first, 4)
    return earlier.fills_line or (breaks_off and earlier.last.reads_as_prose)


def _has_better_rest(start: Paragraph, piece: Paragraph, later: Sequence[Paragraph]) -> bool:
    """Whether the piece is a stray, or a later one begins in mid-sentence with nothing else for it to go on from."""
    if _starts_mid_sentence(piece.first.text):
        return False
    if not (piece.ends_sentence or piece.fills_line):
        return True
    if start.ends_sentence:
        return False
    previous = piece
    for other in later:
        if other.type == "paragraph" and _share_style(start, other) and other.first.page <= piece.first.page + 1:
            if other.starts_block and _starts_mid_sentence(other.first.text):
                is_whole = previous.ends_sentence and (not previous.fills_line or len(previous.last.lines) < 3)
                return is_whole and not (previous.reads_as_prose and previous.last.text.endswith((":", "al.")))
            previous = other if other.ends_sentence or other.fills_line else previous
    return False
