"""Takes the sample papers from pasted text to a SIGNOR table in Chromium, and counts a curator's keys and clicks.

The curator accepts each statement that is in WANTED, or a sentence that has only such, corrects sites, rejects the
others and adds what is missing.
WANTED is model-labelled. Names are compared without case, so a gene's species is left as the model gave it.
"""

import re
import tempfile
from collections import Counter
from pathlib import Path

from playwright.sync_api import Locator, Page

from eventmine.curation import reviews
from eventmine.curation.editing.view import View
from eventmine.curation.store.location import system_user
from eventmine.curation.workspace import Workspace
from tests.ui.editor.desk import Desk
from tests.ui.running import App, chromium, settle
from tests.ui.steps import download_export

PAPERS = sorted((Path(__file__).parents[1] / "sample_papers").glob("*.txt"))

# For each paper: the sentence's number, the words of its two ends, and the statement without its mechanism.
WANTED = [
    """1|USP7|p53|USP7 decreases TP53 activity
    3|USP7|MDM2|USP7 decreases MDM2 ubiquitination
    3|USP7|MDM2|USP7 increases MDM2 amount
    4|MDM2|p53|MDM2 decreases TP53 amount
    5|USP7|p53|USP7 decreases TP53 amount
    5|USP7|apoptosis|USP7 decreases apoptotic process activity
    6|ATM|p53|ATM increases TP53 phosphorylation at Ser15
    6|SIRT1|p53|SIRT1 decreases TP53 acetylation at Lys382
    7|USP7|PTEN|USP7 does not decrease PTEN ubiquitination
    8|USP7|cell proliferation|USP7 may increase cell proliferation activity""",
    """2|KRAS|BRAF|KRAS increases BRAF activity
    2|KRAS|lung adenocarcinoma|KRAS increases Adenocarcinoma of Lung activity
    3|sotorasib|ERK2|sotorasib decreases MAPK1 phosphorylation
    4|MEK1|ERK2|MAP2K1 increases MAPK1 phosphorylation at Thr185, Tyr187
    4|DUSP6|ERK2|DUSP6 decreases MAPK1 phosphorylation
    5|Trametinib|MEK|trametinib decreases MEK activity
    5|Trametinib|DUSP6|trametinib decreases DUSP6 amount
    6|DUSP6|cell proliferation|DUSP6 decreases cell proliferation activity
    7|SHP2|GRB2|PTPN11 binds GRB2""",
    """3|STING|TBK1|STING1 increases TBK1 activity
    3|TBK1|IRF3|TBK1 increases IRF3 phosphorylation at Ser396
    4|IRF3|CXCL10|IRF3 increases CXCL10 secretion
    4|IRF3|IFN-β|IRF3 increases IFNB secretion
    5|IFN-γ|PD-L1|IFNG increases CD274 amount
    5|STAT1|PD-L1|STAT1 increases CD274 amount
    6|Irf3|CXCL10|IRF3 increases CXCL10 amount
    7|Ruxolitinib|JAK1|ruxolitinib decreases JAK1 activity
    7|Ruxolitinib|STAT1|ruxolitinib decreases STAT1 phosphorylation at Tyr701""",
    """1|Metformin|autophagy|metformin increases autophagy activity
    1|AMPK|autophagy|AMPK increases autophagy activity
    3|metformin|AMPK|metformin increases AMPK activity
    3|AMPK|ULK1|AMPK increases ULK1 phosphorylation at Ser555
    3|AMPK|TSC2|AMPK increases TSC2 phosphorylation at Ser1387
    4|ULK1|autophagy|ULK1 increases autophagy activity
    5|Insulin|AKT1|INS increases AKT1 phosphorylation at Thr308
    5|PHLPP1|AKT1|PHLPP1 decreases AKT1 phosphorylation at Ser473
    6|Rapamycin|mTOR|sirolimus decreases MTOR activity
    6|Rapamycin|S6K1|sirolimus decreases RPS6KB1 phosphorylation
    7|SREBP1|FASN|SREBF1 increases FASN amount
    7|SREBP1|fatty liver|SREBF1 increases Fatty Liver activity""",
    """2|TGF-β1|Smad2/3|TGFB1 increases SMAD2 phosphorylation
    2|TGF-β1|Smad2/3|TGFB1 increases SMAD3 phosphorylation
    3|SMAD3|miR-21|SMAD3 increases MIR21 amount
    3|miR-21|PDCD4|MIR21 decreases PDCD4 amount
    3|miR-21|PTEN|MIR21 decreases PTEN amount
    4|PDCD4|cell migration|PDCD4 decreases cell migration activity
    5|GSK3β|Snail|GSK3B increases SNAI1 phosphorylation
    5|β-TrCP|Snail|BTRC increases SNAI1 ubiquitination
    5|β-TrCP|Snail|BTRC decreases SNAI1 amount
    6|Snail|E-cadherin|SNAI1 decreases CDH1 amount
    7|caspase-3|PARP1|CASP3 increases PARP1 cleavage at Asp214""",
]


def plain(phrase: str) -> str:
    return phrase.partition(" by ")[0].lower()


def core(phrase: str) -> str:
    return plain(phrase).partition(" at ")[0]


