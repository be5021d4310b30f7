// Stacks labels and arcs above a sentence's lines. Every label claims its own room, so none covers another.
//
// An event's label sits on a track of its own, above everything that it refers to. The track runs sideways to a
// role label over each argument, where an arrow drops. Heights count upward from the top of a line's text.

import { breakLines } from "./lines.js";

/** @import { Rulers } from "./fonts.js" */
/** @import { Line } from "./lines.js" */
/** @import { Arc, Chip, Scene, SceneSpan, Structure } from "./scene.js" */

/**
 * @typedef {object} Box
 * @property {"chip" | "role" | "edge" | "corner"} kind
 * @property {Chip & Partial<Structure>} owner
 * @property {number} own its width without its badges
 * @property {number} width
 * @property {string} [label]
 * @property {(Chip["badges"][0] & {width: number})[]} [badges]
 * @property {number} [centre] where it would like to be
 * @property {number} [floor] the lowest that it may be
 * @property {number} [left]
 * @property {number} [bottom]
 * @property {{x: number, y: number}} [foot] where its arrow lands
 * @property {Arc} [arc]
 * @property {boolean} [named] whether it carries its owner's id
 *
 * @typedef {{span: SceneSpan, left: number, right: number}} Mark
 * @typedef {Mark & {parts: number[][], bottom: number, named: boolean}} Bracket
 * @typedef {{structure: Structure, hub: Box, boxes: Box[]}} Wire
 * @typedef {{line: Line, sky: Sky, marks: Mark[], brackets: Bracket[], boxes: Box[], wires: Wire[], top?: number}} Row
 */

export const TEXT = 24;
export const LABEL = 17;
export const BRACKET = 8;
export const STATEMENT = 28;
const SIGN = 11;
const DROP = 8;
const GAP = 5;
const STAGGER = 12;
const TRIGGER_ROOM = 72;
const MARGIN = 12; // where the bare sign that an arc goes on to another line may stand

/** The room above one line. */
class Sky {
  constructor() {
    this.claimed = [];
  }

  /**
   * Claims the lowest free box at or above `floor`, and returns its bottom.
   * @param {number} left
   * @param {number} right
   * @param {number} height
   * @param {number} floor
   */
  claim(left, right, height, floor) {
    const inTheWay = this.claimed.filter((box) => box.left < right + 2 && left < box.right + 2);
    let bottom = floor;
    for (const box of inTheWay.sort((a, b) => a.bottom - b.bottom)) {
      if (box.bottom < bottom + height) bottom = Math.max(bottom, box.top);
    }
    this.claimed.push({ left, right, bottom, top: bottom + height });
    return bottom;
  }

  get height() {
    return this.claimed.reduce((highest, box) => Math.max(highest, box.top), 0);
  }
}

/**
 * Moves boxes on one track apart, keeping their order and staying within the width.
 * @param {Box[]} boxes
 * @param {number} width
 */
function spread(boxes, width) {
  boxes.sort((a, b) => a.centre - b.centre);
  const margin = (box) => (box.kind === "edge" ? MARGIN : 0);
  let edge = -margin(boxes[0]);
  for (const box of boxes) {
    box.left = Math.max(edge, box.centre - box.width / 2);
    edge = box.left + box.width + GAP;
  }
  edge = width + margin(boxes.at(-1));
  for (const box of boxes.toReversed()) {
    box.left = Math.min(box.left, edge - box.width);
    edge = box.left - GAP;
  }
}

/**
 * Slides an event's label off its neighbours, as far as it stays over its trigger. Arrows then drop straight.
 * @param {Box} chip
 * @param {Box[]} roles
 */
function slide(chip, roles) {
  const { x } = chip.foot;
  const before = Math.max(...roles.filter((box) => box.centre < x).map((box) => box.centre + box.width / 2 + GAP));
  const after = Math.min(...roles.filter((box) => box.centre >= x).map((box) => box.centre - box.width / 2 - GAP));
  const left = Math.max(before, Math.min(chip.centre - chip.own / 2, after - chip.width));
  chip.centre = Math.min(x - 8, Math.max(left, x + 8 - chip.own)) + chip.width / 2;
}

/**
 * Shares boxes among as many tracks as they need.
 * @param {Box[]} boxes
 * @param {number} width
 * @returns {Box[][]}
 */
function tracks(boxes, width) {
  const all = [[]];
  let used = 0;
  for (const box of boxes) {
    if (used && used + box.width > width) {
      all.push([]);
      used = 0;
    }
    all.at(-1).push(box);
    used += box.width + GAP;
  }
  return all;
}

