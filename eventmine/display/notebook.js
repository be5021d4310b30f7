// A notebook has no server to import from, so the drawing's modules come as text and get addresses in memory.

/**
 * @param {Record<string, string>} sources each module's text, by file name
 * @param {string} entry
 */
export function importFrom(sources, entry) {
  const addresses = new Map();

  /** @param {string} name */
  function address(name) {
    if (addresses.has(name)) return addresses.get(name);
    let source = sources[name];
    for (const other of Object.keys(sources)) {
      source = source.replace(`from "./${other}";`, () => `from "${address(other)}";`);
    }
    addresses.set(name, URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
    return addresses.get(name);
  }

  return import(address(entry));
}
