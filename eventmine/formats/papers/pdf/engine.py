"""The only code that calls PDFium. It runs as a script in a process of its own, and imports nothing of ours.

Standard input has a line of JSON with the request, then the PDF. Standard output gets a JSON answer.
Positions are in points from the top left corner of the page, turned so that most of its text is upright.
"""

import base64
import ctypes
import io
import json
import math
import os
import statistics
import sys
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

_PICTURE_PIXELS = 1700  # along the longer side
_HIGHLIGHT = (255, 226, 110)
_LINE_END_HYPHENS = (0x02, 0xFFFE)
_SHORTEST_MATCH = 12  # letters

Box = tuple[float, float, float, float]  # left, bottom, right and top, as PDFium has them
_EVERYWHERE = (-1e6, -1e6, 1e6, 1e6)


def main() -> None:
    request = json.loads(sys.stdin.buffer.readline())
    # The caller stops a process that hangs. This stops it even if the caller has been killed.
    watchdog = threading.Timer(request["seconds"] + 5, os._exit, [1])
    watchdog.daemon = True
    watchdog.start()
    if sys.platform == "linux":
        import resource

        if resource.getrlimit(resource.RLIMIT_DATA)[0] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (request["memory"], request["memory"]))
    sys.stdout.write(json.dumps(_answer(request, sys.stdin.buffer.read())))


def _answer(request: dict[str, Any], content: bytes) -> dict[str, Any]:
    try:
        pdf = pdfium.PdfDocument(content)
        if len(pdf) > request["most_pages"]:
            return {"fault": "pages"}
        return _picture(pdf, request) if "letters" in request else _text(pdf, request["most_characters"])
    except pdfium.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        return {"fault": "encrypted" if locked else "damaged"}


def _text(pdf: pdfium.PdfDocument, most_characters: int) -> dict[str, Any]:
    pages: list[dict[str, Any]] = []
    characters = 0
    for page in pdf:
        text_page = page.get_textpage()
        characters += text_page.count_chars()
        if characters > most_characters:
            return {"fault": "characters"}
        hidden = set(_clipped_away(page.raw, raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject, _EVERYWHERE))
        runs = _upright(list(_runs(text_page.raw, hidden)), page.get_cropbox())
        pages.append(runs | {"scanned": len(runs["runs"]) < 40 and _is_picture(page)})
        page.close()
    _even_out([run for page in pages for run in page["runs"] if run[6] == "OCR"])
    return {"pages": pages, "metadata": {key: _metadata(pdf, key) for key in ("Title", "Subject", "doi")}}


def _even_out(recognised: list[list[Any]]) -> None:
    """Text recognition guesses each line's size anew, so sizes near the usual one are taken to be it."""
    usual = statistics.median(run[5] for run in recognised) if recognised else 0
    for run in recognised:
        if 0.7 * usual < run[5] < 1.3 * usual:
            run[5] = usual


def _is_picture(page: pdfium.PdfPage) -> bool:
    area = 0.0
    for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = image.get_bounds()
        area += (right - left) * (top - bottom)
    return area > 0.5 * page.get_width() * page.get_height()


def _metadata(pdf: pdfium.PdfDocument, key: str) -> str:
    try:
        return pdf.get_metadata_value(key)
    except UnicodeDecodeError:
        return ""


def _clipped_away(parent: Any, count: Any, child_at: Any, window: Box) -> Iterator[bytes]:
    """The addresses of the texts that cannot be seen. A figure is often a cropped page, with all its old text."""
    for index in range(count(parent)):
        child = child_at(parent, index)
        kind = raw.FPDFPageObj_GetType(child)
        if kind not in (raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_FORM):
            continue
        left, bottom, right, top = visible = _clipped(window, child)
        if kind == raw.FPDF_PAGEOBJ_FORM:
            matrix = raw.FS_MATRIX()
            raw.FPDFPageObj_GetMatrix(child, matrix)
            inner = _untransformed(visible, matrix) if left < right and bottom < top else visible
            yield from _clipped_away(child, raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject, inner)
        elif visible != _EVERYWHERE:
            bounds = [ctypes.c_float() for _ in range(4)]
            raw.FPDFPageObj_GetBounds(child, *bounds)
            first, low, last, high = (bound.value for bound in bounds)
            if max(left, first) > min(right, last) or max(bottom, low) > min(top, high):
                yield bytes(child)


