// Turns a sentence's layout into elements. Each carries `data-key`, the annotation that it belongs to, and
// exactly one for each annotation carries `data-id`, its standoff id.

import { classes, html, place, svg } from "./dom.js";
import { BRACKET, LABEL, TEXT } from "./layout.js";
import { readable } from "./model.js";
import { tint } from "./palette.js";

/** @import { Box, Bracket, Mark, Row, Wire } from "./layout.js" */

const STATUS_NAMES = {
  suggested: "suggested",
  accepted: "accepted",
  added: "added by a curator",
  near: "near miss",
  given: "given",
};

/** @param {string} status */
export const statusName = (status) => STATUS_NAMES[status];

/**
 * @param {Row} row
 * @param {Mark} mark
 */
function paintMark(row, { span, left, right }) {
  const style = place(left - 1, row.top + 1, right - left + 2, TEXT - 2) + tint(span.type);
  return html("div", { class: `rv-mark rv-${span.status}`, "data-key": span.key, style });
}

/**
 * @param {Row} row
 * @param {Bracket} bracket
 */
function paintBracket(row, { span, left, right, parts, bottom, named }) {
  const attributes = {
    class: classes("rv-bracket", parts.length > 1 && "rv-broken"),
    "data-key": span.key,
    "data-id": named && span.id,
    title: named && `Trigger ${span.id}`,
    style: place(left, row.top - bottom - BRACKET, Math.max(4, right - left), BRACKET) + tint(span.type),
  };
  return html(
    "div",
    attributes,
    parts.map(([from, to]) => html("i", { style: place(from - left, 3, to - from, 4) })),
  );
}

/**
 * @param {Row} row
 * @param {Box} box
 */
function paintBox(row, { kind, owner, label, left, own, bottom, badges, arc, named }) {
  if (kind === "corner") return [];
  const top = row.top - bottom - LABEL;
  const negated = kind === "chip" && badges.some((badge) => badge.type === "Negation");
  const attributes = {
    class: classes(
      `rv-label rv-${kind} rv-${owner.status}`,
      owner.style && `rv-${owner.style}`,
      owner.faulty && "rv-faulty",
      owner.waiting && "rv-waiting",
      negated && "rv-negated",
    ),
    "data-key": owner.key,
    "data-id": (kind === "chip" || named) && owner.id,
    "data-arc": owner.isEvent && arc?.index,
    title: kind !== "edge" && `${readable(owner.type)} ${owner.id}, ${statusName(owner.status)}`,
    style: place(left, top, own, LABEL) + tint(owner.type),
  };
  let x = left + own + 2;
  const marks = badges.map(({ key, id, kind, status, label, title, width }) => {
    const style = place(x, top, width, LABEL);
    x += width + 2;
    const names = `rv-label rv-badge rv-${kind} rv-${status}`;
    return html("div", { class: names, "data-key": key, "data-id": id, title, style }, label);
  });
  return [html("div", attributes, label), ...marks];
}

/**
 * @param {Row} row
 * @param {Wire} wire
 */
function paintWire(row, { structure, hub, boxes }) {
  const centre = (box) => box.left + box.own / 2;
  const level = (box) => row.top - box.bottom - LABEL / 2;
  const y = level(boxes[0]);
  const drop = (box) => {
    const straight = box.kind !== "corner" && Math.abs(box.foot.x - centre(box)) < box.own / 2 - 3;
    const [x, end] = [straight ? box.foot.x : centre(box), row.top - box.foot.y];
    const bend = Math.min(end, y + LABEL);
    return `M${x} ${y}C${x} ${bend} ${box.foot.x} ${y + 6} ${box.foot.x} ${bend}V${end}`;
  };
  const xs = [hub, ...boxes].map(centre);
  const riser = boxes.includes(hub) ? "" : `M${centre(hub)} ${y}V${level(hub)}`;
  const track = `M${Math.min(...xs)} ${y}H${Math.max(...xs)}${riser}`;
  const stem = boxes.includes(hub) && hub.foot ? drop(hub) : "";
  const arrows = boxes
    .filter((box) => box.arc)
    .map((box) => {
      const head = `M${box.foot.x} ${row.top - box.foot.y}l-3.2 -5.5h6.4z`;
      return svg(
        "g",
        { "data-arc": structure.isEvent && box.arc.index },
        stroke(drop(box)),
        structure.directed && svg("path", { class: "rv-head", d: head }),
      );
    });
  const attributes = {
    class: `rv-wire rv-${structure.status} rv-${structure.style}`,
    "data-key": structure.key,
    style: tint(structure.type),
  };
  // With one argument, the whole track is that argument's arc.
  const only = structure.isEvent && structure.arcs.length === 1 ? 0 : null;
  return svg(
    "g",
    attributes,
    svg("g", { "data-arc": only }, stroke(track)),
    stem && svg("path", { class: "rv-line", d: stem }),
    arrows,
  );
}

/**
 * A line, over a wider invisible one that is easy to click.
 * @param {string} d
 */
function stroke(d) {
  return [svg("path", { class: "rv-reach", d }), svg("path", { class: "rv-line", d })];
}

/** @param {{statement: import("./scene.js").StatementRow, top: number}} placed */
function paintStatement({ statement, top }) {
  const { key, status, phrase, confidence, waiting } = statement;
  const attributes = {
    class: classes(`rv-label rv-chip rv-statement rv-${status}`, waiting && "rv-waiting"),
    "data-key": key,
    title: `${phrase}, ${statusName(status)}`,
    style: `top:${top}px;${tint(statement.type)}`,
  };
  const sure = status === "suggested" && confidence !== undefined && `${Math.round(confidence * 100)}%`;
  return html("div", attributes, html("span", {}, phrase), sure && html("small", {}, sure));
}

/** @param {Row} row */
function paintText(row) {
  const runs = row.line.runs.map(({ x, text }) => html("span", { style: `left:${x.toFixed(1)}px` }, text));
  return html("div", { class: "rv-words", style: `top:${row.top}px` }, runs);
}

/** @param {ReturnType<typeof import("./layout.js").layOut>} layout */
export function paint({ rows, statements, height }) {
  const wires = rows.flatMap((row) => row.wires.map((wire) => paintWire(row, wire)));
  return html(
    "div",
    { class: "rv-canvas", style: `height:${height}px` },
    rows.flatMap((row) => row.marks.toReversed().map((mark) => paintMark(row, mark))),
    wires.length && svg("svg", { class: "rv-wires", height }, wires),
    rows.map(paintText),
    statements.map(paintStatement),
    rows.flatMap((row) => row.brackets.map((bracket) => paintBracket(row, bracket))),
    rows.flatMap((row) => row.boxes.flatMap((box) => paintBox(row, box))),
  );
}
