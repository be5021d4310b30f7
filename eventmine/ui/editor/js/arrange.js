// Places a graph's nodes without simulating forces, so that it appears at once and an edit hardly moves it.
// Each connected group reads from left to right, from outer events to entities. Groups follow the text, in columns.

/** @typedef {{from: string, to: string}} Edge */

export const LAYER = 150;
const ROW = 46;

/**
 * The connected groups of ids, in the order of their first members.
 * @param {string[]} ids
 * @param {Edge[]} edges
 */
export function connectedGroups(ids, edges) {
  const neighbours = new Map(ids.map((id) => [id, []]));
  for (const { from, to } of edges) {
    neighbours.get(from).push(to);
    neighbours.get(to).push(from);
  }
  const seen = new Set();
  return ids.flatMap((first) => {
    if (seen.has(first)) return [];
    const group = new Set([first]);
    for (const id of group) {
      seen.add(id);
      for (const other of neighbours.get(id)) group.add(other);
    }
    return [[...group]];
  });
}

/**
 * @param {string[]} group
 * @param {Map<string, Edge[]>} targets
 */
function arrangeGroup(group, targets) {
  const places = new Map();
  const nextRow = [];
  const visit = (id) => {
    if (places.has(id)) return places.get(id);
    places.set(id, { layer: 0, row: 0 }); // links can form a ring
    const below = (targets.get(id) ?? []).map(({ to }) => visit(to));
    const layer = Math.max(-1, ...below.map((place) => place.layer)) + 1;
    const wanted = below.reduce((sum, place) => sum + place.row / below.length, 0);
    const row = Math.max(wanted, nextRow[layer] ?? 0);
    nextRow[layer] = row + 1;
    return places.set(id, { layer, row }).get(id);
  };
  const filled = new Set(group.flatMap((id) => (targets.get(id) ?? []).map(({ to }) => to)));
  for (const id of [...group.filter((id) => !filled.has(id)), ...group]) visit(id);
  return { places, layers: nextRow.length, rows: Math.max(...nextRow.filter(Boolean)) + 0.3 };
}

/**
 * Each node's `{x, y}`, in an area of about the given width over height.
 * @param {string[][]} groups
 * @param {Edge[]} edges
 * @param {number} aspect
 */
export function arrange(groups, edges, aspect) {
  const targets = Map.groupBy(edges, (edge) => edge.from);
  const arranged = groups.map((group) => arrangeGroup(group, targets));
  const area = arranged.reduce((sum, { layers, rows }) => sum + (layers + 0.5) * LAYER * rows * ROW, 0);
  const positions = new Map();
  let [left, top, columnWidth] = [0, 0, 0];
  for (const { places, layers, rows } of arranged) {
    if (top && top + (rows * ROW) / 2 > Math.sqrt(area / aspect)) [left, top, columnWidth] = [left + columnWidth, 0, 0];
    for (const [id, { layer, row }] of places)
      positions.set(id, { x: left + (layers - 1 - layer) * LAYER, y: top + row * ROW });
    top += rows * ROW;
    columnWidth = Math.max(columnWidth, layers * LAYER);
  }
  return positions;
}