def _clipped(window: Box, page_object: Any) -> Box:
    """What the object's clipping paths leave of the window."""
    clip = raw.FPDFPageObj_GetClipPath(page_object)
    x, y = ctypes.c_float(), ctypes.c_float()
    for path in range(raw.FPDFClipPath_CountPaths(clip)):
        points = []
        for segment in range(raw.FPDFClipPath_CountPathSegments(clip, path)):
            raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, path, segment), x, y)
            points.append((x.value, y.value))
        if points:
            left, bottom, right, top = _around(points)
            window = (max(window[0], left), max(window[1], bottom), min(window[2], right), min(window[3], top))
    return window


def _untransformed(box: Box, matrix: Any) -> Box:
    """A box in the coordinates of the group that the matrix places."""
    determinant = matrix.a * matrix.d - matrix.b * matrix.c
    if not determinant:
        return _EVERYWHERE
    corners = [(x - matrix.e, y - matrix.f) for x in box[::2] for y in box[1::2]]
    return _around(
        [((x * matrix.d - y * matrix.c) / determinant, (y * matrix.a - x * matrix.b) / determinant) for x, y in corners]
    )


def _around(points: list[tuple[float, float]]) -> Box:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _runs(text_page: Any, hidden: set[bytes]) -> Iterator[list[Any]]:
    """Each word, or each part of one that has a font of its own: its text, style, first and last letters' boxes."""
    unicode_at, object_at = raw.FPDFText_GetUnicode, raw.FPDFText_GetTextObject
    letters: list[str] = []
    first, owner, spaced = 0, None, False
    style: tuple[Any, ...] = ()

    def finished(end: int) -> list[Any]:
        x, y = ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetCharOrigin(text_page, first, x, y)
        box = raw.FS_RECTF()
        raw.FPDFText_GetLooseCharBox(text_page, end - 1, box)
        return ["".join(letters), spaced, (x.value, y.value), (box.left, box.bottom, box.right, box.top), *style]

    count = raw.FPDFText_CountChars(text_page)
    for index in range(count):
        code = unicode_at(text_page, index)
        character = "-" if code in _LINE_END_HYPHENS else chr(code) if 0 < code < 0x110000 else "\ufffd"
        if character.isspace():
            if letters:
                yield finished(index)
                letters, spaced = [], False
            spaced = spaced or character not in "\r\n"
            continue
        address = bytes(object_at(text_page, index))
        if address in hidden:
            if letters:
                yield finished(index)
                letters, spaced = [], False
            continue
        if address != owner:
            if letters:
                yield finished(index)
                letters, spaced = [], False
            owner, style = address, _style(text_page, index)
        if not letters:
            first = index
        letters.append(character)
    if letters:
        yield finished(count)


def _style(text_page: Any, index: int) -> tuple[float, str, int, float]:
    """The size as printed, the font's name and weight, and the direction of writing in quarter turns.

    Text recognition lays invisible text over a scan. Its font is called OCR here.
    """
    matrix, name = raw.FS_MATRIX(), ctypes.create_string_buffer(256)
    raw.FPDFText_GetMatrix(text_page, index, matrix)
    raw.FPDFText_GetFontInfo(text_page, index, name, len(name), None)
    scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
    size = round(abs(raw.FPDFText_GetFontSize(text_page, index)) * scale, 2)
    turns = round(math.atan2(matrix.b, matrix.a) / (math.pi / 2), 1) % 4
    is_invisible = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(text_page, index)) == 3
    return (
        size,
        "OCR" if is_invisible else name.value.decode("latin-1"),
        raw.FPDFText_GetFontWeight(text_page, index),
        turns,
    )


def _upright(runs: list[list[Any]], crop: Box) -> dict[str, Any]:
    """Keep the runs on the page that lie as most do. Watermarks, stamps in the margin and axis labels do not."""
    directions: Counter[float] = Counter()
    for run in runs:
        directions[run[-1]] += len(run[0])
    # Upright text wins over a table that is set sideways beside it.
    turns = 0 if directions[0] > 300 else max(range(4), key=lambda turns: directions[turns])
    cosine, sine = ((1, 0), (0, 1), (-1, 0), (0, -1))[turns]

    def turned(x: float, y: float) -> tuple[float, float]:
        return x * cosine + y * sine, x * sine - y * cosine

    (left, right), (top, bottom) = map(sorted, zip(turned(*crop[:2]), turned(*crop[2:]), strict=True))
    kept = []
    for text, spaced, origin, box, size, font, weight, direction in runs:
        start, baseline = turned(*origin)
        end = max(turned(*box[:2])[0], turned(*box[2:])[0])
        if direction == turns and left - 1 <= start <= right and top <= baseline <= bottom and size > 0:
            place = (round(start - left, 2), round(end - left, 2), round(baseline - top, 2))
            kept.append([text, spaced, *place, size, font, weight])
    return {"height": bottom - top, "runs": kept}


