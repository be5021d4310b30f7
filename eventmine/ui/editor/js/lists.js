// The side lists: each event and link as a phrase, and the history of edits.

import { html, setChildren } from "../../../display/js/dom.js";
import { readable, STATUS_SIGNS } from "../../../display/js/model.js";
import { statusName } from "../../../display/js/paint.js";
import { tint } from "../../../display/js/palette.js";
import { percent } from "./inspector.js";
import { ask } from "./server.js";

/** @import { Annotation } from "../../../display/js/model.js" */
/** @import { Editor } from "./editor.js" */

const HISTORY_PAGE = 100;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export class Lists {
  /** @param {Editor} editor */
  constructor(editor) {
    const { review } = editor;
    this.editor = editor;
    this.review = review;
    /** @type {Map<string, {signature: string, element: HTMLElement}>} */
    this.rows = new Map();
    this.historyLimit = 0;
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
    review.listen((news) => {
      if (news === "schema") this.rows.clear();
      if (news === "document") this.fill();
      if (news === "document" || news === "selection") this.mark(news === "selection");
    });
  }

  toggleHistory() {
    this.showHistory(this.history.hidden ? HISTORY_PAGE : 0);
  }

  /** @param {number} limit */
  showHistory(limit) {
    [this.events.hidden, this.history.hidden] = [limit > 0, !limit];
    for (const [index, tab] of this.tabs.entries())
      tab.setAttribute("aria-selected", String(Boolean(index) === limit > 0));
    this.historyLimit = limit;
    this.fillHistory();
  }

  async fillHistory() {
    const { review, saving } = this.editor;
    const { name, revision } = review.snapshot;
    const { account, curator } = saving;
    const limit = this.historyLimit;
    const wanted = JSON.stringify([name, curator, revision, limit]);
    if (wanted === this.listed) return;
    this.listed = wanted;
    if (!limit) return;

    const steps = await ask(account, "history", { document: name, curator, limit }).catch(() => null);
    if (wanted !== this.listed) return;
    if (!steps) {
      this.listed = null;
      return this.history.replaceChildren(html("p", {}, "The history needs the server, which cannot be reached."));
    }
    const rows = steps.map((step) => {
      const signed = html("small", {}, `${step.curator} · ${WHEN.format(new Date(step.time))}`);
      return html("div", { class: "rv-step" }, html("span", {}, step.summary), signed);
    });
    if (rows.length >= limit)
      rows.push(html("button", { onclick: () => this.showHistory(limit * 2) }, "Show older edits"));
    setChildren(this.history, rows.length ? rows : [html("p", {}, "Nobody has edited this document yet.")]);
  }

  /** @param {Annotation} annotation */
  row({ key, id, type, status, phrase, confidence, outdated }) {
    const onclick = () => this.editor.turns.take(() => this.review.select(key, { reveal: true }));
    return html(
      "div",
      {
        class: `rv-row rv-${status}`,
        role: "option",
        style: tint(type),
        title: `${readable(type)} ${id}, ${statusName(status)}`,
        onclick,
      },
      html("i", {}, outdated ? "!" : (STATUS_SIGNS[status] ?? "·")),
      html("span", {}, phrase),
      confidence !== undefined && html("small", {}, percent(confidence)),
    );
  }

  fill() {
    const { order, showsStatements } = this.review;
    const listed = order.filter(({ kind }) =>
      showsStatements ? kind === "statement" : kind === "event" || kind === "link",
    );
    const known = this.rows;
    this.rows = new Map();
    for (const annotation of listed) {
      const { key, type, status, confidence, phrase, outdated } = annotation;
      const signature = [type, status, confidence, phrase, outdated].join();
      const old = known.get(key);
      this.rows.set(key, old?.signature === signature ? old : { signature, element: this.row(annotation) });
    }

    const rows = [...this.rows.values()].map((row) => row.element);
    setChildren(this.events, rows.length ? rows : [html("p", {}, this.advice())]);
    this.tabs[0].textContent = this.title(listed);
    this.fillHistory();
  }

  /** @param {Annotation[]} listed */
  title(listed) {
    const { showsStatements, paper } = this.review;
    if (showsStatements) return `Statements (${listed.length})`;
    const number = listed.filter(({ coreference, status }) => !coreference && status !== "near").length;
    const kinds = paper.eventTypes.length ? "Events and relations" : "Relations";
    return `${paper.hasRelations ? kinds : "Events"} (${number})`;
  }

  advice() {
    const { showsStatements, paper } = this.review;
    const joining = "Drag from one entity's label to another's to add one, or press L.";
    if (showsStatements) return `No statements yet. ${joining}`;
    if (paper.hasRelations && !paper.eventTypes.length) return `No relations yet. ${joining}`;
    return `No events yet. Drag over its trigger word to add one${paper.blind ? "" : ", or press R to extract"}.`;
  }

  /** @param {boolean} scroll */
  mark(scroll) {
    this.marked?.removeAttribute("aria-selected");
    this.marked = this.rows.get(this.review.key)?.element;
    this.marked?.setAttribute("aria-selected", "true");
    // Scrolling a long list is slow, so the text's selection is shown first.
    if (scroll) requestAnimationFrame(() => setTimeout(() => this.marked?.scrollIntoView({ block: "nearest" })));
  }
}
