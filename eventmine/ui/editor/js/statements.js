// Deciding on statements and correcting them. The server turns each edit into edits of the events beneath.

/** @import { Annotation } from "../../../display/js/model.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Choice } from "./linking.js" */

const OPPOSITES = { increases: "decreases", decreases: "increases" };

export class Statements {
  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    this.review = editor.review;
    this.saving = editor.saving;
  }

  /** Goes from statements to events, or back, with the selection following. */
  async toggleView() {
    const { review, saving } = this;
    const { selected } = review;
    if (!review.showsStatements && !review.paper.hasStatements) {
      return review.refuse("No type of this schema makes a statement. A table of meanings can say which do.");
    }
    if (!(await saving.showStatements(!review.showsStatements))) return;
    review.select(selected && review.standIn([selected.id])?.key, { reveal: Boolean(selected) });
  }

  /** @param {Annotation[]} statements */
  accept(statements) {
    const accepted = statements.flatMap((statement) => statement.accepts ?? []);
    if (!accepted.length) return;
    const about = `Accept “${statements.map(({ phrase }) => phrase).join("”, “")}”`;
    const edit = { kind: "AcceptStatements", keys: statements.map(({ key }) => key) };
    // A statement whose events are all among those accepted needs no decision any more, and the curator must know.
    const isDecided = (other) =>
      other.accepts.every((key) => key === other.key || accepted.includes(key) || this.isName(key));
    const pending = this.review.model.all.filter((other) => other.kind === "statement" && other.pending);
    const others = pending.filter((other) => !statements.includes(other) && isDecided(other));

    const preview = { accepted: [...accepted, ...others.map(({ key }) => key)] };
    this.saving.post(edit, { about, preview, shown: accepted });
    const lines = others.map(({ phrase }) => phrase);
    if (lines.length)
      this.review.tell({ message: "Its events also say this, which is accepted with it:", lines, undo: true });
  }

  /** @param {string} key */
  isName(key) {
    return this.review.model.get(key)?.kind === "normalization";
  }

  /** @param {number} sentence */
  acceptAllIn(sentence) {
    const { model } = this.review;
    const isHere = (other) => other.kind === "statement" && other.pending && model.sentenceOf(other) === sentence;
    this.accept(model.all.filter(isHere));
  }

  /** @param {Annotation} statement */
  reject(statement) {
    const { review } = this;
    const edit = { kind: "RejectStatement", key: statement.key };
    // Other statements of its events, or on them, get new events, which only the server can make.
    if (statement.sharesEvents) {
      return this.saving.edit(edit, { select: false, preview: { waits: statement.key } });
    }

    const removed = [statement.key, ...statement.removes];
    const others = review.removedWith(statement);
    const options = { preview: { removed }, shown: removed };
    this.saving.post(edit, options);
    if (statement.pending && !others.length) return;
    review.tell({
      message: `Rejected “${statement.phrase}”${others.length ? ", and with it:" : "."}`,
      lines: others.map(({ phrase }) => phrase),
      undo: true,
    });
  }

  /** @param {object} fields of a ChangeStatement */
  change(fields) {
    const { selected } = this.review;
    if (selected.kind !== "statement") return this.review.refuse("Select a statement first. V shows them.");
    const options = { preview: { waits: selected.key } };
    return this.saving.edit({ kind: "ChangeStatement", key: selected.key, ...fields }, options);
  }

  flip() {
    const { kind, type } = this.review.selected;
    if (kind === "statement" && !OPPOSITES[type]) return this.chooseEffect();
    return this.change({ effect: OPPOSITES[type] });
  }

  chooseEffect() {
    const [subject, object] = this.review.selected.ends;
    return this.offer(`${subject.name} … ${object.name}`, { id: this.review.key, about: "effects" });
  }

  chooseSite() {
    const empty = "Only a modification has a site, and its sentence must name the residue.";
    return this.offer("Site", { id: this.review.key, about: "sites" }, empty);
  }

  /**
   * @param {string} title
   * @param {{id: string, about: string, other?: string}} question
   */
  async offer(title, question, empty = "The schema has no event that could say this.") {
    /** @type {Choice[]} */
    const choices = await this.saving.request("choices", question);
    if (!choices) return;
    if (!choices.length) return this.review.refuse(empty);
    const items = choices.map(({ label, group, edit }) => ({ label, group, run: () => this.saving.edit(edit) }));
    this.editor.menu.open({ title, items });
  }

  /** @param {Annotation} annotation */
  isEntity(annotation) {
    const { model, paper } = this.review;
    return annotation?.kind === "span" && !model.isTrigger(annotation) && paper.agentTypes.includes(annotation.type);
  }

  /** Asks for the subject, unless an entity is selected, then for the object, and then for the effect. */
  add() {
    const { selected, sentence } = this.review;
    const chooseObject = (subject) => {
      const title = `${this.review.model.quote(subject)} acts on`;
      this.chooseEntity(title, this.review.model.sentenceOf(subject), (object) => this.join(subject, object), subject);
    };
    if (this.isEntity(selected)) return chooseObject(selected);
    this.chooseEntity("New statement: what acts?", sentence, chooseObject);
  }

  /**
   * @param {Annotation} subject
   * @param {Annotation} object
   */
  join(subject, object) {
    const { model } = this.review;
    const title = `${model.quote(subject)} … ${model.quote(object)}`;
    return this.offer(title, { id: subject.id, other: object.id, about: "statements" });
  }

  /**
   * The entities of a sentence come first, and then those before and after it.
   * @param {string} title
   * @param {number} sentence
   * @param {(entity: Annotation) => unknown} use
   * @param {Annotation} [except]
   */
  chooseEntity(title, sentence, use, except) {
    const { model } = this.review;
    const distance = (entity) => Math.abs(model.sentenceOf(entity) - sentence);
    const entities = model.order.filter((entity) => this.isEntity(entity) && entity.key !== except?.key);
    const items = entities
      .toSorted((a, b) => distance(a) - distance(b))
      .map((entity) => ({
        label: model.quote(entity),
        type: entity.type,
        group: distance(entity) ? "In other sentences" : "",
        detail: distance(entity) ? `sentence ${model.sentenceOf(entity) + 1}` : "",
        shows: entity.key,
        run: () => use(entity),
      }));
    this.editor.menu.open({ title, items, hint: "If it is not marked yet, drag over its words first." });
  }
}
