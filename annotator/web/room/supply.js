// The pairs that a screen holds ahead, so that the next one never waits for the network.

import { call } from "./api.js";

const POLL_MS = 3000;

export class Supply {
  pairs = [];
  failure = null;
  /** Whether the server has said that it has nothing more. */
  drained = false;
  #answered = new Set();
  #returned = new Set();
  #asking = false;
  #askAgain = false;
  #poll = 0;

  /** `screen.request()` adds to what is asked, and `screen.supplied(reply)` hears the outcome. */
  constructor(route, idField, screen, hold = 12) {
    Object.assign(this, { route, idField, screen, hold });
  }

  /** Never show this pair again, unless it is put back. */
  remove(id) {
    this.#answered.add(id);
    this.#returned.delete(id);
    this.pairs = this.pairs.filter((pair) => pair[this.idField] !== id);
  }

  /** Give up a pair that the server calls gone, unless an undo has brought it back. */
  drop(id) {
    if (this.#returned.has(id)) return false;
    this.pairs = this.pairs.filter((pair) => pair[this.idField] !== id);
    return true;
  }

  /** Let a pair come again whose answer did not settle it, and ask for it now. */
  expect(id) {
    this.allowAgain(id);
    this.drained = false;
    this.#askAgain = this.#asking;
    this.refresh();
  }

  /** Give up these pairs whatever has brought them here. */
  withdraw(ids) {
    for (const id of ids) this.#returned.delete(id);
    this.pairs = this.pairs.filter((pair) => !ids.includes(pair[this.idField]));
  }

  allowAgain(id) {
    this.#answered.delete(id);
  }

  putBack(pair) {
    const id = pair[this.idField];
    this.allowAgain(id);
    // Until the undo has arrived, the server calls this pair gone.
    this.#returned.add(id);
    this.pairs = [pair, ...this.pairs.filter((other) => other[this.idField] !== id)];
  }

  topUp() {
    if (this.pairs.length <= (2 * this.hold) / 3) this.refresh();
  }

  /** Ask for more, renew the leases, and drop the pairs that are no longer ours. */
  async refresh() {
    if (this.#asking || this.screen.closed) return;
    this.#asking = true;
    clearTimeout(this.#poll);
    const held = this.pairs.map((pair) => pair[this.idField]);
    const count = Math.max(0, this.hold - held.length);
    const have = [...new Set([...held, ...this.screen.unsent()])].slice(0, 1000);
    let reply = null;
    try {
      reply = await call(this.route, { ...this.screen.request(), count, have });
      this.drained = this.#merge(reply) < count;
      this.failure = null;
    } catch (failure) {
      this.failure = failure;
    }
    this.#asking = false;
    const outdated = this.#askAgain;
    this.#askAgain = false;
    this.drained &&= !outdated;
    this.screen.supplied(reply);
    if (outdated) this.refresh();
    else if (this.failure || this.drained) this.#poll = setTimeout(() => this.#again(), POLL_MS);
    else this.topUp();
  }

  #again() {
    // Nobody is at a hidden tab, and a pair on an idle screen must be free to expire.
    if (this.failure || (!document.hidden && !this.pairs.length)) this.refresh();
    else this.#poll = setTimeout(() => this.#again(), POLL_MS);
  }

  /** Returns how many pairs were new. */
  #merge({ tasks, pairs = tasks, gone }) {
    const id = (pair) => pair[this.idField];
    // The pair being read stays: changing it would send the next key to one that was not read.
    this.pairs = this.pairs.filter(
      (pair, place) => place === 0 || this.#returned.has(id(pair)) || !gone.includes(id(pair)),
    );
    const held = new Set(this.pairs.map(id));
    const fresh = pairs.filter((pair) => !held.has(id(pair)) && !this.#answered.has(id(pair)));
    this.pairs.push(...fresh);
    return fresh.length;
  }
}
