import pytest

from eventmine.ui.editor.guidelines import markdown_tree


def elements(nodes):
    for node in nodes:
        if isinstance(node, dict):
            yield node
            yield from elements(node["children"])


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "[a](javascript:alert(1)) [b](JaVa&#115;cript:alert(1)) [c](data:image/png;base64,AA==) [d](//host/x)",
        "<javascript:alert(1)>\n\n[a]: vbscript:x\n\n[a]",
        ">" * 5000 + " deep",
        "![" * 3000 + "deep" + "](x)" * 3000,
        "*" * 3000 + "deep" + "*" * 3000,
    ],
    ids=range(6),
)
def test_markdown_gives_no_script_and_no_address_but_a_web_page_or_mail(text):
    for element in elements(markdown_tree(text)):
        assert element["tag"] in {"p", "pre"}


def test_lists_keep_their_numbers_and_an_image_is_a_link():
    link = {"tag": "a", "address": "https://example.org/a.png", "children": ["chart"]}
    assert markdown_tree("3. ![chart](https://example.org/a.png)") == [
        {"tag": "ol", "start": 3, "children": [{"tag": "li", "children": [link]}]}
    ]