def _picture(pdf: pdfium.PdfDocument, request: dict[str, Any]) -> dict[str, Any]:
    from PIL import Image, ImageChops, ImageDraw

    marks = _find(pdf, request["letters"], request["earlier"]) if request["letters"] else {}
    number = request["page"] or max(marks, key=lambda number: len(marks[number]), default=1)
    number = min(max(number, 1), len(pdf))
    page = pdf[number - 1]
    bitmap = page.render(scale=_PICTURE_PIXELS / max(*page.get_size(), 1))
    picture, position = bitmap.to_pil().convert("RGB"), bitmap.get_posconv(page)

    marker = Image.new("RGB", picture.size, "white")
    text_page, tops = page.get_textpage(), []
    for left, bottom, right, top in _boxes(text_page, marks.get(number, [])):
        columns, rows = map(sorted, zip(position.to_bitmap(left, top), position.to_bitmap(right, bottom), strict=True))
        ImageDraw.Draw(marker).rectangle((columns[0] - 3, rows[0] - 3, columns[1] + 3, rows[1] + 3), _HIGHLIGHT)
        tops.append(max(rows[0], 0) / picture.height)
    image = io.BytesIO()
    ImageChops.multiply(picture, marker).save(image, "PNG", compress_level=3)
    encoded = base64.b64encode(image.getvalue()).decode()
    return {"image": encoded, "page": number, "pages": len(pdf), "top": tops[0] if tops else None}


def _boxes(text_page: pdfium.PdfTextPage, indices: list[int]) -> Iterator[Box]:
    """The rectangles of the marked letters, with the spaces and punctuation between them."""
    stretches: list[list[int]] = []
    for index in indices:
        if stretches and 0 <= index - stretches[-1][1] < 25:
            stretches[-1][1] = index
        else:
            stretches.append([index, index])
    for first, last in stretches:
        for rectangle in range(text_page.count_rects(first, last - first + 1)):
            yield text_page.get_rect(rectangle)


def _find(pdf: pdfium.PdfDocument, sentence: str, earlier: int) -> dict[int, list[int]]:
    """The characters on each page that spell the sentence, which a column's end or a figure may break in pieces."""
    letters, places = [], []
    for number, page in enumerate(pdf, 1):
        text_page = page.get_textpage()
        text = text_page.get_text_range()
        if len(text) != text_page.count_chars():
            codes = (raw.FPDFText_GetUnicode(text_page, index) for index in range(text_page.count_chars()))
            text = "".join(chr(code) if code < 0x110000 else " " for code in codes)
        for index, character in enumerate(text):
            for letter in character if character.isascii() else unicodedata.normalize("NFKD", character):
                if letter.isascii() and letter.isalpha():
                    letters.append(letter.lower())
                    places.append((number, index))
        page.close()

    printed, position = "".join(letters), 0
    for _ in range(min(earlier, printed.count(sentence) - 1)):
        position = printed.find(sentence, position) + 1
    marks: dict[int, list[int]] = {}
    shortest = min(_SHORTEST_MATCH, len(sentence))
    while sentence:
        position, length = _longest_prefix(printed, sentence, position)
        if length >= (min(shortest, len(sentence)) if marks else shortest):
            for number, index in places[position : position + length]:
                marks.setdefault(number, []).append(index)
        sentence, position = sentence[max(length, 1) :], position + length
    return marks


def _longest_prefix(printed: str, sentence: str, start: int) -> tuple[int, int]:
    """Where the most of the sentence's beginning is found, and how much. A place after `start` is preferred."""
    found, too_long = 0, len(sentence) + 1
    while too_long - found > 1:
        middle = (found + too_long) // 2
        found, too_long = (middle, too_long) if sentence[:middle] in printed else (found, middle)
    after = printed.find(sentence[:found], start)
    return after if after >= 0 else printed.find(sentence[:found]), found


if __name__ == "__main__":
    main()
