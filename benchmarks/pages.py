"""Times the app's lists, search and graph in Chromium over a large collection.

Each time runs on the page's clock, from the click or key until the script has ended and the page has stopped changing.
With EVENTMINE_DATABASE_URL, the collection is in that PostgreSQL database.
"""

import argparse
import statistics
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import psutil
from playwright.sync_api import Page
from rich.console import Console
from rich.table import Table

from benchmarks.processes import processor_seconds
from benchmarks.statements import fill
from eventmine.curation.queries.collection import totals
from eventmine.curation.workspace import Workspace
from tests.ui.running import App, chromium, settle
from tests.ui.steps import choose

_STOPWATCH = """
let acted = 0, changed = 0;
for (const type of ["keydown", "pointerup"]) addEventListener(type, (event) => (acted = event.timeStamp), true);
new MutationObserver((changes) => {
    const inPage = ({ target }) => (target.closest ? target : target.parentElement)?.closest(".st-key-page");
    if (changes.some((change) => change.attributeName || inPage(change))) changed = performance.now();
}).observe(document, { subtree: true, childList: true, attributeFilter: ["data-test-script-state"] });
window.took = () => {
    const idle = document.querySelector('[data-test-script-state="notRunning"]') && changed > acted;
    return idle && performance.now() - changed > 1000 && changed - acted;
};
"""


def actions(page: Page) -> Iterator[tuple[str, Callable[[], object]]]:
    def go(title: str) -> Callable[[], object]:
        return page.get_by_test_id("stTopNavLink").filter(has_text=title).click

    def enter(label: str, text: str) -> Callable[[], object]:
        field = page.get_by_role("textbox", name=label)
        return lambda: (field.fill(text), field.press("Enter"))

    next_page = page.get_by_role("button", name="Next page").click
    yield "Search: open", go("Search")
    yield "Search: a common word", enter("Text", "the")
    yield "Search: next page", next_page
    yield "Search: rare words", enter("Text", "receptor number")
    yield "Search: words and an entity", enter("Entity", "IL-2")
    yield "Search: an entity", enter("Text", "")
    yield "Search: an entity and a type", lambda: choose(page, "Event type", "Positive_regulation", typing=True)
    yield "Search: the commonest type", enter("Entity", "")
    yield "Search: a type and a word", enter("Text", "cell")
    yield "Search: all three", enter("Entity", "IL-2")
    yield "Statements: open", go("Statements")
    yield "Statements: accept a sentence", page.get_by_role("button", name="Accept").click
    yield "Statements: next statement", page.get_by_role("button", name="Next statement").click
    yield "Statements: an entity", enter("Entity", "IL-2")
    yield "Graph: open", go("Graph")
    yield "Graph: a common protein", enter("Entity", "IL-2")
    yield "Agreement: open", go("Agreement")
    yield "Export: open", go("Export")
    yield "Retrain: open", go("Retrain")
    yield "Team: open", go("Team")
    yield "Settings: open", go("Settings")
    yield "Documents: open", go("Documents")
    yield "Documents: next page", next_page
    yield "Documents: another order", lambda: choose(page, "Order", "Latest edit first")
    yield "Documents: filter by title", enter("Name", "cell")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=50_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--workspace", type=Path, help="a folder in which to keep the collection between runs")
    options = parser.parse_args()
    times, server_times = defaultdict(list), defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        with Workspace(options.workspace or scratch) as workspace:
            fill(workspace, options.documents)
            documents = sum(totals(workspace).values())
        with App(workspace.folder) as app, chromium() as browser:
            server = psutil.Process(app.process.pid)
            for _ in range(options.rounds):
                with browser.new_page(viewport={"width": 1440, "height": 900}) as page:
                    page.add_init_script(_STOPWATCH)
                    page.goto(app.url)
                    settle(page)
                    for name, act in actions(page):
                        used = processor_seconds(server)
                        act()
                        times[name].append(page.wait_for_function("took()", polling=200).json_value())
                        server_times[name].append(1000 * (processor_seconds(server) - used))
    table = Table(f"{documents:,} documents", "First ms", "Median ms", "The app's processor ms")
    for name, rounds in times.items():
        figures = rounds[0], statistics.median(rounds), statistics.median(server_times[name])
        table.add_row(name, *(f"{figure:,.0f}" for figure in figures))
    Console().print(table)


if __name__ == "__main__":
    main()
