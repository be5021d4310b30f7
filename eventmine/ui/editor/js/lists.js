// The side lists: each event and link as a phrase, and the history of edits.

import { html, setChildren } from "../../../display/js/dom.js";
import { percent } from "./inspector.js";
import { statusName } from "../../../display/js/paint.js";
import { hue } from "../../../display/js/palette.js";

const SIGNS = { suggested: "?", near: "~", accepted: "✓", added: "+", given: "·" };
const HISTORY_PAGE = 100;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export class Lists {
  constructor(editor) {
    const { review } = editor;
    Object.assign(this, { editor, review, rows: new Map() });
    this.events = html("div", { class: "rv-list rv-events", role: "listbox", "aria-label": "Events" });
    this.history = html("div", { class: "rv-list rv-history", hidden: "" });
    const tab = (label, history) =>
      html(
        "button",
        { role: "tab", "aria-selected": String(!history), onclick: () => this.showHistory(history ? HISTORY_PAGE : 0) },
        label,
      );
    this.tabs = [tab("Events", false), tab("History", true)];
    this.element = html(
      "section",
      { class: "rv-lists" },
      html("div", { class: "rv-tabs", role: "tablist" }, this.tabs),
      this.events,
      this.history,
    );
    review.listen((what) => {
      if (what === "document") this.fill();
      if (what === "document" || what === "selection") this.mark(what === "selection");
    });
  }

  toggleHistory() {
    this.showHistory(this.history.hidden ? HISTORY_PAGE : 0);
  }

  showHistory(limit) {
    [this.events.hidden, this.history.hidden] = [limit > 0, !limit];
    this.tabs.forEach((tab, index) => tab.setAttribute("aria-selected", Boolean(index) === limit > 0));
    this.review.outbox.historyLimit = limit;
    if (limit) this.review.outbox.send();
  }

  row({ key, type, status, phrase, confidence }) {
    const onclick = () => this.editor.turns.take(() => this.review.select(key, { reveal: true }));
    return html(
      "div",
      {
        class: `rv-row rv-${status}`,
        role: "option",
        style: `--hue:${hue(type)}`,
        title: `${type} ${key}, ${statusName(status)}`,
        onclick,
      },
      html("i", {}, SIGNS[status]),
      html("span", {}, phrase),
      confidence !== undefined && html("small", {}, percent(confidence)),
    );
  }

  fill() {
    const { model, snapshot, outbox } = this.review;
    const listed = model.order.filter((each) => each.kind === "event" || each.kind === "link");
    this.rows = new Map(
      listed.map((each) => {
        const signature = [each.type, each.status, each.confidence, each.phrase].join();
        const old = this.rows.get(each.key);
        return [each.key, old?.signature === signature ? old : { signature, element: this.row(each) }];
      }),
    );
    const empty = html("p", {}, "No events yet. Drag over a word such as “binds” to add one, or press R to extract.");
    setChildren(this.events, listed.length ? [...this.rows.values()].map((row) => row.element) : [empty]);
    this.tabs[0].textContent = `Events (${listed.filter((each) => each.kind === "event" && each.status !== "near").length})`;

    if (!snapshot.history) return;
    const steps = snapshot.history.map(({ curator, time, summary }) =>
      html(
        "div",
        { class: "rv-step" },
        html("span", {}, summary),
        html("small", {}, `${curator} · ${WHEN.format(new Date(time))}`),
      ),
    );
    const limit = outbox.historyLimit;
    if (steps.length >= limit)
      steps.push(html("button", { onclick: () => this.showHistory(limit * 2) }, "Show older edits"));
    setChildren(this.history, steps.length ? steps : [html("p", {}, "Nobody has edited this document yet.")]);
  }

  mark(scroll) {
    this.marked?.removeAttribute("aria-selected");
    this.marked = this.rows.get(this.review.key)?.element;
    this.marked?.setAttribute("aria-selected", true);
    // Scrolling a long list is slow, so the text's selection is shown first.
    if (scroll) requestAnimationFrame(() => setTimeout(() => this.marked?.scrollIntoView({ block: "nearest" })));
  }
}
