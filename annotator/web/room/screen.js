// What labelling and adjudication share: one pair on screen, and every answer bound to it.

import { nameOf } from "./answers.js";
import { Desk } from "./desk.js";
import { listen } from "./input.js";
import { showPanel, toggleSources } from "./panels.js";
import { marked } from "./text.js";

export class Screen extends Desk {
  /** The pair in the page, and the same pair once the browser has painted it. */
  shown = null;
  painted = null;
  /** What was answered here, newest last, for undo: {pair, given, op_id}. */
  trail = [];
  /** What the side panel shows, or null. */
  panel = null;
  /** Why no answer is taken until the person has pressed Enter, or null. */
  #pause = null;
  /** Whether the keys that the person last used were those of the relations. */
  #relationKeys = null;
  /** The note and tags of each pair that has left the screen, for when it comes back. */
  #drafts = new WeakMap();

  start() {
    listen(this, this.options);
    this.part("note").addEventListener("input", () => this.#keepRemarks(), this.options);
    const { followedVersion, guidelineVersion } = this.data;
    if (followedVersion && followedVersion < guidelineVersion) this.notify(this.say("guidelineChanged"));
    super.start();
  }

  update(data) {
    super.update(data);
    this.part("note").placeholder = this.part("note").ariaLabel = this.say("note");
    // The one place that takes markup: the server made it from Markdown, without HTML or images.
    if (this.guideline !== data.guideline) this.part("guideline").innerHTML = data.guideline;
    this.guideline = data.guideline;
  }

  // Answering

  /** The pair that a key press answers now, or null. */
  get answerable() {
    return this.#pause || this.panel ? null : this.painted;
  }

  /** Store an answer and remember it for undo. Returns as `store` does. */
  give(pair, given, button, seen) {
    const op_id = this.store(pair, { ...given, ...seen });
    if (!op_id) return null;
    this.keepDraft(pair[this.idField], null);
    this.trail.push({ pair, given, op_id });
    button.animate([{ filter: "brightness(0.8)", scale: 0.97 }, {}], { duration: 160 });
    return op_id;
  }

  moveOn(pair) {
    this.supply.remove(pair[this.idField]);
    this.render();
    this.supply.topUp();
  }

  /** The pair on screen was taken away, so a key that was meant for it must answer nothing. */
  interrupt(why) {
    if (this.current) this.#pause = why;
    else this.notify(why);
  }

  resume() {
    this.#pause = null;
    this.#relationKeys = this.current?.asks_relation ?? this.#relationKeys;
    this.render();
  }

  get #tags() {
    return [...this.root.querySelectorAll('[data-do="toggleTag"]')];
  }

  /** The note and the tags, as they stand on the screen. */
  get draft() {
    const typed = this.part("note").value.trim();
    const chosen = this.#tags.filter((tag) => tag.ariaPressed === "true");
    return { note: typed.toWellFormed?.() ?? typed, tags: chosen.map((tag) => tag.dataset.value) };
  }

  #keepRemarks() {
    if (this.shown) this.keepDraft(this.shown[this.idField], this.draft);
  }

  withdraw(ids) {
    this.trail = this.trail.filter(({ pair }) => !ids?.includes(pair[this.idField]));
    super.withdraw(ids);
  }

  answeredElsewhere(answer) {
    this.trail = this.trail.filter(({ pair }) => pair[this.idField] !== answer[this.idField]);
    super.answeredElsewhere(answer);
  }

  refused(receipt, id) {
    this.trail = this.trail.filter(({ op_id }) => op_id !== receipt.op_id);
    super.refused(receipt, id);
  }

  // Drawing

  render() {
    const pair = this.lockedOut ? null : this.current;
    this.part("work").hidden = !pair;
    this.part("empty").hidden = Boolean(pair || this.lockedOut);
    if (!pair) this.part("empty").textContent = this.whyEmpty();
    if (pair !== this.shown) this.#show(pair);
    const last = this.trail.at(-1);
    const answer = last && this.say(nameOf(last.given));
    this.part("undo").disabled = !last || Boolean(this.panel);
    this.part("last").textContent = last ? this.say("last", { answer }) : "";
    this.part("paused").hidden = !this.#pause;
    this.part("pausedWhy").textContent = this.#pause;
    this.part("work").inert = Boolean(this.panel);
    this.part("controls").inert = Boolean(this.#pause);
    this.showStatus();
  }

  #show(pair) {
    if (this.shown) this.#drafts.set(this.shown, this.draft);
    this.shown = pair;
    this.painted = null;
    delete this.part("pair").dataset.painted;
    if (!pair) return;
    [pair.sentence1, pair.sentence2].forEach((sentence, side) => {
      const spans = pair.differences?.[side] ?? [];
      this.part(`sentence${side + 1}`).replaceChildren(...marked(sentence, spans));
      this.part(`source${side + 1}`).replaceChildren();
    });
    const { note = "", tags = [] } = this.#drafts.get(pair) ?? this.draftOf(pair[this.idField]) ?? pair;
    this.part("note").value = note;
    for (const tag of this.#tags) tag.ariaPressed = String(tags.includes(tag.dataset.value));
    this.#offerKeys(pair.asks_relation);
    this.part("sources").ariaPressed = "false";
    this.draw(pair);
    this.bringIntoView();
    // A key pressed before this frame was meant for the pair before, so it answers nothing.
    requestAnimationFrame(() => {
      if (this.shown !== pair) return;
      this.painted = pair;
      this.readingSince = performance.now();
      this.part("pair").dataset.painted = pair[this.idField];
    });
  }

  /** Scroll if the pair starts above the window, or ends behind the answers. */
  bringIntoView() {
    const { top, bottom } = this.part("pair").getBoundingClientRect();
    const answers = this.root.querySelector(".answers").getBoundingClientRect();
    if (top < 0 || (answers.height && bottom > answers.top)) this.root.scrollIntoView();
  }

  /** Show the pair's kind of answers. A change of kind stops the person, whose hand runs ahead. */
  #offerKeys(relations) {
    this.part("controls").dataset.asks = relations ? "relation" : "label";
    this.#relationKeys ??= relations;
    if (relations !== this.#relationKeys) this.#pause ??= this.say(relations ? "toRelations" : "toYesNo");
  }

  /** Outline the button of the answer that the pair already has. */
  markGiven(name) {
    for (const button of this.root.querySelectorAll('[data-do="answer"]')) {
      button.classList.toggle("given", button.dataset.value === name);
    }
  }

  // The other buttons

  writeNote() {
    this.part("note").focus();
  }

  toggleTag(_, button) {
    button.ariaPressed = String(button.ariaPressed !== "true");
    this.#keepRemarks();
  }

  toggleSources(_, button) {
    toggleSources(this, button);
  }

  /** Open the side panel on `name`, or close it if that is what it shows. */
  togglePanel(name) {
    this.panel = name && name !== this.panel ? name : null;
    showPanel(this, this.panel);
    this.render();
  }
}
