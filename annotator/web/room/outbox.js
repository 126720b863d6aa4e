// Answers wait here, in localStorage, until the server says that it has committed them.
//
// Each answer has a key of its own, so two tabs never overwrite each other's. Either tab sends
// whatever is waiting, oldest first; the server ignores an operation id that it has seen.

import { call } from "./api.js";

const BATCH = 100;
const RETRY_MS = [300, 1000, 2000, 4000];
const WORK = { "/labels": "label", "/writing": "writing", "/rulings": "ruling" };
const outboxes = new Map();

/** Where what was typed for a task is kept, until the server has stored its answer. */
export function draftKey(owner, id) {
  return `sanh:draft:${owner}:${id}`;
}

export class Outbox {
  /** One for each person and route. It outlives the screen, and so empties on any page. */
  static of(owner, person, route) {
    const prefix = `sanh:outbox:${owner}:${route}:`;
    if (!outboxes.has(prefix)) outboxes.set(prefix, new Outbox(prefix, owner, person, route));
    return outboxes.get(prefix);
  }

  /** Send what any screen has left waiting, since its page may never be opened again. */
  static sendAll(owner, person) {
    for (const route of Object.keys(WORK)) Outbox.of(owner, person, route).send();
  }

  failure = null;
  listener = null;
  #sending = false;
  #retry = 0;
  #unheard = [];

  constructor(prefix, owner, person, route) {
    Object.assign(this, { prefix, owner, person, route });
    addEventListener("online", () => this.send());
    addEventListener("storage", ({ key, newValue }) => {
      if (!key?.startsWith(prefix)) return;
      if (newValue) this.listener?.answeredElsewhere(JSON.parse(newValue));
      this.listener?.showStatus();
    });
    addEventListener("beforeunload", (event) => {
      // A private window forgets its storage on closing.
      if (this.failure?.status === 0 && this.size) event.preventDefault();
    });
  }

  /** Make `screen` the listener, and tell it of the replies that came while there was none. */
  attach(screen) {
    this.listener = screen;
    for (const reply of this.#unheard.splice(0)) screen.received(...reply);
  }

  #keys() {
    return Object.keys(localStorage).filter((key) => key.startsWith(this.prefix)).sort();
  }

  get size() {
    return this.#keys().length;
  }

  /** [key, answer] entries, oldest first. */
  waiting() {
    return this.#keys()
      .map((key) => [key, JSON.parse(localStorage.getItem(key))])
      .filter(([, answer]) => answer);
  }

  /** Throws if the browser cannot store it. */
  add(answer) {
    // Not crypto.randomUUID, which a lab's plain-HTTP address does not have.
    const bytes = crypto.getRandomValues(new Uint8Array(16));
    const op_id = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
    const last = parseInt(this.#keys().at(-1)?.slice(this.prefix.length) ?? 0, 10);
    const order = String(Math.max(Date.now(), last + 1)).padStart(15, "0");
    localStorage.setItem(`${this.prefix}${order}:${op_id}`, JSON.stringify({ ...answer, op_id }));
    this.send();
    return op_id;
  }

  async send(attempt = 0) {
    if (this.#sending) return;
    this.#sending = true;
    clearTimeout(this.#retry);
    try {
      for (let batch; (batch = this.waiting().slice(0, BATCH)).length; ) await this.#deliver(batch);
      this.failure = null;
    } catch (failure) {
      this.failure = failure;
      const wait = RETRY_MS[Math.min(attempt, RETRY_MS.length - 1)];
      this.#retry = setTimeout(() => this.send(attempt + 1), wait);
    } finally {
      this.#sending = false;
      this.listener?.showStatus();
    }
  }

  /** Post these answers, and ask which of the screen's tasks have been withdrawn. */
  post(answers) {
    return call(this.route, { person: this.person, answers, have: this.listener?.held() ?? [] });
  }

  /** One malformed answer has a whole request refused, so the batch is halved until it is found. */
  async #deliver(batch) {
    const answers = batch.map(([, answer]) => answer);
    let reply;
    try {
      reply = await this.post(answers);
    } catch (failure) {
      if (!failure.malformed) throw failure;
      if (batch.length > 1) {
        await this.#deliver(batch.slice(0, batch.length >> 1));
        return this.#deliver(batch.slice(batch.length >> 1));
      }
      const receipt = await this.#setAside(answers[0], failure);
      reply = { ...(await this.post([])), receipts: [receipt] };
    }
    for (const [key] of batch) localStorage.removeItem(key);
    answers.forEach((answer, place) => reply.receipts[place].status === "saved" && this.#forgetDraft(answer));
    this.failure = null;
    if (this.listener) this.listener.received(reply, answers);
    else this.#unheard.push([reply, answers]);
  }

  #setAside({ op_id, ticket, pair }, { message }) {
    const about = { work: WORK[this.route], task: String(ticket ?? pair), problem: message.slice(0, 500) };
    return call("/set-aside/own", { person: this.person, op_id, ...about });
  }

  /** A draft that has been edited since it was sent stays. */
  #forgetDraft({ ticket, sentence1, sentence2 }) {
    const key = draftKey(this.owner, ticket);
    const texts = JSON.parse(localStorage.getItem(key))?.texts;
    if (texts && String(texts) === String([sentence1, sentence2])) localStorage.removeItem(key);
  }
}