class Walk:
    """A menu's entry is picked by one click, and so is an entity."""

    def __init__(self, page: Page, workspace: Workspace) -> None:
        self.page, self.desk, self.workspace = page, Desk(page), workspace
        self.counts: Counter[str] = Counter()

    def press(self, step: str, key: str) -> None:
        self.counts[step] += 1
        self.desk.press(key)
        self.desk.saved()

    def click(self, step: str, target: Locator) -> None:
        self.counts[step] += 1
        target.first.click()

    def pick(self, step: str, label: str) -> None:
        self.click(step, self.page.locator(".rv-option > span").get_by_text(label, exact=True))
        self.desk.saved()

    def paste(self, paper: Path) -> None:
        """Onto the document before."""
        self.page.evaluate("(text) => navigator.clipboard.writeText(text)", paper.read_text("utf-8"))
        self.press("importing", "Control+v")
        self.press("importing", "Enter")
        self.desk.notice.get_by_text("Imported").wait_for()
        self.page.wait_for_timeout(1000)  # a curator reads the sentence first

    def import_first(self, paper: Path) -> None:
        page = self.page
        self.click("importing", page.get_by_role("link", name="Import").first)
        self.click("importing", page.get_by_role("tab", name="Paste text"))
        box = page.get_by_role("textbox", name="Text", exact=True)
        self.click("importing", box)
        self.counts["importing"] += 1  # Ctrl+V
        box.fill(paper.read_text("utf-8"))
        self.click("importing", page.get_by_role("button", name="Import text"))
        settle(page)
        page.get_by_text(re.compile("Added 1")).wait_for()
        self.click("importing", page.get_by_role("link", name="Start reviewing"))
        page.locator(".rv-statement").first.wait_for()

    def review(self, wanted: list[list[str]]) -> None:
        selected = self.page.locator(".rv-statement.rv-selected.rv-suggested")
        while selected.count():
            phrase = selected.locator("span").inner_text()
            sentence = int(self.page.locator(".rv-current").get_attribute("data-sentence") or 0) + 1
            match = next((row[3] for row in wanted if int(row[0]) == sentence and core(row[3]) == core(phrase)), None)
            shown = self.page.locator(".rv-current .rv-statement.rv-suggested > span").all_inner_texts()
            right_here = {plain(row[3]) for row in wanted if int(row[0]) == sentence}
            if len(shown) > 1 and right_here.issuperset(map(plain, shown)):
                self.press("deciding", "Shift+A")
            elif match and plain(match) != plain(phrase):
                self.press("correcting", "o")
                self.pick("correcting", match.partition(" at ")[2] or "No site")
                self.press("correcting", "j")
            else:
                self.press("deciding", "a" if match else "x")

        # One that shares its events with a right one is accepted with it, and the page says so.
        expected = {(int(row[0]), plain(row[3])) for row in wanted}
        for place, wrong in sorted(self.said() - expected):
            rows = self.page.locator(f'[data-sentence="{place - 1}"] .rv-statement')
            self.click("correcting", rows.filter(has_text=wrong))
            self.press("correcting", "x")

        for number, subject, object, phrase in wanted:
            if (int(number), plain(phrase)) not in self.said():
                self.add(int(number), subject, object, phrase)
        right = self.said() & expected
        self.counts.update(wanted=len(wanted), right=len(right), wrong=len(self.said() - right))

        self.counts["finishing"] += 1
        self.desk.press("Shift+F")
        self.desk.notice.get_by_text("Finished").wait_for()

    def view(self) -> View:
        return reviews.view(self.workspace, self.page.locator(".rv-about h1").inner_text(), system_user())

    def said(self) -> set[tuple[int, str]]:
        view = self.view()
        return {(view.paper.sentences.index(found.sentence) + 1, plain(str(found))) for found in view.statements}

    def add(self, number: int, subject: str, object: str, phrase: str) -> None:
        view = self.view()
        here = {span.text: span.id for span in view.document.entities if view.sentence_of(span.id) == number - 1}
        effect = next(word for word in phrase.split() if word in ("increases", "decreases", "binds"))
        self.click("adding", self.desk.label(here[subject]))
        self.press("adding", "l")
        self.pick("adding", object)
        self.pick("adding", effect if effect == "binds" else f"{effect} {core(phrase).split()[-1]}")

    def export(self) -> int:
        """The number of the table's rows."""
        self.click("exporting", self.page.get_by_role("link", name="Export").first)
        self.click("exporting", self.page.get_by_text("signor", exact=True))
        settle(self.page)
        self.counts["exporting"] += 2  # Export, and the download
        return len(download_export(self.page)["signor.tsv"].splitlines()) - 1


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, App(folder) as app, chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768}, permissions=["clipboard-write"])
        page.set_default_timeout(60_000)
        page.goto(app.url)
        walk = Walk(page, Workspace(Path(folder)))
        for paper, wanted in zip(PAPERS, WANTED, strict=True):
            (walk.import_first if paper == PAPERS[0] else walk.paste)(paper)
            walk.review([line.strip().split("|") for line in wanted.splitlines()])
            print(paper.stem, dict(walk.counts), flush=True)
        print(f"{walk.export()} rows", dict(walk.counts))


if __name__ == "__main__":
    main()
