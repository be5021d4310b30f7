"""Things that a user does on more than one of the tested pages."""

import time
from pathlib import Path
from zipfile import ZipFile

from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

from eventmine.curation.edits import Finish
from eventmine.curation.reviews import apply
from tests.ui.running import settle

UNTIL_STILL = """async () => {
  const moves = ({ playState, effect }) => playState === "running" && isFinite(effect.getComputedTiming().endTime);
  for (let stillFrames = 0; stillFrames < 3; ) {
    await new Promise(requestAnimationFrame);
    stillFrames = document.getAnimations().some(moves) ? 0 : stillFrames + 1;
  }
}"""


def visit(page, app, name="", **query):
    page.goto(app.link(name, **query))
    settle(page)


def upload(page, paths, tab="Files"):
    """On the import page: upload files, or one folder, and import them."""
    panel = page.get_by_role("tabpanel", name=tab)
    panel.locator("input[type=file]").set_input_files(paths)
    expect(panel.get_by_test_id("stFileChip").first).to_be_visible()
    panel.get_by_role("button", name=f"Import {tab.lower()}").click()


def choose(page, label, option, typing=False):
    pick(page, page.get_by_role("combobox", name=label), option, typing)


def pick(page, field, option, typing=False):
    """A scroll closes an open list, and a click on a closing list chooses nothing. Playwright scrolls whenever its
    target still moves, so each click waits for the page to be still. A list that a new run closed is opened again.
    """
    wanted = page.get_by_role("option", name=option).first
    for patience in (5000, 10_000, None):
        field.hover()
        page.evaluate(UNTIL_STILL)
        field.click()
        if typing:  # a long list draws only the options in view
            field.fill(option)
        try:
            wanted.wait_for(timeout=patience)
            page.evaluate(UNTIL_STILL)
            wanted.click(timeout=patience)
            return
        except PlaywrightTimeout:
            if patience is None:
                raise
            page.keyboard.press("Escape")


def download_export(page):
    """On the export page: the exported files' text, by name."""
    page.get_by_role("button", name="Export", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the zip").click()
    with ZipFile(Path(download.value.path())) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def eventually(read):
    """The first true value of `read`, which looks at what the app stores."""
    for _ in range(600):
        if value := read():
            return value
        time.sleep(0.1)
    raise AssertionError("the app never stored it")


def finish(workspace, name, curator):
    """Accept whatever is left, without the browser."""
    apply(workspace, name, curator, Finish("accept"))
