// The card that describes the selection, with what can be done to it.

import { count, html, update } from "../../../display/js/dom.js";
import { hasEnds, isOpen, readable } from "../../../display/js/model.js";
import { statusName } from "../../../display/js/paint.js";
import { tint } from "../../../display/js/palette.js";
import { identifierFacts } from "./identifiers.js";

/** @import { Annotation } from "../../../display/js/model.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Snapshot, Words } from "./review.js" */

/** @param {number} confidence */
export const percent = (confidence) => `${Math.round(confidence * 100)}%`;

const KIND_NAMES = { statement: "Statement", normalization: "Identifier" };

const fact = (name, ...value) => html("div", { class: "rv-fact" }, html("span", {}, name), html("div", {}, ...value));
const key = (text) => html("kbd", {}, text);

export class Inspector {
  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.review = editor.review;
    this.why = false;
    this.element = html("section", { class: "rv-inspector", "aria-label": "The selection" });
    editor.review.listen((news) => (news === "document" || news === "selection") && this.show());
  }

  toggleWhy() {
    this.why = !this.why;
    this.show();
    this.element.querySelector(".rv-why")?.scrollIntoView({ block: "nearest" });
  }

  show() {
    const { selected, words, snapshot } = this.review;
    const body = words ? this.choosing(words) : selected ? this.describe(selected) : this.welcome(snapshot);
    // The decisions keep their place, so that the mouse can rest on Accept.
    const footer = selected && !words && html("footer", { class: "rv-actions" }, this.decisions(selected));
    const card = html("div", {}, html("div", { class: "rv-card" }, body), footer);
    update(this.element, [card]);
  }

  /** @param {Snapshot} snapshot */
  welcome({ settling, finished }) {
    const { paper, showsStatements, noun } = this.review;
    const joinsEntities = showsStatements || paper.hasRelations;
    const joining = joinsEntities
      ? `Drag from one entity's label to another's to add a ${showsStatements ? "statement" : "relation"}.`
      : "Drag from an event's label to another label to add an argument.";
    const marking = html("p", {}, `Drag over words to mark them. ${joining}`);
    if (paper.blind && !settling) {
      const keys = [
        key("W"),
        " chooses words, ",
        key("L"),
        " links the selection and ",
        key("B"),
        " sets an attribute.",
      ];
      return [marking, html("p", {}, keys)];
    }

    const differences = "The curators differ on the suggestions here. Select one to see who kept it.";
    const legend = ["suggested", "accepted", "added", "near", "given"].map((status) =>
      html(
        "span",
        { class: `rv-label rv-chip rv-${status}`, style: "--hue:200" },
        status === "near" ? "near miss" : status,
      ),
    );
    return [
      settling && html("p", {}, finished ? "This is the settled version." : differences),
      !finished &&
        html("p", {}, key("J"), ` goes to the next ${noun}. `, key("A"), " accepts it and ", key("X"), " rejects it."),
      marking,
      html("div", { class: "rv-legend" }, legend),
    ];
  }

  /** @param {Words} words */
  choosing({ start, end, moving }) {
    return [
      html("h2", {}, `“${this.review.model.slice(start, end)}”`),
      html(
        "p",
        {},
        key("←"),
        key("→"),
        moving ? " move the start" : " move along",
        ", and with ",
        key("Shift"),
        " the end.",
      ),
      html("p", {}, "Hold ", key("Alt"), " to go letter by letter, also when you drag."),
      html("p", {}, key("Enter"), moving ? " keeps these ends." : " marks the words."),
    ];
  }

  /** @param {Annotation} annotation */
  describe(annotation) {
    const { model } = this.review;
    const { id, type, status, confidence, phrase, faults = [] } = annotation;
    const name = KIND_NAMES[annotation.kind] ?? readable(type);
    const kind = model.isTrigger(annotation) ? `${name} trigger` : name;
    const about = [id, statusName(status), confidence !== undefined && percent(confidence)].filter(Boolean).join(" · ");
    const remedy =
      annotation.kind === "link" ? "Change it or remove it." : ["Drag from its label, or press ", key("L"), "."];
    return [
      html("header", { style: tint(type) }, html("b", {}, kind), html("small", {}, about)),
      html("h2", {}, phrase ?? annotation.text ?? annotation.identifier ?? model.quote(annotation)),
      faults.map((fault) => html("p", { class: "rv-fault" }, `${fault}. `, remedy)),
      this.outdated(annotation),
      this.reasons(annotation),
      html("div", { class: "rv-actions rv-minor" }, status === "near" ? [] : this.corrections(annotation)),
      this.facts(annotation),
      this.editor.guidelines.forType(type),
    ].flat();
  }

  /**
   * What an event that rests on a corrected link should take now.
   * @param {Annotation} annotation
   */
  outdated(annotation) {
    const { editor, review } = this;
    const found = annotation.outdated ? review.snapshot.outdated.filter(({ event }) => event === annotation.key) : [];
    return found.map((argument) => {
      const advice = argument.replacements.length
        ? `The link that it rests on now gives ${editor.linking.replacement(argument)}.`
        : "The link that it rests on no longer leads to one of its arguments.";
      return html("p", { class: "rv-fault" }, advice);
    });
  }

  /** @param {Annotation} annotation */
  decisions(annotation) {
    const { editor, review } = this;
    const open = isOpen(annotation) && review.arc === undefined;
    const label = review.arc === undefined ? "Remove" : "Remove arc";
    const remove = open
      ? editor.button("reject", "Reject", { showKey: true })
      : editor.button("remove", label, { showKey: true });
    const doomed = () => (review.arc === undefined ? [review.key, ...(review.selected?.removes ?? [])] : []);
    remove.addEventListener("pointerenter", () => editor.text.showSelection(doomed()));
    remove.addEventListener("pointerleave", () => editor.text.showSelection());
    const why = annotation.reasons && editor.button("why", "Why?", { showKey: true, pressed: this.why });
    if (!annotation.outdated)
      return [open && editor.button("accept", "Accept", { showKey: true, primary: true }), remove, why];

    const canFollow = review.snapshot.outdated.some(
      ({ event, replacements }) => event === annotation.key && replacements.length,
    );
    const follow = canFollow && editor.button("followLink", "Update", { showKey: true, primary: true });
    return [follow, editor.button("accept", "Keep", { showKey: true }), remove];
  }

  /** @param {Annotation} annotation */
  reasons({ reasons }) {
    const shown = reasons && (this.why || this.review.snapshot.settling);
    return (
      shown &&
      html(
        "ul",
        { class: "rv-why" },
        reasons.map((reason) => html("li", {}, reason)),
      )
    );
  }

  /** @param {Annotation} annotation */
  link(annotation) {
    const { editor, review } = this;
    const onclick = () => editor.turns.take(() => review.select(annotation.key, { reveal: true }));
    return html(
      "button",
      { class: "rv-link", "data-for": annotation.key, onclick },
      annotation.phrase ?? review.model.quote(annotation),
    );
  }

  /** @param {Annotation} annotation */
  facts(annotation) {
    const { review } = this;
    const { model } = review;
    const ends = annotation.kind === "equivalence" ? [] : (annotation.arguments ?? []);
    const groups =
      annotation.kind === "equivalence"
        ? [annotation]
        : model.users.get(annotation.key).filter((user) => user.kind === "equivalence");
    const names = groups.flatMap((group) => group.references).filter((member) => member !== annotation.key);
    const badges = (kind) => model.badges(annotation).filter((badge) => badge.kind === kind);
    const others = review.removedWith(annotation);
    return [
      annotation.kind === "normalization" &&
        fact(annotation.name || model.quote(annotation), identifierFacts(annotation)),
      ...badges("attribute")
        .filter(({ value }) => value)
        .map(({ type, value }) => fact(readable(type), value)),
      ...(annotation.ends ?? []).map((end) => fact(end.name, identifierFacts(end))),
      names.length &&
        fact(
          "Same as",
          names.map((member) => this.link(model.get(member))),
        ),
      ...badges("normalization").map((found) => fact(found.name || "Identifier", identifierFacts(found))),
      ...badges("note").map(({ text }) => fact("Note", text)),
      others.length &&
        fact(
          "Removing it removes",
          others.slice(0, 6).map((other) => this.link(other)),
          others.length > 6 && `and ${count(others.length - 6, "other")}`,
        ),
      ...ends.map(([role, target]) => fact(model.roleName(annotation, role), this.link(model.get(target)))),
    ];
  }

  /** @param {Annotation} annotation */
  corrections(annotation) {
    const { editor, review } = this;
    const { kind, coreference } = annotation;
    const button = (name, label, pressed) => editor.button(name, label, { showKey: true, pressed });
    if (kind === "statement") {
      return [
        button("flip", "Flip"),
        button("swap", "Swap"),
        button("type", "Effect"),
        button("arc", "Site"),
        button("negation", "Not", annotation.negated),
        button("speculation", "Maybe", annotation.speculated),
        button("identifier", "Names"),
        button("note", "Note"),
      ];
    }
    const allowed = new Set(review.attributesFor(annotation).map(({ type }) => type));
    const marked = (type) => review.model.badges(annotation).some((badge) => badge.type === type);
    const stands = hasEnds(annotation);
    const toggles = ["Negation", "Speculation"].filter((type) => allowed.delete(type));
    return [
      stands && !coreference && button("type", review.arc === undefined ? "Type" : "Role"),
      kind === "link" && button("type", "Change"),
      kind === "link" && !coreference && !annotation.symmetric && button("swap", "Reverse"),
      stands &&
        button("link", review.showsStatements && !coreference ? "Statement" : kind === "event" ? "Argument" : "Link"),
      stands && button("ends", "Ends"),
      ...toggles.map((type) => button(type.toLowerCase(), type, marked(type))),
      allowed.size && button("attribute", "Attributes"),
      kind === "span" && !coreference && !review.model.isTrigger(annotation) && button("identifier", "Identifier"),
      kind !== "equivalence" && button("note", "Note"),
    ];
  }
}
