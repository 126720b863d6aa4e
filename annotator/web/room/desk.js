// What every screen has: a supply of tasks, an outbox for the answers, and a line of status.
//
// A subclass has `shown`, `render()` and `nothingLeft()`, and may have `leave()`. Its markup needs the parts
// status, locked, lockedWhy, lockedLink, notice and noticeText.

import { draftKey, Outbox } from "./outbox.js";
import { Supply } from "./supply.js";
import { fill } from "./text.js";

const OWNER = "sanh:owner";
const QUIET_MS = 10000;

export class Desk {
  closed = false;
  /** When the task on screen was painted, or the tab last came back into view. */
  readingSince = 0;
  /** How many replies to answers have come. */
  #updates = 0;
  #updatesWhenAsked = 0;
  #watch = 0;
  #listeners = new AbortController();
  /** For `addEventListener`, so that the listener goes when the screen does. */
  options = { signal: this.#listeners.signal };

  constructor(root, data, { queue, answers, idField, hold }) {
    Object.assign(this, { root, data, idField });
    this.outbox = Outbox.of(data.owner, data.person, answers);
    this.supply = new Supply(queue, idField, this, hold);
  }

  start() {
    const { options } = this;
    addEventListener("pagehide", () => this.leave?.(), options);
    addEventListener("focus", () => this.supply.refresh(), options);
    addEventListener("online", () => this.supply.refresh(), options);
    addEventListener("storage", ({ key }) => key === OWNER && this.supply.refresh(), options);
    document.addEventListener("visibilitychange", () => this.#returned(), options);
    this.outbox.attach(this);
    for (const [, answer] of this.outbox.waiting()) this.#account(answer);
    Outbox.sendAll(this.data.owner, this.data.person);
    this.supply.refresh();
    this.render();
    this.#keepWatch();
  }

  close() {
    if (!this.closed) this.leave?.();
    this.closed = true;
    this.#listeners.abort();
    if (this.outbox.listener === this) this.outbox.listener = null;
  }

  update(data) {
    this.data = data;
    for (const node of this.root.querySelectorAll("[data-text]")) {
      node.textContent = this.say(node.dataset.text);
    }
  }

  part(name) {
    return this.root.querySelector(`[data-part="${name}"]`);
  }

  say(name, values = {}) {
    return fill(this.data.text[name], values);
  }

  /** A round that nobody named is called in the reader's language. */
  roundTitle(name) {
    const { roundNames } = this.data;
    return name.replace(/^.+(?= \d+$)/, (words) => (Object.hasOwn(roundNames, words) ? roundNames[words] : words));
  }

  /** What was typed for a task outlasts the page. Null forgets it. */
  keepDraft(id, draft) {
    try {
      if (draft) localStorage.setItem(draftKey(this.data.owner, id), JSON.stringify(draft));
      else localStorage.removeItem(draftKey(this.data.owner, id));
    } catch {
      this.notify(this.say("noStorage"));
    }
  }

  draftOf(id) {
    return JSON.parse(localStorage.getItem(draftKey(this.data.owner, id)));
  }

  /** An idle screen must not renew its leases, so it asks what has changed by sending no answer. */
  #keepWatch() {
    clearTimeout(this.#watch);
    if (this.closed) return;
    this.#watch = setTimeout(async () => {
      const updates = this.#updates;
      const reply = this.shown && !document.hidden && (await this.outbox.post([]).catch(() => null));
      if (reply && updates === this.#updates) this.received(reply, []);
      else this.#keepWatch();
    }, QUIET_MS);
  }

  #returned() {
    if (document.hidden) return;
    this.readingSince = performance.now();
    this.supply.refresh();
  }

  /** Put an answer in the outbox. Returns its operation id, or null if it is not safely there. */
  store(pair, answer) {
    // Someone else has logged in on this browser, and may be the one who is pressing.
    if (this.lockedOut || localStorage.getItem(OWNER) !== this.data.owner) {
      this.supply.refresh();
      return null;
    }
    const guideline = this.data.guidelineVersion;
    const seconds = Math.round(performance.now() - this.readingSince) / 1000;
    try {
      return this.outbox.add({ [this.idField]: pair[this.idField], seconds, guideline, ...answer });
    } catch {
      this.notify(this.say("noStorage"));
      return null;
    }
  }

  /** The ids of the tasks that are on the screen or next in line. */
  held() {
    const tasks = [this.shown, ...this.supply.pairs].filter(Boolean);
    return [...new Set(tasks.map((task) => task[this.idField]))];
  }

