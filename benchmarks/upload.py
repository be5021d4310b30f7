"""Times a PDF in Chromium, from choosing the file on the Import page to its suggestions on the review page."""

import argparse
import tempfile
import time
from pathlib import Path

import psutil
import pypdfium2

from benchmarks.processes import processor_seconds
from tests.ui.running import App, chromium
from tests.ui.steps import upload, visit

_PATIENCE_MS = 90_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("papers", nargs="+", type=Path)
    parser.add_argument("--choosing", type=float, default=5, help="seconds that choosing the first file takes")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, App(folder) as app, chromium() as browser:
        server = psutil.Process(app.process.pid)
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(_PATIENCE_MS)
        for number, paper in enumerate(options.papers):
            visit(page, app, "import")
            if number:
                page.get_by_role("button", name="Dismiss this report").click()
            else:
                time.sleep(options.choosing)

            began, used = time.perf_counter(), processor_seconds(server)
            upload(page, paper)
            page.get_by_role("link", name="Start reviewing").click()
            page.get_by_role("button", name="Finish").first.wait_for()  # drawn with the text and its suggestions
            seconds, used = time.perf_counter() - began, processor_seconds(server) - used
            pages = len(pypdfium2.PdfDocument(paper))
            print(f"{paper.name}: {pages} pages, {seconds:.1f} s; the server used {used:.1f} s of processor time")


if __name__ == "__main__":
    main()