class SentenceLayout {
  /**
   * @param {string[]} letters
   * @param {Scene} scene
   * @param {number} width
   * @param {Rulers} rulers
   */
  constructor(letters, scene, width, rulers) {
    this.scene = scene;
    this.width = width;
    this.rulers = rulers;
    // The box on which arrows to each span or event land.
    this.ports = new Map();
    this.eventsOn = Map.groupBy(
      scene.structures.filter((structure) => structure.isEvent),
      (structure) => structure.origin.span,
    );
    /** @type {Row[]} */
    this.rows = breakLines(letters, scene, width, rulers.text, (span) => this.labelWidth(span)).map((line) => ({
      line,
      sky: new Sky(),
      marks: [],
      brackets: [],
      boxes: [],
      wires: [],
    }));
    const length = ({ fragments }) => fragments.at(-1)[1] - fragments[0][0];
    for (const span of scene.spans.toSorted((a, b) => length(a) - length(b))) this.addSpan(span);
    const reach = ({ origin, arcs }) =>
      Math.max(0, ...arcs.map(({ target }) => Math.abs(target.offset - origin.offset)));
    const lowestFirst = (a, b) => a.depth - b.depth || reach(a) - reach(b);
    for (const structure of scene.structures.toSorted(lowestFirst)) this.addStructure(structure);
  }

  /**
   * A label's box, with its badges to the right.
   * @param {Box["kind"]} kind
   * @param {Chip} owner
   * @param {string} label
   * @param {Chip["badges"]} badges
   * @returns {Box}
   */
  box(kind, owner, label, badges = []) {
    const signed = kind === "chip" && owner.status !== "given";
    const own = Math.ceil(this.rulers.label(label)) + (kind === "chip" ? 12 : 8) + (signed ? SIGN : 0);
    const sized = badges.map((badge) => ({ ...badge, width: Math.ceil(this.rulers.label(badge.label)) + 9 }));
    const width = sized.reduce((sum, badge) => sum + badge.width + 2, own);
    return { kind, owner, label, own, badges: sized, width };
  }

  /** @param {Chip} owner */
  chip(owner) {
    return this.box("chip", owner, owner.label, owner.badges);
  }

  /** @param {SceneSpan} span */
  labelWidth(span) {
    // An event's label is on a track of its own, where it can slide aside.
    return span.trigger ? TRIGGER_ROOM : this.chip(span).width;
  }

  /** @param {number} offset */
  rowAt(offset) {
    if (offset < this.scene.start) return -1;
    if (offset >= this.scene.end) return this.rows.length;
    return this.rows.findIndex(({ line }) => offset < line.end);
  }

  /** @param {SceneSpan} span */
  addSpan(span) {
    const home = span.home ? (this.rows[this.rowAt(span.fragments[0][0])] ?? this.rows.at(-1)) : null;
    for (const row of this.rows) {
      const parts = span.fragments.map(([start, end]) => row.line.extent(start, end)).filter(Boolean);
      if (row === home && !parts.length) parts.push(Array(2).fill(row.line.x(span.fragments[0][0])));
      if (!parts.length) continue;
      const [left, right] = [parts[0][0], Math.max(...parts.map(([, end]) => end))];
      const centre = (parts[0][0] + parts[0][1]) / 2;
      row.marks.push(...parts.map(([left, right]) => ({ span, left, right })));
      const chip = row === home && !span.trigger ? Object.assign(this.chip(span), { centre }) : null;
      if (chip) spread([chip], this.width);
      const bottom = row.sky.claim(left + 1, right - 1, BRACKET, 0);
      row.brackets.push({ span, left, right, parts, bottom, named: row === home && span.trigger });
      if (chip) {
        chip.bottom = row.sky.claim(chip.left, chip.left + chip.width, LABEL + 1, bottom + BRACKET);
        row.boxes.push(chip);
      }
      if (row === home) this.ports.set(span.key, chip ? this.port(row, chip) : { row, centre, top: bottom + BRACKET });
    }
  }

  /**
   * @param {Row} row
   * @param {Box} box
   */
  port(row, box) {
    return { row, centre: box.left + box.own / 2, left: box.left, right: box.left + box.own, top: box.bottom + LABEL };
  }

  /** Where an arrow can reach a box without passing behind another's label. */
  landing({ row, centre, left, right, top }) {
    const clear = (x) =>
      !row.boxes.some(
        (box) => box.kind === "chip" && box.bottom >= top && box.left - 3 < x && x < box.left + box.width + 3,
      );
    return [centre, left + 6, right - 6].find((x) => !Number.isNaN(x) && clear(x)) ?? centre;
  }

