// What labelling and adjudication share: one pair on screen, and every answer bound to it.

import { call } from "./api.js";
import { isComposing, isTyping, shortcut } from "./keys.js";
import { Outbox } from "./outbox.js";
import { Supply } from "./supply.js";
import { element, fill, marked, sourceView } from "./text.js";

const OWNER = "sanh:owner";
const DOUBLE_TAP_MS = 300;

export class Screen {
  closed = false;
  /** The pair in the page, and the same pair once the browser has painted it. */
  shown = null;
  painted = null;
  /** What was answered here, newest last, for undo. */
  trail = [];
  #lastTap = -Infinity;
  #readingSince = 0;
  #listeners = new AbortController();

  constructor(root, data, { queue, answers, idField }) {
    Object.assign(this, { root, data, idField });
    this.outbox = Outbox.of(data.owner, data.person, answers);
    this.supply = new Supply(queue, idField, this);
  }

  start() {
    const options = { signal: this.#listeners.signal };
    addEventListener("keydown", (event) => this.#pressed(event), { ...options, capture: true });
    this.root.addEventListener("click", (event) => this.#clicked(event), options);
    addEventListener("focus", () => this.supply.refresh(), options);
    addEventListener("online", () => this.supply.refresh(), options);
    addEventListener("storage", ({ key }) => key === OWNER && this.supply.refresh(), options);
    document.addEventListener("visibilitychange", () => this.#returned(), options);
    this.outbox.listener = this;
    for (const [, answer] of this.outbox.waiting()) this.#account(answer);
    this.outbox.send();
    this.supply.refresh();
    this.render();
  }

  close() {
    this.closed = true;
    this.#listeners.abort();
    if (this.outbox.listener === this) this.outbox.listener = null;
  }

  update(data) {
    this.data = data;
    for (const node of this.root.querySelectorAll("[data-text]")) {
      node.textContent = this.say(node.dataset.text);
    }
    this.part("note").placeholder = this.part("note").ariaLabel = this.say("note");
    // The one place that takes markup: the server made it from Markdown, without HTML or images.
    if (this.guideline !== data.guideline) this.part("guideline").innerHTML = data.guideline;
    this.guideline = data.guideline;
  }

  part(name) {
    return this.root.querySelector(`[data-part="${name}"]`);
  }

  say(name, values = {}) {
    return fill(this.data.text[name], values);
  }

  // Input

  #pressed(event) {
    if (!this.root.isConnected) return this.close();
    const key = shortcut(event);
    const target = event.composedPath()[0];
    if (isTyping(event)) {
      const leaves = (key === "Enter" || key === "Escape") && !isComposing(event);
      if (leaves && target === this.part("note")) target.blur();
      return;
    }
    if (key === "Enter" && target.matches?.("button, a, summary")) return;
    const button = [...this.root.querySelectorAll("button[data-key]")].find(
      (candidate) => candidate.dataset.key === key && candidate.offsetParent,
    );
    if (!button) return;
    event.preventDefault();
    if (!event.repeat) this.#use(button);
  }

  #clicked(event) {
    const button = event.target.closest("button[data-do]");
    if (!button) return;
    if (event.detail > 0) button.blur(); // or Enter and Space would press it again
    if (["answer", "undo", "proceed"].includes(button.dataset.do)) {
      const twice = event.detail > 1 || event.timeStamp - this.#lastTap < DOUBLE_TAP_MS;
      this.#lastTap = event.timeStamp;
      if (twice) return;
    }
    this.#use(button);
  }

  #use(button) {
    if (!button.disabled) this[button.dataset.do](button.dataset.value, button);
  }

  #returned() {
    if (document.hidden) return;
    this.#readingSince = performance.now();
    this.supply.refresh();
  }

  // Answering

