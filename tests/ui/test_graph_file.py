from dataclasses import replace

import pytest

from eventmine.formats import write
from tests.formats.examples import example

pytestmark = pytest.mark.browser


def test_the_standalone_graph_draws_offline_and_keeps_text_as_text(tmp_path, browser):
    name = "</script><img src=x onerror=alert(1)>"
    document = replace(example(), sentences=((0, 36), (37, 76)))
    write([document.with_annotations(()), replace(document, name=name)], tmp_path, "html")
    with browser.new_context(offline=True) as context:
        page, surprises = context.new_page(), []
        page.goto((tmp_path / "events.html").as_uri())
        for event in ("request", "pageerror", "dialog"):
            page.on(event, lambda each: surprises.append(each))
        page.select_option("#documents", index=1)
        assert page.locator("#documents option").all_text_contents() == ["a", name]
        page.wait_for_function("() => !network.physics.options.enabled")
        page.click("#graph", position=page.evaluate("network.canvasToDOM(network.getPosition('E2'))"))
        assert page.inner_text("#summary") == "E2 Binding: bind · Negation · given"
        assert page.inner_text("#sentence").endswith("at Tyr701.")
        assert not surprises
