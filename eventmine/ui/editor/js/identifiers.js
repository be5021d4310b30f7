// The picker of database identifiers, and how one is shown.

import { html } from "../../../display/js/dom.js";
import { ask } from "./server.js";

/** @import { Annotation, Identified } from "../../../display/js/model.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Item } from "./menu.js" */

/** @param {Partial<Identified>} identified */
export function identifierFacts({ identifier, address, fullName, species, unknown }) {
  if (!identifier) return [html("small", {}, "no identifier")];
  const link = address ? html("a", { href: address, target: "_blank", rel: "noreferrer" }, identifier) : identifier;
  const about = [species, fullName].filter(Boolean).join(", ");
  return [link, " ", unknown ? html("small", { class: "rv-fault" }, "not in the tables") : html("small", {}, about)];
}

export class Identifiers {
  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.review = editor.review;
    this.saving = editor.saving;
  }

  /** For the selected entity, or for either end of the selected statement. */
  choose() {
    const { review } = this;
    const { selected, model } = review;
    if (selected.kind === "span") return this.pick(selected);
    if (selected.kind !== "statement") return review.refuse("Select an entity to set its identifier.");
    const items = selected.ends.map(({ span, name, identifier }) => ({
      label: `${model.quote(model.get(span))} (${name})`,
      detail: identifier || "no identifier",
      shows: span,
      run: () => this.pick(model.get(span)),
    }));
    this.editor.menu.open({ title: "The identifier of", items });
  }

  /** @param {Annotation} span */
  pick(span) {
    const { model } = this.review;
    const clear = { label: "No identifier", danger: true, detail: "Delete", run: () => this.set(span, {}) };
    const hasOne = model.badges(span).some(({ kind }) => kind === "normalization");
    this.editor.menu.open({
      title: `Every “${model.quote(span)}” is`,
      placeholder: "A name, or an id such as UniProt:P04637",
      wide: true,
      search: async (typed) => {
        const { items, hint } = await this.search(span, typed);
        return { items: hasOne && !typed ? [...items, clear] : items, hint };
      },
    });
  }

  /**
   * @param {Annotation} span
   * @param {string} typed
   * @returns {Promise<{items: Item[], hint: string}>}
   */
  async search(span, typed) {
    const { account, curator } = this.saving;
    const request = { document: this.review.snapshot.name, curator, id: span.id, typed };
    const answer = await ask(account, "identifiers", request).catch(() => null);
    if (!answer) return { items: [], hint: "Searching needs the server, which cannot be reached." };

    const items = answer.found.map((/** @type {Identified & {group: string}} */ found) => ({
      label:
        [found.name, found.fullName !== found.name && found.fullName].filter(Boolean).join(": ") || found.identifier,
      detail: [found.species, found.identifier].filter(Boolean).join(" · "),
      group: found.group,
      run: () => this.set(span, found),
    }));
    return { items, hint: answer.fault ?? (items.length ? "" : "Nothing found. Type an id such as HGNC:11998.") };
  }

  /**
   * Sets it for every like mention, and offers to set it for this one alone.
   * @param {Annotation} span
   * @param {Partial<Identified>} identified
   */
  async set(span, { identifier = "", name = "" }) {
    const { review, saving } = this;
    const { selected } = review;
    const edit = { kind: "SetIdentifier", id: span.id, identifier, name, keep_others: review.showsStatements };
    const send = async (/** @type {boolean} */ everywhere) => {
      const result = await saving.edit({ ...edit, everywhere }, { select: false });
      if (!review.selected) review.select(review.standIn([selected.id])?.key);
      return result;
    };

    const result = await send(true);
    if (!(result.ids?.length > 1)) return;
    const run = async () => {
      const { refused, waiting } = await saving.edit({ kind: "Undo" }, { select: false, undoes: result.receipt });
      if (!refused && !waiting) await send(false);
    };
    review.tell({ ...result, offer: { label: "Only this mention", keys: "*", run } });
  }
}
