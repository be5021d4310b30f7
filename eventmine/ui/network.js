// Draws the graph across documents. Labels go on a canvas, so they stay text.
/** @param {{data: any, parentElement: any, setTriggerValue: (name: string, value: unknown) => void}} component */
export default function ({ data, parentElement, setTriggerValue }) {
  const holder = parentElement.querySelector(".network");
  const key = JSON.stringify([data.nodes, data.edges]);
  if (holder.drawn === key) {
    holder.network?.selectEdges(data.selected);
    return;
  }
  holder.drawn = key;

  import(new URL(data.library, location.href).href).then(() => {
    const theme = (name) => getComputedStyle(holder).getPropertyValue(`--st-${name}`);
    const [text, paper, primary] = [theme("text-color"), theme("background-color"), theme("primary-color")];
    const font = { color: text, face: theme("font"), size: 16 };
    const box = { background: theme("secondary-background-color"), border: paper };
    const centre = { color: { background: primary, border: paper }, font: { ...font, color: "#fff", size: 19 } };
    const partner = { color: box };
    const nodes = data.nodes.map((node) => ({ ...node, ...(node.centre ? centre : partner) }));
    holder.network?.destroy();
    const network = new /** @type {any} */ (window).vis.Network(
      holder,
      { nodes, edges: data.edges },
      {
        physics: false,
        interaction: { hover: true, selectConnectedEdges: false, hoverConnectedEdges: false },
        // A border in the page's colour keeps an inhibition's bar clear of the box.
        nodes: { margin: 12, borderWidth: 7, chosen: false, font },
        edges: {
          font: { ...font, size: 12, strokeColor: paper, strokeWidth: 4 },
          labelHighlightBold: false,
          selectionWidth: 3,
          hoverWidth: 1.5,
        },
      },
    );
    holder.network = network;
    network.selectEdges(data.selected);
    network.on("click", (click) => {
      if (click.nodes.length) setTriggerValue("node", click.nodes[0]);
      else if (click.edges.length) setTriggerValue("edge", click.edges[0]);
    });
    for (const name of ["hoverNode", "hoverEdge"])
      network.on(name, () => holder.style.setProperty("cursor", "pointer"));
    for (const name of ["blurNode", "blurEdge"]) network.on(name, () => holder.style.removeProperty("cursor"));
  });
}
