"""Takes the guide's screenshots on the samples: `python -m docs.images.capture`."""

import tempfile
from pathlib import Path

from eventmine.curation.importing import import_files
from eventmine.curation.workspace import ACTIVE_MODEL, Workspace
from eventmine.resources import resource
from tests.ui.editor.desk import Desk
from tests.ui.running import App, chromium, settle

HERE = Path(__file__).parent
SCREEN = {"viewport": {"width": 1360, "height": 860}, "device_scale_factor": 1.5}
CURATOR = "Ada"

with tempfile.TemporaryDirectory() as folder:
    workspace = Workspace(Path(folder))
    import_files(workspace, [HERE.parents[1] / "sample_papers" / "abstract-1-usp7-mdm2.txt"], CURATOR)
    workspace.set_setting(ACTIVE_MODEL, "ge")
    import_files(workspace, [resource("sample_docs")], CURATOR, answers=False)
    with App(folder, env={"LOGNAME": CURATOR}) as app, chromium() as browser:
        desk = Desk(browser.new_page(**SCREEN))
        desk.open(app.link("review", doc="abstract-1-usp7-mdm2"))
        desk.press("aa")
        desk.saved()
        settle(desk.page)
        desk.page.wait_for_timeout(2000)  # for the graph
        desk.page.screenshot(path=HERE / "statements.png")

        desk.open(app.link("review", doc="sample-01-il4-stat6"))
        desk.press("jaaa")
        desk.saved()
        desk.page.locator(".rv-row", has_text="IL-4 → increases → phosphorylation").first.click()
        desk.press("y")
        settle(desk.page)
        desk.page.wait_for_timeout(2000)  # for the graph
        desk.page.screenshot(path=HERE / "review.png")

        desk = Desk(browser.new_page(**SCREEN, color_scheme="dark"))
        desk.open(app.link("review", doc="sample-07-gata3-tbet"))
        desk.press("Shift+A", "Escape")
        desk.saved()
        desk.choose("dependent")
        settle(desk.page)
        desk.page.wait_for_timeout(2000)
        desk.page.screenshot(path=HERE / "correct.png")
