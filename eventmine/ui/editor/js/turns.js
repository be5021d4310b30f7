// Input takes turns. While an action waits for the server, later keys and clicks wait too, so that each one
// meets the page as the one before it left it.

export class Turns {
  constructor() {
    Object.assign(this, { queue: [], busy: false });
  }

  take(action) {
    this.queue.push(action);
    this.run();
  }

  run() {
    while (!this.busy && this.queue.length) {
      const result = this.queue.shift()();
      if (!(result instanceof Promise)) continue;
      this.busy = true;
      result.finally(() => {
        this.busy = false;
        this.run();
      });
    }
  }

  clear() {
    this.queue = [];
  }
}
