"""Drives the review page as a curator does. The benchmark uses it too."""

from http.client import HTTPConnection

# Asks the browser, not the editor's own layout, where some words are.
_FIND = """([words, occurrence]) => {
    for (const run of document.querySelectorAll(".rv-words > span")) {
        const node = run.firstChild;
        for (let at = node.data.indexOf(words); at >= 0; at = node.data.indexOf(words, at + 1)) {
            if (occurrence-- > 0) continue;
            run.scrollIntoView({ block: "nearest" });
            const range = new Range();
            range.setStart(node, at);
            range.setEnd(node, at + words.length);
            const { left, right, top, bottom } = range.getBoundingClientRect();
            return [left + 2, right - 2, (top + bottom) / 2];
        }
    }
}"""

_COLLISIONS = """() => [...document.querySelectorAll(".rv-sentence")].flatMap((sentence) => {
    const frame = sentence.getBoundingClientRect();
    const nodes = [...sentence.querySelectorAll(".rv-label, .rv-bracket, .rv-words > span")];
    const boxes = nodes.map((node) => node.getBoundingClientRect());
    const name = (node) => `${node.dataset.key ?? "text"} ${node.textContent}`;
    const overlap = (a, b, from, to) => Math.min(a[to], b[to]) - Math.max(a[from], b[from]) > 1;
    const meet = (a, b) => overlap(a, b, "left", "right") && overlap(a, b, "top", "bottom");
    return nodes.flatMap((node, index) => {
        const box = boxes[index];
        const covered = nodes.filter((_, other) => other < index && meet(box, boxes[other]));
        const found = covered.map((other) => `${name(node)} covers ${name(other)}`);
        const outside = box.left < frame.left || box.right > frame.right + 1 || box.top < frame.top;
        const narrow = node.matches(".rv-label") && node.scrollWidth > node.clientWidth + 1;
        if (outside || narrow) found.push(`${name(node)} is cut off`);
        return found;
    });
})"""

_DOUBLE_CLICK = """([clientX, clientY]) => {
    const event = new MouseEvent("dblclick", { clientX, clientY, bubbles: true });
    document.elementFromPoint(clientX, clientY).dispatchEvent(event);
}"""


def collisions(page):
    """Labels that cover one another or the text, or that are cut off, by the browser's own bounding boxes."""
    return page.evaluate(_COLLISIONS)


class Desk:
    def __init__(self, page):
        self.page = page
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("dialog", lambda dialog: dialog.accept())  # the question before leaving with unsaved edits

    def open(self, address):
        self.page.goto(address)
        self.page.locator(".rv-sentence").first.wait_for()

    def label(self, id):
        return self.page.locator(f'[data-id="{id}"]')

    def arc(self, event, index):
        return self.page.locator(f'.rv-role[data-key="{event}"][data-arc="{index}"]')

    @property
    def selected(self):
        return self.page.locator("[data-id].rv-selected")

    @property
    def notice(self):
        return self.page.locator(".rv-notice")

    @property
    def status(self):
        return self.page.locator(".rv-saved")

    @property
    def options(self):
        self.page.locator(".rv-menu").wait_for()
        return self.page.locator(".rv-option > span").all_text_contents()

    def press(self, *keys):
        """Each is a key such as `Control+z`, or else text to type. Nothing waits between them."""
        for key in keys:
            named = "+" in key or key in ("Enter", "Delete", "Escape") or key.startswith("Arrow")
            (self.page.keyboard.press if named else self.page.keyboard.type)(key)

    def saved(self):
        self.page.locator('.rv-saved[data-state="saved"]').wait_for()

    def find(self, words, occurrence=0):
        """The x just inside the first and the last letter, and their y."""
        return self.page.evaluate(_FIND, [words, occurrence])

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=3)
        self.page.mouse.up()

    def double_click(self, x, y):
        self.page.mouse.dblclick(x, y)
        # Driven through BiDi, Firefox takes the two clicks for single ones, even on an empty page.
        if self.page.context.browser.browser_type.name == "firefox":
            self.page.evaluate(_DOUBLE_CLICK, [x, y])

    def choose(self, words, occurrence=0):
        left, right, y = self.find(words, occurrence)
        self.drag((left, y), (right, y))

    def join(self, source, target):
        self.drag(centre(self.label(source)), centre(self.label(target)))

    def pick(self, option):
        self.page.locator(".rv-option", has_text=option).first.click()
        self.saved()


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def post(app, path, body, headers):
    """The status of a request such as the page makes."""
    connection = HTTPConnection("127.0.0.1", app.port, timeout=120)
    try:
        connection.request("POST", path, body, headers)
        return connection.getresponse().status
    finally:
        connection.close()
