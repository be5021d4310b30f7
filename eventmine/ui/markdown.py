"""Users' Markdown on a page, as the review page draws it.

Streamlit's own loads images from other hosts, and reads formulas, emoji and colours into plain words.
"""

from html import escape

from eventmine.ui.editor.guidelines import Nodes, markdown_tree


def markdown_html(text: str) -> str:
    return f'<div class="app-markdown">{_html(markdown_tree(text))}</div>'


def _html(nodes: Nodes) -> str:
    parts = []
    for node in nodes:
        if isinstance(node, str):
            parts.append(escape(node))
            continue
        link = f' href="{escape(node["address"])}" target="_blank"' if "address" in node else ""
        start = f' start="{node["start"]}"' if node.get("start") else ""
        parts.append(f"<{node['tag']}{link}{start}>{_html(node['children'])}</{node['tag']}>")
    return "".join(parts)