  /** Put an answer in the outbox. Returns its operation id, or null if it is not safely there. */
  store(pair, answer) {
    // Someone else has logged in on this browser, and may be the one who is pressing.
    if (this.lockedOut || localStorage.getItem(OWNER) !== this.data.owner) {
      this.supply.refresh();
      return null;
    }
    const seconds = Math.round(performance.now() - this.#readingSince) / 1000;
    try {
      return this.outbox.add({ [this.idField]: pair[this.idField], seconds, ...answer });
    } catch {
      this.notify(this.say("noStorage"));
      return null;
    }
  }

  get note() {
    const typed = this.part("note").value.trim();
    return typed.toWellFormed?.() ?? typed;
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
    this.trail = this.trail.filter(({ pair }) => pair[this.idField] !== answer[this.idField]);
    this.render();
    this.supply.topUp();
  }

  request() {
    return { person: this.data.person };
  }

  supplied(reply) {
    if (reply) localStorage.setItem(OWNER, this.data.owner);
    if (reply && this.outbox.failure) this.outbox.send();
    this.render();
  }

  received({ receipts }) {
    const problem = receipts.findLast((receipt) => receipt.status !== "saved");
    if (problem) this.notify(problem.detail);
    this.showStatus();
  }

  // Drawing

  get lockedOut() {
    return [this.supply.failure, this.outbox.failure].find((failure) => failure?.lockedOut);
  }

  get current() {
    return this.supply.pairs[0] ?? null;
  }

  render() {
    const pair = this.lockedOut ? null : this.current;
    this.part("work").hidden = !pair;
    this.part("empty").hidden = Boolean(pair || this.lockedOut);
    if (!pair) this.part("empty").textContent = this.#whyEmpty();
    if (pair !== this.shown) this.#show(pair);
    const last = this.trail.at(-1);
    this.part("undo").disabled = !last;
    this.part("last").textContent = last ? this.say("last", { answer: this.say(last.answer) }) : "";
    this.showStatus();
  }

  #whyEmpty() {
    if (this.supply.failure) return this.supply.failure.message || this.say("unreachable");
    return this.supply.drained ? this.nothingLeft() : this.say("loading");
  }

  #show(pair) {
    this.shown = pair;
    this.painted = null;
    delete this.part("pair").dataset.painted;
    if (!pair) return;
    [pair.sentence1, pair.sentence2].forEach((sentence, side) => {
      const spans = pair.differences?.[side] ?? [];
      this.part(`sentence${side + 1}`).replaceChildren(...marked(sentence, spans));
      this.part(`source${side + 1}`).replaceChildren();
    });
    this.part("note").value = pair.note ?? "";
    this.part("sources").ariaPressed = "false";
    this.draw(pair);
    if (this.part("pair").getBoundingClientRect().top < 0) this.root.scrollIntoView();
    // A key pressed before this frame was meant for the pair before, so it answers nothing.
    requestAnimationFrame(() => {
      if (this.shown !== pair) return;
      this.painted = pair;
      this.#readingSince = performance.now();
      this.part("pair").dataset.painted = pair[this.idField];
    });
  }

  showStatus() {
    const count = this.outbox.size;
    const failure = this.lockedOut ?? this.outbox.failure;
    const state = !count ? "saved" : failure ? "kept" : "saving";
    const status = this.part("status");
    status.dataset.state = state;
    status.textContent = this.say(state, { count });
    const banner = this.part("locked");
    const wasLocked = !banner.hidden;
    banner.hidden = !this.lockedOut;
    if (this.lockedOut) {
      const expired = failure.status === 401;
      this.part("lockedWhy").textContent = expired ? this.say("expired") : failure.message;
      const link = this.part("lockedLink");
      link.textContent = this.say(expired ? "logIn" : "reload");
      link.href = expired ? `/login?next=${location.pathname}` : location.pathname;
    }
    if (wasLocked === banner.hidden) this.render();
  }

  notify(message) {
    this.part("noticeText").textContent = message;
    this.part("notice").hidden = false;
  }

  flash(button) {
    button.animate([{ filter: "brightness(0.8)", scale: 0.97 }, {}], { duration: 160 });
  }

  // The other buttons

  dismiss() {
    this.part("notice").hidden = true;
  }

  writeNote() {
    this.part("note").focus();
  }

  async toggleSources(_, button) {
    const pair = this.shown;
    if (!pair) return;
    const opening = button.ariaPressed !== "true";
    button.ariaPressed = String(opening);
    let views = [[], []];
    if (opening) {
      const missing = (why) => [element("div", "source quiet", this.say(why))];
      views = await call(`${this.supply.route}/${pair[this.idField]}/sources`).then(
        ({ sources }) => sources.map((found) => (found ? [sourceView(found)] : missing("noSource"))),
        () => [missing("unreachable"), []],
      );
    }
    if (this.shown !== pair || button.ariaPressed !== String(opening)) return;
    views.forEach((view, side) => this.part(`source${side + 1}`).replaceChildren(...view));
  }

  /** Open the side panel on `name`, or close it if that is what it shows. */
  togglePanel(name) {
    const panel = this.part("panel");
    panel.hidden = !name || (!panel.hidden && panel.dataset.showing === name);
    panel.dataset.showing = name ?? "";
    if (panel.hidden) return;
    this.part("panelTitle").textContent = this.say(name);
    for (const page of this.part("panelBody").children) page.hidden = page.dataset.part !== name;
    this.part("panelBody").focus({ preventScroll: true });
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
