"""An article saved from a browser: its prose, without the site around it. Nothing that it links to is opened."""

import re
from collections import Counter
from collections.abc import Iterator

from lxml import etree, html

from eventmine.document import Citation, Document
from eventmine.errors import InputError
from eventmine.formats.files.inputs import File
from eventmine.formats.files.limits import MB
from eventmine.formats.papers import manuscript
from eventmine.formats.papers.identifiers import cite
from eventmine.formats.papers.inline import content, local_name, marked_up, tidy
from eventmine.formats.papers.outline import Passage

MOST_BYTES = 100 * MB

_NEVER_PROSE = (
    *("head", "script", "style", "noscript", "template", "nav", "aside", "footer", "dialog"),
    *("select", "textarea", "iframe", "object", "svg", "video", "audio"),
)
_HIDDEN = re.compile(r"display:\s*none|visibility:\s*hidden")
_FURNITURE_ROLES = {"navigation", "banner", "contentinfo", "complementary", "dialog", "tooltip", "doc-bibliography"}
# Words in an element's class or id.
_FURNITURE = re.compile(
    r"\b(?:nav|navbar|menu|sidebar|breadcrumbs?|cookies?|consent|banner|advert\w*|ads?|share|social|comments?|related"
    r"|recommend\w*|similar|cited ?by|metrics|toolbar|tooltip|popup|popover|modal|footer|newsletter|sr only"
    r"|visually ?hidden|ref list|references|bibliography|affiliations?|authors)\b"
)
_BLOCKS = {
    *("body", "main", "article", "section", "header", "div", "p", "blockquote", "pre", "form", "center", "details"),
    *("summary", "ul", "ol", "li", "dl", "dt", "dd", "table", "tbody", "tr", "td", "th", "hr", "figure", "figcaption"),
    *("caption", "h1", "h2", "h3", "h4", "h5", "h6"),
}
_SENTENCE_END = re.compile(r"[.!?:][^A-Za-z]{0,20}$")


def read(file: File, name: str) -> Iterator[Document]:
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    page = etree.fromstring(file.text(MOST_BYTES).encode(errors="replace"), parser)
    if any("depth" in error.message for error in parser.error_log):
        raise InputError(file.label, None, "has its elements nested too deeply to be read")
    if page is None:
        raise InputError(file.label, None, "has no text")
    citation = _citation(page)
    _remove_furniture(page)

    passages = list(_passages(_article(page)))
    titles = [index for index, passage in enumerate(passages) if _is_title(passage, citation.title)]
    document = manuscript.to_document(name, citation, passages[titles[0] + 1 :] if titles else passages)
    if all(section.kind == "title" for section in document.sections):
        cause = "has no article text; if the site draws it with scripts, save it as a complete page or print it to PDF"
        raise InputError(file.label, None, cause)
    yield document


def _citation(page: html.HtmlElement) -> Citation:
    """From the tags that journals give to Google Scholar, else from Dublin Core's."""
    tags: dict[str, str] = {}
    for tag in page.iter("meta"):
        tags.setdefault((tag.get("name") or tag.get("property") or "").lower(), tag.get("content", ""))

    def first(*names: str) -> str:
        return next((tags[name] for name in names if tags.get(name)), "")

    headings = [tidy(marked_up(heading)) for heading in page.iter("h1")]
    declared = re.sub(r"</?\w+>", "", first("citation_title", "dc.title"))
    printed = next((heading for heading in headings if _letters(heading) == _letters(declared)), "")
    return cite(
        pmid=first("citation_pmid"),
        pmcid=first("citation_pmcid", "citation_fulltext_html_url", "og:url"),
        doi=first("citation_doi", "dc.identifier", "prism.doi"),
        title=printed or declared or max(headings, key=len, default="") or page.findtext("head/title") or "",
        date=first("citation_publication_date", "citation_date", "citation_online_date", "dc.date"),
        journal=first("citation_journal_title", "prism.publicationname"),
    )


def _letters(text: str) -> str:
    return re.sub(r"[^a-z]", "", text.lower())


def _is_title(passage: Passage, title: str) -> bool:
    return passage.type == "heading" and _letters(passage.text) == _letters(title)


