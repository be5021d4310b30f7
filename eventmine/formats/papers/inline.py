"""Running text from marked-up text, with what is raised or lowered kept readable: `10⁶`, `CO₂`, `p27(Kip1)`."""

import re
from collections.abc import Callable

from lxml import etree

_RAISED = str.maketrans("0123456789+-−–—‐‑=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁻⁻⁻⁼⁽⁾")
_LOWERED = str.maketrans("0123456789+-−–", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋")
_ORDINALS = ("st", "nd", "rd", "th")
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1b\xad\u200b\u2060-\u2064\ufeff\ufffe\uffff]")
_BRACKETED = re.compile(r"\[.*\]|\(.*\)")
# Word processors address the Symbol font by private codes, with the Greek alphabet in place of the Latin.
SYMBOL_FONT = {
    0xF000 + ord(key): sign
    for key, sign in zip(
        "abcdefghiklmnopqrstuwxyzDFGLPQSW+-=<>°±´£³·®", "αβχδεφγηικλμνοπθρστυωξψζΔΦΓΛΠΘΣΩ+−=<>°±×≤≥•→", strict=True
    )
}


def raised(text: str) -> str:
    """Unicode has raised digits and signs, but few raised letters, so words go in brackets as PubMed once had them."""
    core = text.strip()
    if _BRACKETED.fullmatch(core) or core in _ORDINALS:
        return text
    if any(character.isalpha() for character in core) or re.search(r"\d\.\d", core):
        return text.replace(core, f"({core})")
    return text.replace(core, "".join(core.split()).translate(_RAISED))


def lowered(text: str) -> str:
    return text if any(character.isalpha() for character in text) else text.translate(_LOWERED)


def tidy(text: str) -> str:
    """One line, with single spaces and without invisible characters."""
    return " ".join(_INVISIBLE.sub("", text).split())


def local_name(element: etree._Element) -> str:
    """The tag without its namespace or prefix. Comments and unresolved entities have none."""
    tag = element.tag
    return tag.rpartition("}")[2].rpartition(":")[2] if isinstance(tag, str) else ""


def content(element: etree._Element, render: Callable[[etree._Element], str]) -> str:
    """An element's own text, with each child as `render` gives it."""
    pieces = [element.text or ""]
    for child in element:
        pieces += [render(child) if local_name(child) else "", child.tail or ""]
    return "".join(pieces)


def marked_up(element: etree._Element, render: Callable[[etree._Element], str] | None = None) -> str:
    """The text of an element in the inline markup that PubMed, JATS and HTML share."""
    tag = local_name(element)
    if tag == "math":
        return formula(element)
    if tag in ("sup", "sub"):
        text = content(element, render or marked_up)
        return raised(text) if tag == "sup" else lowered(text)
    return " " if tag in ("br", "break") else content(element, render or marked_up)


def formula(element: etree._Element) -> str:
    """MathML as a line of text. The spaces between its elements mean nothing, and its annotations repeat it."""
    tag = local_name(element)
    if tag in ("annotation", "annotation-xml", "mphantom"):
        return ""
    if tag == "mspace":
        return " "
    if not len(element):
        return element.text or "" if tag == "mtext" else (element.text or "").strip()

    children = [child for child in element if local_name(child)]
    parts = [formula(child) for child in children]
    match tag, parts:
        case "msup", [base, power]:
            return base + raised(power)
        case (("msub" | "munder"), [base, index]):
            return base + lowered(index)
        case (("msubsup" | "munderover"), [base, index, power]):
            return base + lowered(index) + raised(power)
        case "mfrac", [numerator, denominator]:
            return f"{_grouped(numerator)}/{_grouped(denominator)}"
        case "msqrt", _:
            return f"√{_grouped(''.join(parts))}"
        case "mroot", [base, degree]:
            return f"{raised(degree)}√{_grouped(base)}"
        case "mfenced", _:
            return element.get("open", "(") + element.get("separators", ",")[:1].join(parts) + element.get("close", ")")
        case "mmultiscripts", [base, *scripts]:
            tags = [local_name(child) for child in children[1:]]
            split = tags.index("mprescripts") if "mprescripts" in tags else len(scripts)
            return _scripts(scripts[split + 1 :]) + base + _scripts(scripts[:split])
        case (("mtable" | "mtr"), _):
            return " ".join(parts)
    return "".join(parts)


def _grouped(term: str) -> str:
    return term if re.fullmatch(r"[\w.]*", term) else f"({term})"


def _scripts(scripts: list[str]) -> str:
    """Subscripts and superscripts, which MathML lists in turns."""
    return "".join((raised if index % 2 else lowered)(script) for index, script in enumerate(scripts))
