"""Guidelines as the review page takes them: Markdown as a tree of elements, with no HTML and nothing to load."""

from functools import lru_cache
from itertools import accumulate

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from eventmine.curation.project import Guidelines
from eventmine.display.picture import Json

# A node is text, or an element with its `tag`, its `children` and, for a link, its `address`.
Nodes = list[str | Json]

_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_SCHEMES = ("http:", "https:", "mailto:")


def guideline_trees(guidelines: Guidelines) -> Json:
    types = {type: markdown_tree(text) for type, text in sorted(guidelines.types.items())}
    return {"project": markdown_tree(guidelines.project), "types": types}


@lru_cache(maxsize=1000)
def markdown_tree(text: str) -> Nodes:
    """An image becomes a link to it. A text that is nested too deeply for the parser is shown as it was typed."""
    tokens = _PARSER.parse(text)
    if _depth(tokens) >= _PARSER.options["maxNesting"]:
        return [{"tag": "pre", "children": [text]}]
    return _children(SyntaxTreeNode(tokens))


def _depth(tokens: list[Token]) -> int:
    levels = accumulate(token.nesting for token in tokens)
    return max((level + _depth(token.children or []) for level, token in zip(levels, tokens, strict=True)), default=0)


def _children(node: SyntaxTreeNode) -> Nodes:
    return [part for child in node.children for part in _nodes(child)]


def _nodes(node: SyntaxTreeNode) -> Nodes:
    match node.type:
        case "text":
            return [node.content]
        case "softbreak":
            return [" "]
        case "code_inline":
            return [{"tag": "code", "children": [node.content]}]
        case "code_block" | "fence":
            return [{"tag": "pre", "children": [node.content]}]
        case "link" | "image":
            return _link(str(node.attrs.get("href") or node.attrs.get("src") or ""), _children(node))
        case "ordered_list":
            return [{"tag": "ol", "children": _children(node), "start": node.attrs.get("start")}]
    if node.hidden or not node.tag:
        return _children(node)
    return [{"tag": node.tag, "children": _children(node)}]


def _link(address: str, label: Nodes) -> Nodes:
    if not address.lower().startswith(_SCHEMES):
        return label
    return [{"tag": "a", "address": address, "children": label or [address]}]