  /** Put away the tasks whose text was corrected or removed. A corrected one comes again. */
  withdraw(ids) {
    if (!ids?.length) return;
    const wasShown = ids.includes(this.shown?.[this.idField]);
    this.supply.withdraw(ids);
    for (const id of ids) this.keepDraft(id, null);
    if (wasShown) this.interrupt(this.say("withdrawn"));
    this.supply.expect();
  }

  interrupt(why) {
    this.notify(why);
  }

  unsent() {
    return this.outbox.waiting().map(([, answer]) => answer[this.idField]);
  }

  #account(answer) {
    if (answer.answer === "undo") this.supply.allowAgain(answer[this.idField]);
    else this.supply.remove(answer[this.idField]);
  }

  answeredElsewhere(answer) {
    this.#account(answer);
    this.render();
    this.supply.topUp();
  }

  request() {
    this.#updatesWhenAsked = this.#updates;
    return { person: this.data.person };
  }

  /** Whether no receipt has come since tasks were asked for, so that the reply's counts hold. */
  get isLatest() {
    return this.#updates === this.#updatesWhenAsked;
  }

  supplied(reply) {
    if (reply) localStorage.setItem(OWNER, this.data.owner);
    if (reply && this.outbox.failure) this.outbox.send();
    this.withdraw(reply?.withdrawn);
    if (reply?.guideline > this.data.guidelineVersion) {
      this.notify(this.say("guidelineChanged"));
      this.rerun();
    }
    this.render();
  }

  received({ receipts, withdrawn }, answers) {
    this.#updates += 1;
    this.#keepWatch();
    receipts.forEach((receipt, place) => {
      if (receipt.status !== "saved") this.refused(receipt, answers[place][this.idField]);
    });
    if (receipts.some(({ status }) => status !== "saved")) this.rerun(); // the page lists them
    this.withdraw(withdrawn);
    this.render();
  }

  refused(receipt, id) {
    this.notify(receipt.detail);
    this.supply.expect(id);
  }

  // Drawing

  get lockedOut() {
    return [this.supply.failure, this.outbox.failure].find((failure) => failure?.lockedOut);
  }

  get current() {
    return this.supply.pairs[0] ?? null;
  }

  whyEmpty() {
    if (this.supply.failure) return this.supply.failure.message || this.say("unreachable");
    return this.supply.drained ? this.nothingLeft() : this.say("loading");
  }

  showStatus() {
    const count = this.outbox.size;
    const failure = this.lockedOut ?? this.outbox.failure;
    const state = !count ? "saved" : failure ? "kept" : "saving";
    const status = this.part("status");
    status.dataset.state = state;
    status.textContent = this.say(state === "kept" && failure.status >= 500 ? "failing" : state, { count });
    status.title = failure?.message ?? "";
    const banner = this.part("locked");
    const wasLocked = !banner.hidden;
    banner.hidden = !this.lockedOut;
    if (this.lockedOut) {
      const expired = failure.status === 401;
      // A refusal of labels to someone whose full view has lapsed is worded for programs.
      const gated = !expired && this.data.gated && failure === this.supply.failure;
      if (gated && !wasLocked) this.rerun(); // the page then shows the gate
      const why = expired ? "expired" : gated && "noLongerOpen";
      const unsent = expired && count ? ` ${this.say("unsent", { count })}` : "";
      this.part("lockedWhy").textContent = (why ? this.say(why) : failure.message) + unsent;
      const link = this.part("lockedLink");
      link.textContent = this.say(expired ? "logIn" : "reload");
      link.href = expired ? `/login?next=${location.pathname}` : location.href;
    }
    if (wasLocked === banner.hidden) this.render();
  }

  notify(message) {
    this.part("noticeText").textContent = message;
    this.part("notice").hidden = false;
  }

  dismiss() {
    this.part("notice").hidden = true;
  }
}

/** The component's entry point. Streamlit runs it again whenever the data or the theme changes. */
export function mounting(ScreenType) {
  return ({ parentElement, data, setTriggerValue }) => {
    const root = parentElement.querySelector(".room");
    const isNew = !root.screen;
    root.screen ??= new ScreenType(root, data);
    root.screen.rerun = () => setTriggerValue("stale", Date.now());
    root.screen.update(data);
    if (isNew) root.screen.start();
    // Streamlit may call this while the component is still on the page.
    return () => setTimeout(() => root.isConnected || root.screen.close());
  };
}
