import assert from "node:assert/strict";
import { test } from "node:test";
import { Outbox, receipt } from "../../eventmine/ui/editor/js/outbox.js";

/** What the outbox uses of the browser's storage. */
class MemoryStorage extends Map {
  getItem = (key) => this.get(key) ?? null;
  setItem = (key, value) => this.set(key, value);
  removeItem = (key) => this.delete(key);
  key = (index) => [...this.keys()][index];

  get length() {
    return this.size;
  }
}

/** Hears edits while it is `up`, and refuses those of the kind "Wrong". */
class Server {
  up = true;
  heard = [];

  send = async (posted) => {
    if (!this.up) throw new Error("away");
    this.heard.push(posted.edit.id);
    return posted.edit.kind === "Wrong" ? { message: "No.", refused: true } : { message: "Done" };
  };
}

const tick = () => new Promise((resolve) => setTimeout(resolve, 1));
const draft = (id, kind = "Accept") => ({ document: "paper", curator: "Ana", revision: 1, edit: { kind, id } });
const open = (storage, send, prefix = "edit:", patience = 60_000) =>
  new Outbox(storage, prefix, send, { lateMessage: "late", patience, pause: 1 });

async function until(condition) {
  while (!condition()) await tick();
}

test("edits arrive once and in order after an outage, and then leave the storage", async () => {
  const [storage, server] = [new MemoryStorage(), new Server()];
  const outbox = open(storage, server.send);
  server.up = false;
  const first = outbox.post(draft("E1"));
  outbox.post(draft("E2"));
  assert.equal(await outbox.answer(first), null);
  assert.deepEqual([outbox.trouble, storage.size, await outbox.emptied()], ["away", 2, false]);

  server.up = true;
  await until(() => !outbox.waiting.length);
  assert.deepEqual([server.heard, outbox.trouble, storage.size], [["E1", "E2"], null, 0]);
});

test("a new page delivers what a closed one left, in its order, and nothing of another workspace", async () => {
  const [storage, server] = [new MemoryStorage(), new Server()];
  const ids = Array.from({ length: 12 }, (_, number) => `E${number}`);
  const left = ids.map((id, at) => ({ ...draft(id), tab: "closed", number: at + 1, time: -at }));
  for (const posted of left.toReversed()) storage.setItem(`edit:${receipt(posted)}`, JSON.stringify(posted));
  storage.setItem("other:closed:1", JSON.stringify(left[0]));

  const outbox = open(storage, server.send);
  outbox.adopt();
  outbox.adopt();
  assert.ok(await outbox.emptied());
  assert.deepEqual([server.heard, [...storage.keys()]], [ids, ["other:closed:1"]]);
});

test("a refusal that nobody waited for stays, also over a reload, until it is dismissed", async () => {
  const [storage, server] = [new MemoryStorage(), new Server()];
  const outbox = open(storage, server.send);
  assert.equal((await outbox.answer(outbox.post(draft("E1", "Wrong")))).refused, true);
  outbox.post(draft("E2", "Wrong"));
  outbox.post(draft("E3"));
  await outbox.emptied();

  const reloaded = open(storage, server.send);
  reloaded.adopt();
  assert.deepEqual(
    reloaded.lost.map(({ edit, refusal }) => [edit.id, refusal]),
    [["E2", "No."]],
  );
  reloaded.dismiss();
  assert.deepEqual([server.heard, storage.size], [["E1", "E2", "E3"], 0]);
});

test("only an edit that cannot have reached the server is withdrawn, also from a tab that adopted it", async () => {
  const [storage, server] = [new MemoryStorage(), new Server()];
  const [outbox, other] = [open(storage, server.send), open(storage, server.send)];
  server.up = false;
  const [first, second] = [outbox.post(draft("E1")), outbox.post(draft("E2"))];
  other.adopt();
  assert.deepEqual([outbox.withdraw(first), outbox.withdraw(second)], [false, true]);

  server.up = true;
  await until(() => !outbox.waiting.length && !other.waiting.length);
  assert.deepEqual(new Set(server.heard), new Set(["E1"]));
});

test("a server that hangs frees the page, and its late answer still counts", async () => {
  const answers = [];
  const outbox = open(new MemoryStorage(), () => new Promise((resolve) => answers.push(resolve)), "edit:", 1);
  assert.equal(await outbox.answer(outbox.post(draft("E1"))), null);
  assert.equal(outbox.trouble, "late");

  answers[0]({ message: "Done" });
  await until(() => !outbox.waiting.length);
  assert.deepEqual([answers.length, outbox.trouble], [1, null]);
});

test("an edit is still sent when the storage is full", async () => {
  const [storage, server] = [new MemoryStorage(), new Server()];
  storage.setItem = () => assert.fail("full");
  const outbox = open(storage, server.send);
  assert.deepEqual(await outbox.answer(outbox.post(draft("E1"))), { message: "Done" });
});
