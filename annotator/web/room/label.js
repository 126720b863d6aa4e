// The annotator's screen.

import { call } from "./api.js";
import { Screen, mounting } from "./screen.js";
import { element } from "./text.js";

class LabelScreen extends Screen {
  /** A pair from the history that is shown again, in front of the queue. */
  revising = null;
  /** A practice pair that stays on screen for its feedback: {pair, op_id, answer}. */
  lesson = null;
  progress = null;
  #receipts = 0;
  #receiptsWhenAsked = 0;
  #historyNext = null;

  constructor(root, data) {
    super(root, data, { queue: "/queue", answers: "/labels", idField: "ticket" });
  }

  get current() {
    return this.lesson?.pair ?? this.revising ?? super.current;
  }

  get tagButtons() {
    return [...this.root.querySelectorAll('[data-do="toggleTag"]')];
  }

  answer(answer, button) {
    const pair = this.painted;
    if (!pair || this.lesson) return;
    const chosen = this.tagButtons.filter((tag) => tag.ariaPressed === "true");
    const given = { answer, tags: chosen.map((tag) => tag.dataset.value), note: this.note };
    const op_id = this.store(pair, given);
    if (!op_id) return;
    this.flash(button);
    this.trail.push({ pair, ...given });
    this.revising = null;
    this.supply.remove(pair.ticket);
    if (pair.practice && (answer === "yes" || answer === "no")) {
      this.lesson = { pair, op_id, answer };
      this.#teach(null);
    }
    this.render();
    this.supply.topUp();
  }

  undo() {
    const last = this.trail.at(-1);
    if (!last) return;
    const { pair, tags, note } = last;
    // A pair from the history came with an answer, and undoing its revision restores that.
    const restored = { answer: pair.answer, tags: pair.tags, note: pair.note };
    if (!this.store(pair, pair.answer ? restored : { answer: "undo" })) return;
    this.trail.pop();
    this.lesson = null;
    this.revising = pair.answer ? { ...pair } : null;
    if (!pair.answer) this.supply.putBack({ ...pair, tags, note });
    this.render();
  }

  toggleTag(_, button) {
    button.ariaPressed = String(button.ariaPressed !== "true");
  }

  /** Leave the feedback or the revision, and go on with the queue. */
  proceed() {
    this.lesson = this.revising = null;
    this.render();
  }

  draw(pair) {
    for (const tag of this.tagButtons) {
      tag.ariaPressed = String(pair.tags?.includes(tag.dataset.value) ?? false);
    }
    for (const button of this.root.querySelectorAll('[data-do="answer"]')) {
      button.classList.toggle("given", button.dataset.value === pair.answer);
    }
    const percent = Math.round(100 * pair.hint);
    this.part("hint").textContent = pair.hint == null ? "" : this.say("hint", { percent });
    this.part("round").textContent = pair.round;
    this.part("practice").hidden = !pair.practice;
    this.part("revising").hidden = !pair.answer;
    if (pair.answer) {
      this.part("revisingText").textContent = this.say("revising", { answer: this.say(pair.answer) });
    }
  }

  render() {
    this.part("lesson").hidden = !this.lesson;
    this.part("controls").hidden = Boolean(this.lesson);
    super.render();
  }

  nothingLeft() {
    return this.say(this.progress.length ? "nothingLeft" : "noRound");
  }

  #teach(feedback) {
    const verdict = !feedback ? "checking" : feedback.answer === this.lesson.answer ? "right" : "wrong";
    this.part("lesson").dataset.verdict = verdict;
    this.part("verdict").textContent = this.say(verdict, {
      answer: feedback && this.say(feedback.answer),
    });
    this.part("explanation").textContent = feedback?.note ?? "";
  }

  // What the server says

  request() {
    this.#receiptsWhenAsked = this.#receipts;
    return super.request();
  }

  supplied(reply) {
    // Progress that came with a receipt in the meantime may be the newer.
    if (reply && (!this.progress || this.#receipts === this.#receiptsWhenAsked)) {
      this.progress = reply.progress;
    }
    if (reply && reply.guideline > this.data.guidelineVersion) {
      this.notify(this.say("guidelineChanged"));
      this.rerun();
    }
    super.supplied(reply);
  }

  received(reply) {
    this.#receipts += 1;
    this.progress = reply.progress;
    const receipt = reply.receipts.find(({ op_id }) => op_id === this.lesson?.op_id);
    if (receipt?.feedback) this.#teach(receipt.feedback);
    if (!this.part("panel").hidden && !this.part("history").hidden) this.#loadHistory();
    super.received(reply);
  }

  showStatus() {
    super.showStatus();
    const rounds = this.progress ?? [];
    const round = rounds.find(({ name }) => name === this.shown?.round) ?? rounds.at(-1);
    this.part("progress").hidden = !round;
    if (!round) return;
    const format = new Intl.NumberFormat(this.data.language).format;
    const share = Math.max(round.share, round.labelled);
    this.part("round").textContent = round.name;
    this.part("count").textContent = this.say("progress", {
      done: format(round.labelled),
      share: format(share),
    });
    Object.assign(this.part("bar"), { max: share || 1, value: round.labelled });
  }

  // History

  toggleHistory() {
    this.togglePanel("history");
    if (!this.part("panel").hidden) this.#loadHistory();
  }

  olderHistory() {
    this.#loadHistory(this.#historyNext);
  }

  async #loadHistory(after = null) {
    const list = this.part("entries");
    const page = await call(`/labels?limit=30${after ? `&after=${after}` : ""}`).catch(() => null);
    if (!page) return list.replaceChildren(element("p", "quiet", this.say("unreachable")));
    if (!after) list.replaceChildren();
    list.append(...page.items.map((pair) => this.#entry(pair)));
    if (!list.children.length) list.append(element("p", "quiet", this.say("noHistory")));
    this.#historyNext = page.next;
    this.part("older").hidden = !page.next;
  }

  #entry(pair) {
    const entry = element(
      "button",
      "entry",
      element("span", `badge ${pair.answer}`, this.say(pair.answer)),
      element("span", "", pair.sentence1),
      element("span", "", pair.sentence2),
    );
    entry.addEventListener("click", () => {
      this.lesson = null;
      this.revising = pair;
      this.togglePanel(null);
      this.render();
    });
    return entry;
  }
}

export default mounting(LabelScreen);