  /** @param {Structure} structure */
  addStructure(structure) {
    const home = this.rowAt(structure.origin.offset);
    const byRow = Map.groupBy(structure.arcs, ({ target }) => this.rowAt(target.offset));
    const leaving = (side) =>
      structure.arcs.filter(({ target }) => Math.sign(this.rowAt(target.offset) - home) === side);
    for (const index of new Set([home, ...byRow.keys()])) {
      if (!this.rows[index]) continue;
      const boxes = (byRow.get(index) ?? []).map((arc) => this.roleBox(structure, arc));
      if (index === home) {
        const origin = this.originBox(structure);
        if (structure.isEvent) slide(origin, boxes);
        boxes.unshift(origin);
        for (const side of [-1, 1].filter((side) => leaving(side).length)) {
          const [{ target }, ...others] = leaving(side);
          boxes.push(
            this.edgeBox(structure, side, others.length ? `${target.words} +${others.length}` : target.words, boxes),
          );
        }
      } else {
        boxes.unshift(this.edgeBox(structure, Math.sign(home - index), structure.origin.words, boxes));
      }
      this.addTracks(this.rows[index], structure, boxes);
    }
  }

  /**
   * Where a track leaves the line. It names the other end, if that would push no label aside.
   * @param {Structure} structure
   * @param {number} side
   * @param {string} words
   * @param {Box[]} others
   * @returns {Box}
   */
  edgeBox(structure, side, words, others) {
    const room = Math.min(...others.map(({ centre, width }) => (side < 0 ? centre : this.width - centre) - width / 2));
    const named = this.box("edge", structure, side < 0 ? `‹ ${words}` : `${words} ›`);
    const box = named.width < room ? named : { ...this.box("edge", structure, side < 0 ? "‹" : "›"), own: 7, width: 7 };
    return { ...box, centre: side * Infinity };
  }

  /**
   * @param {Structure} structure
   * @param {Arc} arc
   * @returns {Box}
   */
  roleBox(structure, arc) {
    const named = !structure.isEvent && arc === structure.arcs[0];
    const box = this.box("role", structure, arc.label, named ? structure.badges : []);
    const port = this.ports.get(arc.target.key);
    const foot = { x: this.landing(port), y: port.top };
    return Object.assign(box, { arc, named, foot, centre: foot.x + (box.width - box.own) / 2, floor: port.top + DROP });
  }

  /**
   * @param {Structure} structure
   * @returns {Box}
   */
  originBox(structure) {
    const port = this.ports.get(structure.isEvent ? structure.origin.span : structure.origin.key);
    if (!structure.isEvent) {
      const foot = { x: this.landing(port) + 4, y: port.top };
      return { kind: "corner", owner: structure, own: 8, width: 8, foot, centre: foot.x, floor: port.top + DROP };
    }
    // The events of one trigger form a staircase, so that an arrow can reach each of them.
    const steps = this.eventsOn.get(structure.origin.span).length;
    port.taken = (port.taken ?? -1) + 1;
    const centre = port.centre + (port.taken - (steps - 1) / 2) * STAGGER;
    return Object.assign(this.chip(structure), { centre, foot: { x: port.centre, y: port.top - 3 }, floor: port.top });
  }

  /**
   * @param {Row} row
   * @param {Structure} structure
   * @param {Box[]} boxes
   */
  addTracks(row, structure, boxes) {
    const hub = boxes[0];
    let floor = Math.max(...boxes.map((box) => box.floor ?? 0));
    for (const track of tracks(boxes, this.width)) {
      spread(track, this.width);
      const xs = [hub, ...track].map((box) => box.left + box.own / 2);
      const [left, right] = [Math.min(track[0].left, ...xs), Math.max(track.at(-1).left + track.at(-1).width, ...xs)];
      const bottom = row.sky.claim(left, right, LABEL + 4, floor);
      for (const box of track) box.bottom = bottom;
      row.boxes.push(...track);
      row.wires.push({ structure, hub, boxes: track });
      floor = bottom;
    }
    if (hub.kind === "chip") this.ports.set(structure.key, this.port(row, hub));
  }
}

/**
 * A sentence's rows, each with the `top` of its text, then its statements, and the height of it all.
 * @param {string[]} letters
 * @param {Scene} scene
 * @param {number} width
 * @param {Rulers} rulers
 */
export function layOut(letters, scene, width, rulers) {
  const { rows } = new SentenceLayout(letters, scene, width, rulers);
  let height = 6;
  for (const row of rows) {
    row.top = height + row.sky.height + (row.sky.height ? 6 : 0);
    height = row.top + TEXT + 2;
  }
  const statements = scene.statements.map((statement, index) => ({ statement, top: height + 3 + index * STATEMENT }));
  return { rows, statements, height: height + statements.length * STATEMENT + (statements.length ? 9 : 6) };
}
