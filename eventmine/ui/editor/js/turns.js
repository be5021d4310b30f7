// Input takes turns. While an action waits for the server, later keys and clicks wait too, so that each one
// meets the page as the one before it left it.

export class Turns {
  /** @type {(() => unknown)[]} */
  queue = [];
  busy = false;

  /** @param {() => void} onChange hears when input begins and ceases to wait */
  constructor(onChange) {
    this.onChange = onChange;
  }

  /** @param {() => unknown} action */
  take(action) {
    this.queue.push(action);
    this.run();
  }

  run() {
    while (!this.busy && this.queue.length) {
      const result = this.queue.shift()();
      if (!(result instanceof Promise)) continue;
      this.busy = true;
      this.onChange();
      result.finally(() => {
        this.busy = false;
        this.run();
        this.onChange();
      });
    }
  }

  clear() {
    this.queue = [];
  }
}
