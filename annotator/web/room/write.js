// The writer's screen. A draft stays in localStorage until the server has stored its pair.

import { call } from "./api.js";
import { Desk, mounting } from "./desk.js";
import { doubtAbout } from "./doubts.js";
import { draftKey } from "./outbox.js";
import { isComposing } from "./keys.js";
import { syllables, wordOverlap } from "./overlap.js";
import { element, marked, pageLink } from "./text.js";

const SIDES = [1, 2];
// A second tap or press within this time was meant for the task before.
const SETTLING_MS = 300;

class WritingScreen extends Desk {
  shown = null;
  #shownAt = 0;
  #asked = null;

  constructor(root, data) {
    // Few are held ahead, because nobody else is given them meanwhile.
    super(root, data, { queue: "/writing/queue", answers: "/writing", idField: "ticket", hold: 3 });
    this.fields = SIDES.map((side) => this.part(`draft${side}`));
  }

  start() {
    const { root, options } = this;
    root.addEventListener("keydown", (event) => this.#pressed(event), options);
    root.addEventListener("input", () => this.#edited(), options);
    root.addEventListener("click", (event) => this.#clicked(event), options);
    addEventListener("resize", () => this.#measure(), options);
    this.#restoreDrafts();
    super.start();
  }

  #pressed(event) {
    // Streamlit has shortcuts of its own, and cannot see that this is a text field.
    event.stopPropagation();
    if (!this.fields.includes(event.target) || isComposing(event)) return;
    const offered = !this.part("offer").hidden && !event.shiftKey;
    const actions = { Enter: "save", Tab: offered && "acceptCut", Escape: !this.#touched && "skip" };
    if (!actions[event.key]) return;
    event.preventDefault();
    if (!event.repeat) this[actions[event.key]]();
  }

  #clicked(event) {
    this[event.target.closest("button[data-do]")?.dataset.do]?.();
  }

  // The draft

  get #texts() {
    return this.fields.map(({ value }) => value.toWellFormed?.() ?? value);
  }

  get #touched() {
    return String(this.#texts) !== String(startOf(this.shown));
  }

  get #doubt() {
    return doubtAbout([this.shown.sentence1, this.shown.sentence2], this.#texts);
  }

  /** Put the drafts first that were left unsent, even if their round has closed since. */
  #restoreDrafts() {
    const [prefix, unsent] = [draftKey(this.data.owner, ""), this.unsent()];
    for (const key of Object.keys(localStorage).filter((one) => one.startsWith(prefix))) {
      const { task, texts } = JSON.parse(localStorage.getItem(key));
      if (!task || unsent.includes(task.ticket)) continue;
      if (String(texts) === String(startOf(task))) localStorage.removeItem(key);
      else this.supply.putBack(task);
    }
    if (this.current) this.notify(this.say("draftKept"));
  }

  /** Ask before `action`, unless that was just asked about this very text. */
  #confirmed(action, question) {
    const asked = String([action, this.shown.ticket, this.#texts]);
    if (this.#asked?.about === asked) return performance.now() - this.#asked.at > SETTLING_MS;
    this.#asked = { about: asked, at: performance.now() };
    this.part("question").textContent = question;
    this.part("question").hidden = false;
    return false;
  }

  #forgetQuestion() {
    this.#asked = null;
    this.part("question").hidden = true;
  }

  #fill(texts) {
    this.fields.forEach((field, side) => (field.value = texts[side]));
    const field = this.fields[1];
    field.focus({ preventScroll: true });
    field.setSelectionRange(field.value.length, field.value.length);
  }

  #edited() {
    this.keepDraft(this.shown.ticket, { task: this.shown, texts: this.#texts });
    this.#forgetQuestion();
    this.#measure();
  }

  // The buttons

  acceptCut() {
    this.#fill(offerOf(this.shown));
    this.#edited();
  }

  startAgain() {
    this.#fill(startOf(this.shown));
    this.#edited();
  }

  save() {
    const words = (texts) => texts.map((text) => syllables(text).join(" ")).sort();
    const [first, second] = words(this.#texts);
    const unchanged = String([first, second]) === String(words([this.shown.sentence1, this.shown.sentence2]));
    if (unchanged && this.#justShown) return;
    const problem = !first ? "isEmpty" : unchanged ? "isUnchanged" : first === second && "areAlike";
    if (problem) return this.notify(this.say(problem));
    const given = words([this.shown.sentence1, this.shown.sentence2]);
    const isHalf = this.shown.kind === "square" && (given.includes(first) || given.includes(second));
    if (isHalf) return this.notify(this.say("changeBoth"));
    const doubt = this.#doubt;
    if (doubt && !this.#confirmed("save", `${this.say(...doubt)} ${this.say("saveAnyway")}`)) return;
    const [sentence1, sentence2] = this.#texts;
    this.#edited();
    if (this.#send({ sentence1, sentence2 })) this.#moveOn();
  }

  skip() {
    if (this.#justShown) return;
    if (this.#touched && !this.#confirmed("skip", this.say("skipAnyway"))) return;
    // Leaving a revision keeps the pair as it was stored.
    if (!this.shown.written && !this.#send({ skip: true })) return;
    this.keepDraft(this.shown.ticket, null);
    this.#moveOn();
  }

  get #justShown() {
    return performance.now() - this.#shownAt < SETTLING_MS;
  }

  #send(answer) {
    return this.store(this.shown, { ...answer, guideline: undefined });
  }

  #moveOn() {
    this.dismiss();
    this.supply.remove(this.shown.ticket);
    this.render();
    this.supply.topUp();
  }

  async toggleOwn() {
    const list = this.part("own");
    list.hidden = !list.hidden;
    this.part("toggleOwn").ariaPressed = String(!list.hidden);
    if (list.hidden) return;
    list.replaceChildren(this.say("loading"));
    const reply = await call("/writing").catch(() => null);
    const about = this.say(!reply ? "noReply" : reply.tasks.length ? "ownAbout" : "noOwn");
    const entries = (reply?.tasks ?? []).map((task) => {
      const entry = element("button", "entry", ...task.written.map((text) => element("span", "", text)));
      entry.onclick = () => {
        this.toggleOwn();
        this.supply.putBack(task);
        this.render();
      };
      return entry;
    });
    list.replaceChildren(element("p", "quiet", about), ...entries);
  }

  // The server's replies

  supplied(reply) {
    if (reply && (!this.progress || this.isLatest)) this.progress = reply.progress;
    // The round is full or closed. A draft is still taken, but there is no point in a new one.
    const { shown } = this;
    const needless = reply?.gone.includes(shown?.ticket) && !reply.withdrawn.includes(shown.ticket);
    if (needless && !this.#touched) this.supply.drop(shown.ticket);
    super.supplied(reply);
  }

  received(reply, answers) {
    this.progress = reply.progress;
    super.received(reply, answers);
    const isWanted = ({ name, written, size }) => name === this.shown?.round && written < size;
    if (this.shown && !this.progress.some(isWanted)) this.supply.refresh();
  }

  refused(receipt, ticket) {
    this.notify(receipt.detail);
    const draft = this.draftOf(ticket);
    if (draft) this.#bringBack(draft.task);
  }

  /** A refused pair comes back at once or, if the writer has begun another, after that one. */
  #bringBack(task) {
    const begun = this.shown && this.#touched && this.shown;
    this.supply.putBack(task);
    if (begun) this.supply.putBack(begun);
  }

  // Drawing

  nothingLeft() {
    return this.say(this.progress?.length ? "nothingLeft" : "noRound");
  }

  render() {
    const task = this.lockedOut ? null : this.current;
    this.part("work").hidden = !task;
    this.part("empty").hidden = Boolean(task || this.lockedOut);
    if (!task) this.part("empty").replaceChildren(this.whyEmpty(), pageLink("/label", this.say("toLabelling")));
    if (task !== this.shown) this.#show(task);
    const round = this.progress?.find(({ name }) => name === task?.round) ?? this.progress?.[0];
    this.part("progress").hidden = !round;
    if (round) {
      this.part("round").textContent = this.roundTitle(round.name);
      this.part("count").textContent = this.say("progress", round);
      Object.assign(this.part("bar"), { max: round.size, value: round.written });
    }
    this.showStatus();
  }

  #show(task) {
    this.shown = task;
    this.#forgetQuestion();
    delete this.part("pair").dataset.painted;
    if (!task) return;
    const both = ["square", "equalise"].includes(task.kind);
    [task.sentence1, task.sentence2].forEach((sentence, side) => {
      const original = this.part(`sentence${side + 1}`);
      original.replaceChildren(...marked(sentence, task.unmatched?.[side] ?? []));
      original.classList.toggle("above", both);
      original.hidden = !both && side === 1;
      this.fields[side].hidden = !both && side === 0;
      this.fields[side].ariaLabel = this.say(`field${side + 1}`);
    });
    const cut = offerOf(task)?.filter((text, side) => text !== startOf(task)[side]) ?? [];
    this.part("cut").replaceChildren(...cut.map((text) => element("p", "", text)));
    this.part("accept").textContent = this.say(task.suggestion ? "acceptChange" : "acceptCut");
    this.part("overlap").hidden = task.kind === "square";
    this.part("kind").textContent = this.say(task.kind);
    this.part("instruction").textContent = task.instruction;
    this.part("skip").textContent = this.say(task.written ? "keep" : "skip");
    this.#fill(this.draftOf(task.ticket)?.texts ?? startOf(task));
    this.#measure();
    this.readingSince = this.#shownAt = performance.now();
    this.part("pair").dataset.painted = task.ticket;
  }

  /** Fit the fields to their text, and show the overlap beside its target. */
  #measure() {
    if (!this.shown) return;
    for (const field of this.fields) {
      field.style.height = "auto";
      field.style.height = `${field.scrollHeight + 2}px`;
    }
    const { overlap_under: under, overlap_over: over, written } = this.shown;
    const overlap = wordOverlap(...this.#texts);
    const percent = (share) => `${Math.round(100 * share)}%`;
    Object.assign(this.part("goal").style, { left: percent(over ?? 0), right: percent(1 - (under ?? 1)) });
    this.part("needle").style.left = percent(overlap);
    const met = this.#touched && (under ? overlap < under : overlap > over);
    this.part("overlap").dataset.met = met && !this.#doubt;
    const figures = { overlap: percent(overlap), target: percent(under ?? over) };
    this.part("reading").textContent = this.say(under ? "aimUnder" : "aimOver", figures);
    this.part("offer").hidden = !offerOf(this.shown) || Boolean(written) || this.#touched;
    this.part("skipKey").hidden = this.#touched;
    this.part("startAgain").hidden = !this.#touched;
  }
}

function offerOf(task) {
  return task.suggestion ?? task.cut;
}

function startOf(task) {
  return task.written ?? [task.sentence1, task.sentence2];
}

export default mounting(WritingScreen);
