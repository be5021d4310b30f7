"""Times the review page in Chromium: opening, selecting and editing, on the default model's output.

Each time runs on the page's own clock, from the key or click to the first frame that shows its result.
A document is open once its annotations are drawn, and a `J` pressed then has selected the first suggestion.
An edit counts only once the server has stored it and the page says "Saved".
"""

import argparse
import json
import math
import tempfile
from dataclasses import replace
from itertools import cycle
from pathlib import Path

from playwright.sync_api import Browser, Page
from rich.console import Console
from rich.table import Table

import eventmine
from eventmine.curation.importing import add_documents
from eventmine.curation.store.location import system_user
from eventmine.curation.workspace import Workspace
from eventmine.document import Annotation, Document, Equivalence, Span, repointed
from eventmine.formats import read
from tests.ui.editor.desk import Desk
from tests.ui.running import App, chromium, settle

COLD, WARM, INSIDE = "open, empty browser cache", "open again", "open from Documents"
TARGETS_MS = {
    COLD: 600,
    WARM: 600,
    INSIDE: 600,
    "top bar follows": None,
    "longest stall until then": None,
    "select by click": 50,
    "select by key": 50,
    "edit saved and drawn": 100,
}
_FILLER = "The cultures were washed twice, and the remaining steps followed the protocol that is given above. "

_STOPWATCH = """
const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
const until = (test) => new Promise((done) => {
    if (test()) return done();
    const observer = new MutationObserver(() => test() && (observer.disconnect(), done()));
    observer.observe(document, { subtree: true, childList: true, attributeFilter: ["data-state"] });
});
window.opened = async () => {
    await until(() => document.querySelector(".rv-review:not(.rv-closed) [data-id]")).then(painted);
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: "j", bubbles: true }));
    return until(() => document.querySelector(".rv-selected")).then(painted);
};
if (location.pathname.endsWith("/review")) window.opening = window.opened();
window.topBar = until(() => document.querySelector(".st-key-curator-corner button")).then(painted);
window.tasks = [];
new PerformanceObserver((list) => tasks.push(...list.getEntries().map((task) => task.toJSON())))
    .observe({ type: "longtask" });
addEventListener("click", ({ timeStamp }) => (window.opening ??= opened().then((now) => now - timeStamp)), true);
for (const type of ["keydown", "pointerup"]) {
    addEventListener(type, ({ timeStamp }) => {
        const saved = painted().then(async (now) => {
            const test = () => document.querySelector('.rv-saved[data-state="saved"]');
            return test() ? now : until(test).then(painted);
        });
        window.took = saved.then((now) => now - timeStamp);
    }, true);
}
"""


def long_paper(samples: list[Document], characters: int, annotations: int) -> Document:
    """A model's output on the samples in turn, with plain text between them."""
    text = ""
    found: list[Annotation] = []
    for number, sample in enumerate(cycle(samples), 1):
        numbered = (annotation for annotation in sample.annotations if not isinstance(annotation, Equivalence))
        ids = {annotation.id: f"{annotation.id}{number:04}" for annotation in numbered}
        for annotation in sample.annotations:
            moved = replace(repointed(annotation, ids), id=ids.get(annotation.id, annotation.id))
            if isinstance(moved, Span):
                fragments = tuple((len(text) + start, len(text) + end) for start, end in moved.fragments)
                moved = replace(moved, fragments=fragments)
            found.append(moved)

        text += sample.text
        missing = characters * min(1, len(found) / annotations) - len(text)
        text += _FILLER * math.ceil(missing / len(_FILLER)) + "\n"
        if len(found) >= annotations:
            break
    return Document("paper", text, tuple(found), entities_given=True)


def new_page(browser: Browser, statements: bool) -> Page:
    """In a browser profile of its own, so that its cache is empty."""
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.add_init_script(_STOPWATCH)
    page.add_init_script(f"localStorage.setItem('eventmine-shows-statements', {json.dumps(statements)})")
    return page


