import assert from "node:assert/strict";
import { test } from "node:test";
import { LABEL, layOut } from "../../eventmine/display/js/layout.js";
import { Model } from "../../eventmine/display/js/model.js";
import { scenes } from "../../eventmine/display/js/scene.js";

// Node 20 lacks it, unlike the browsers.
Map.groupBy ??= (items, keyOf) => {
  const groups = new Map();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
};

const RULERS = { text: (text) => 9 * [...text].length, label: (text) => 6 * [...text].length };

const span = (key, type, start, end) => ({
  key,
  id: key,
  kind: "span",
  type,
  status: "suggested",
  references: [],
  fragments: [[start, end]],
});

function event(key, trigger, roles, more = {}) {
  const references = [trigger.key, ...roles.map(([, target]) => target)];
  const { type, status } = trigger;
  return { key, id: key, kind: "event", type, status, references, trigger: trigger.key, arguments: roles, ...more };
}

function laidOut(text, annotations, width) {
  const letters = [...text];
  const [scene] = scenes(new Model(letters, [[0, letters.length]], annotations));
  return layOut(letters, scene, width, RULERS);
}

/** A sentence of random words, with entities and with events that nest. */
function tangle(seed) {
  let state = seed;
  const below = (limit) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
  const text = Array.from({ length: 40 }, () => ["a", "IL-2", "binds", "😀", "phosphorylation"][below(5)]).join(" ");
  const place = () => {
    const start = below([...text].length - 20);
    return [start, start + 1 + below(19)];
  };
  const annotations = Array.from({ length: 12 }, (_, number) => span(`T${number}`, "Protein", ...place()));
  const targets = [...annotations];
  for (let number = 0; number < 10; number++) {
    const trigger = span(`T${100 + number}`, "Positive_regulation", ...place());
    const roles = Array.from({ length: below(4) }, () => ["Theme", targets[below(targets.length)].key]);
    targets.push(event(`E${number}`, trigger, roles));
    annotations.push(trigger, targets.at(-1));
  }
  return { text, annotations };
}

for (const width of [300, 900]) {
  test(`at ${width} pixels, the lines hold the whole text, and each label is there once and covers no other`, () => {
    for (let seed = 1; seed <= 100; seed++) {
      const { text, annotations } = tangle(seed);
      const { rows } = laidOut(text, annotations, width);
      assert.equal(rows.flatMap(({ line }) => line.runs.map((run) => run.text)).join(""), text);

      const chips = rows.flatMap((row) => row.boxes).filter((box) => box.kind === "chip");
      const labelled = annotations.filter(({ kind, type }) => kind === "event" || type === "Protein");
      assert.deepEqual(chips.map((box) => box.owner.key).sort(), labelled.map(({ key }) => key).sort());

      for (const { boxes } of rows) {
        for (const [index, box] of boxes.entries()) {
          const meets = (other) =>
            Math.min(box.left + box.width, other.left + other.width) - Math.max(box.left, other.left) > 0.5 &&
            Math.abs(box.bottom - other.bottom) < LABEL;
          assert.ok(!boxes.slice(0, index).some(meets), `seed ${seed}: ${box.owner.key} covers another label`);
          assert.ok(box.kind === "edge" || (box.left > -0.5 && box.left + box.width < width + 0.5), `seed ${seed}`);
        }
      }
    }
  });
}

test("a point on a letter gives that letter's offset, in code points", () => {
  const text = "😀 α-Actinin binds 𝛃-catenin";
  const [{ line }] = laidOut(text, [span("T1", "Protein", 2, 11)], 900).rows;
  for (const offset of [...text].keys()) assert.equal(line.letterAt(line.x(offset) + 1), offset);
});

test("an event lies above the event inside it, and a site among several Themes names its own", () => {
  const spans = [span("T1", "Protein", 0, 5), span("T2", "Protein", 12, 16), span("T3", "Entity", 17, 21)];
  const [binds, rises] = [span("T4", "Binding", 6, 11), span("T5", "Positive_regulation", 22, 26)];
  const roles = Object.entries({ Theme: "T1", Theme2: "T2", Site2: "T3" });
  const events = [event("E1", binds, roles, { siteThemes: { Site2: "T2" } }), event("E2", rises, [["Theme", "E1"]])];
  const [{ boxes }] = laidOut("TRAF2 binds CD40 tail more", [...spans, binds, rises, ...events], 900).rows;

  const height = (key) => boxes.find((box) => box.kind === "chip" && box.owner.key === key).bottom;
  assert.ok(height("E2") > height("E1") && height("E1") > height("T1"));
  assert.ok(boxes.some((box) => box.label === "Site of CD40"));
});