def _prose_amounts(page: html.HtmlElement) -> Counter[html.HtmlElement]:
    """How much running text each element holds."""
    amounts: Counter[html.HtmlElement] = Counter()
    for element in reversed(list(page.iter())):
        own = (element.text or "").strip() + "".join((child.tail or "").strip() for child in element)
        amounts[element] += len(own) if len(own) > 60 and element.tag != "a" else 0
        amounts[element.getparent()] += amounts[element]
    return amounts


def _remove_furniture(page: html.HtmlElement) -> None:
    etree.strip_elements(page, *_NEVER_PROSE, with_tail=False)
    amounts = _prose_amounts(page)
    for element in list(page.iterdescendants()):
        if element.tag == "table" and element.find(".//table") is None and _is_grid(element):
            etree.strip_elements(element, "thead", "tbody", "tfoot", "tr")
        # A wrapper of the whole article may be called "with-sidebar".
        elif amounts[element] <= 0.5 * amounts[page] and _is_furniture(element) and element.tag != "body":
            element.drop_tree()


def _is_grid(table: html.HtmlElement) -> bool:
    """Old sites lay whole pages out as tables."""
    return table.find(".//th") is not None or all(len(cell.text_content()) < 500 for cell in table.iter("td"))


def _is_furniture(element: html.HtmlElement) -> bool:
    if element.get("hidden") is not None or _HIDDEN.search(element.get("style", "")):
        # A section that the reader had folded away is still a part of the article.
        return element.find(".//p") is None
    names = re.sub(r"[\W_]+", " ", f"{element.get('class', '')} {element.get('id', '')}").lower()
    if element.tag not in _BLOCKS:
        return bool(re.search(r"sr only|visually ?hidden|tooltip|popover", names))
    return element.get("role") in _FURNITURE_ROLES or bool(_FURNITURE.search(names))


def _article(page: html.HtmlElement) -> html.HtmlElement:
    """The smallest element with most of the prose, widened to take in the title."""
    amounts, element = _prose_amounts(page), page
    while largest := [child for child in element if amounts[child] > 0.7 * amounts[page] and child.tag != "p"]:
        element = largest[0]
    for candidate in (element, *element.iterancestors()):
        if candidate.tag in ("article", "main") or candidate.find(".//h1") is not None:
            return candidate
    return page


def _passages(element: html.HtmlElement) -> Iterator[Passage]:
    tag = local_name(element)
    if re.fullmatch(r"h[1-6]", tag):
        if text := tidy(_inline(element)):
            yield Passage(text, "heading", int(tag[1]))
    elif tag in ("figure", "figcaption", "caption"):
        parts = [passage.text for passage in _children(element, keep_short=True)]
        legend = [
            part for index, part in enumerate(parts) if index == 0 or len(part) > 40 or _SENTENCE_END.search(part)
        ]
        if len(text := " ".join(legend)) > 20:
            yield Passage(text, "caption")
    else:
        yield from _children(element, keep_short=tag == "p")


def _children(element: html.HtmlElement, keep_short: bool) -> Iterator[Passage]:
    """The text between an element's blocks, and those blocks' own passages."""
    pieces, linked = [element.text or ""], 0
    for child in (*element, None):
        if child is None or child.tag in _BLOCKS or next(child.iterdescendants(*_BLOCKS), None) is not None:
            text = tidy("".join(pieces))
            is_sentence = bool(_SENTENCE_END.search(text))
            is_prose = keep_short or is_sentence or manuscript.reads_as_prose(text)
            if text and is_prose and linked < (0.95 if is_sentence else 0.5) * len(text):
                yield Passage(text)
            pieces, linked = [], 0
            if child is not None:
                yield from _passages(child)
        else:
            pieces.append(_inline(child))
            linked += sum(len(link.text_content().strip()) for link in child.iter("a", "button"))
        if child is not None:
            pieces.append(child.tail or "")


def _inline(element: html.HtmlElement) -> str:
    if "mathjax" in element.get("class", "").lower() or element.tag == "mjx-container":
        # The formula is there twice: as drawn, and as MathML for screen readers.
        return "".join(map(marked_up, element.iter("math"))) or content(element, _inline)
    return marked_up(element, _inline)