def time_opening(page: Page, app: App, name: str, times: dict[str, list[float]]) -> None:
    for action in (COLD, WARM):
        page.goto(app.link("review", doc=name), wait_until="commit")
        opened = page.evaluate("window.opening")
        times[action].append(opened)
        times["top bar follows"].append(page.evaluate("window.topBar") - opened)
        settle(page)
        stalls = (task["duration"] for task in page.evaluate("window.tasks") if task["startTime"] > opened)
        times["longest stall until then"].append(max(stalls, default=0))

    page.goto(app.link())
    settle(page)
    page.wait_for_timeout(500)  # a curator reads the list first
    page.get_by_role("link", name=name, exact=True).click()
    times[INSIDE].append(page.evaluate("window.opening"))


def time_editing(page: Page, app: App, name: str, rounds: int, statements: bool, times: dict[str, list[float]]) -> None:
    desk = Desk(page)
    desk.open(app.link("review", doc=name))
    settle(page)

    def note(name: str) -> None:
        took = page.evaluate("Promise.race([window.took, new Promise((done) => setTimeout(done, 5000))])")
        assert took is not None, f"not saved after 5 s: {page.locator('.rv-saved').inner_text()}"
        times[name].append(took)
        page.wait_for_timeout(150)  # a fast curator's pace

    page.locator(".rv-network canvas").wait_for()
    for number in range(rounds):
        labels = page.locator(".rv-statement" if statements else ".rv-chip.rv-event")
        label = labels.nth(number * 37 % labels.count())
        label.scroll_into_view_if_needed()
        page.wait_for_timeout(300)  # a curator sees a label before clicking it
        label.click()
        note("select by click")
        for key in ("n", "Control+z", "Delete", "Control+z", "a", "Control+z"):
            desk.press(key)
            note("edit saved and drawn")
        desk.press("j")
        note("select by key")
    assert not desk.errors, desk.errors


def measure(browser: Browser, app: App, name: str, options: argparse.Namespace) -> dict[str, list[float]]:
    times: dict[str, list[float]] = {action: [] for action in TARGETS_MS}
    for _ in range(options.visits):
        with new_page(browser, not options.events) as page:
            time_opening(page, app, name, times)
    with new_page(browser, not options.events) as page:
        time_editing(page, app, name, options.rounds, not options.events, times)
    return times


def percentile(times: list[float], share: float) -> float:
    return sorted(times)[math.ceil(share * len(times)) - 1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=20, help="each is two selections and six edits")
    parser.add_argument("--visits", type=int, default=5, help="each opens the document in three ways")
    parser.add_argument("--scale", type=float, default=1, help="1 is 60,000 characters with 1,000 annotations")
    parser.add_argument("--events", action="store_true", help="use the event view, not the statement view")
    options = parser.parse_args()
    samples = list(eventmine.load().pipe(read(Path(__file__).parents[1] / "sample_papers")))
    documents = [
        replace(long_paper(samples, 1500, 80), name="abstract"),
        long_paper(samples, int(60_000 * options.scale), int(1000 * options.scale)),
    ]
    table = Table("Document", "Action", "Times", "Median ms", "95th percentile ms", "Target ms")
    with tempfile.TemporaryDirectory() as folder:
        add_documents(Workspace(Path(folder)), documents, system_user())
        with App(folder) as app, chromium() as browser:
            # The first visit after a start imports the server's modules.
            with browser.new_page() as page:
                Desk(page).open(app.link("review", doc="abstract"))
            for document in documents:
                size = f"{len(document.text):,} characters, {len(document.annotations):,} annotations"
                for name, times in measure(browser, app, document.name, options).items():
                    figures = (len(times), percentile(times, 0.5), percentile(times, 0.95))
                    table.add_row(size, name, *(f"{figure:,.0f}" for figure in figures), str(TARGETS_MS[name] or ""))
    Console(width=140).print(table)


if __name__ == "__main__":
    main()
