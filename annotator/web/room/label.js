// The annotator's screen.

import { answerOf, nameOf } from "./answers.js";
import { mounting } from "./desk.js";
import { History } from "./history.js";
import { Screen } from "./screen.js";
import { pageLink } from "./text.js";

class LabelScreen extends Screen {
  /** A pair from the history that is shown again, in front of the queue. */
  revising = null;
  /** A practice pair that stays on screen for its feedback: {pair, op_id, given}. */
  lesson = null;
  /** The person's open rounds. */
  progress = null;
  #skippedPractice = new Set();
  #history = new History(this);
  #writingWaits = false;

  constructor(root, data) {
    super(root, data, { queue: "/queue", answers: "/labels", idField: "ticket", hold: 12 });
  }

  get current() {
    return this.lesson?.pair ?? this.revising ?? super.current;
  }

  answer(_, button) {
    const pair = this.answerable;
    if (!pair || this.lesson) return;
    const given = { ...answerOf(button), ...this.draft };
    const op_id = this.give(pair, given, button, { replaces: nameOf(pair) });
    if (!op_id) return;
    this.revising = null;
    if (pair.practice && given.answer === "skip") this.#skippedPractice.add(pair.ticket);
    if (pair.practice && (given.answer === "yes" || given.answer === "no")) {
      this.trail = []; // once the feedback has been seen, there is nothing to undo
      this.lesson = { pair, op_id, given };
      this.#teach(null);
    }
    this.moveOn(pair);
  }

  undo() {
    const last = this.trail.at(-1);
    if (!last) return;
    const { pair, given } = last;
    // A pair from the history came with an answer, and undoing its revision restores that.
    const { answer, relation, tags, note, guideline } = pair;
    const restored = answer ? { answer, relation, tags, note, guideline } : { answer: "undo" };
    if (!this.store(pair, { ...restored, replaces: nameOf(given) })) return;
    this.trail.pop();
    this.lesson = null;
    this.revising = answer ? { ...pair } : null;
    if (!answer) this.supply.putBack(pair);
    this.resume();
  }

  revise(pair) {
    this.lesson = null;
    this.revising = pair;
    this.togglePanel(null);
    this.resume();
  }

  /** Leave the feedback or the revision, and go on with the queue. */
  proceed() {
    this.lesson = this.revising = null;
    this.render();
  }

  draw(pair) {
    const percent = Math.round(100 * pair.hint);
    this.part("hint").textContent = pair.hint == null ? "" : this.say("hint", { percent });
    this.part("question").textContent = this.say(pair.asks_relation ? "whichRelation" : "question");
    this.part("revising").hidden = !pair.answer;
    if (pair.answer) {
      this.part("revisingText").textContent = this.say("revising", { answer: this.say(nameOf(pair)) });
    }
    this.markGiven(nameOf(pair));
  }

  render() {
    this.part("lesson").hidden = !this.lesson;
    this.part("controls").hidden = Boolean(this.lesson);
    super.render();
    if (this.#writingWaits && !this.current) this.part("empty").append(pageLink("/write", this.say("toWriting")));
  }

  withdraw(ids) {
    if (ids?.includes(this.revising?.ticket)) this.revising = null;
    if (ids?.includes(this.lesson?.pair.ticket)) this.lesson = null;
    super.withdraw(ids);
  }

  nothingLeft() {
    if (this.#writingWaits) return this.say("writingWaits");
    return this.say(this.progress.length ? "nothingLeft" : "noRound");
  }

  #teach(feedback) {
    const { given } = this.lesson;
    let verdict = "checking";
    if (feedback) {
      const sameRelation = !given.relation || !feedback.relation || given.relation === feedback.relation;
      verdict = feedback.answer !== given.answer ? "wrong" : sameRelation ? "right" : "partly";
    }
    const answer = feedback && this.say(nameOf(feedback));
    this.part("lesson").dataset.verdict = verdict;
    this.part("verdict").textContent = this.say(verdict, { answer });
    this.part("yours").textContent = this.say("yours", { answer: this.say(nameOf(given)) });
    this.part("explanation").textContent = feedback?.note ?? "";
  }

  // What the server says

  supplied(reply) {
    if (reply && (!this.progress || this.isLatest)) this.#learn(reply.progress);
    this.#writingWaits = reply?.writing_waits;
    super.supplied(reply);
  }

  received(reply, answers) {
    const receipt = reply.receipts.find(({ op_id }) => op_id === this.lesson?.op_id);
    if (receipt?.feedback) this.#teach(receipt.feedback);
    if (answers.length && this.panel === "history") this.#history.load();
    this.#learn(reply.progress);
    // A practice pair comes back after its first skip.
    for (const { answer, ticket } of answers) {
      if (answer === "skip" && this.#skippedPractice.delete(ticket)) this.supply.expect(ticket);
    }
    super.received(reply, answers);
  }

  /** Take in the open rounds, and put away the pairs of any that has closed. */
  #learn(progress) {
    const open = new Set(progress.map(({ name }) => name));
    const ended = new Set(this.progress?.map(({ name }) => name).filter((name) => !open.has(name)));
    this.progress = progress;
    if (!ended.size) return;
    const isOver = (pair) => ended.has(pair?.round);
    this.supply.pairs = this.supply.pairs.filter((pair) => !isOver(pair));
    this.trail = this.trail.filter(({ pair }) => !isOver(pair));
    if (isOver(this.revising)) this.revising = null;
    if (isOver(this.lesson?.pair)) this.lesson = null;
    if (isOver(this.shown)) this.interrupt(this.say("roundClosed", { name: this.roundTitle(this.shown.round) }));
    this.render();
    this.supply.topUp();
  }

  showStatus() {
    super.showStatus();
    const rounds = this.progress ?? [];
    const round = rounds.find(({ name }) => name === this.shown?.round) ?? rounds.at(-1);
    const format = new Intl.NumberFormat(this.data.language).format;
    this.part("progress").hidden = !round;
    this.part("practice").hidden = !this.shown?.practice;
    // The score stays in view after the last practice pair, for as long as that round is open.
    const score = round?.score ?? rounds.findLast((one) => one.score?.asked)?.score;
    this.part("score").hidden = !score?.asked;
    if (score) {
      this.part("score").textContent = this.say(score.relations_asked ? "scores" : "score", score);
    }
    if (!round) return;
    const share = Math.max(round.share, round.labelled);
    this.part("round").textContent = this.roundTitle(round.name);
    this.part("count").textContent = this.say("progress", {
      done: format(round.labelled),
      share: format(share),
    });
    Object.assign(this.part("bar"), { max: share || 1, value: round.labelled });
  }

  toggleHistory() {
    this.togglePanel("history");
    if (this.panel) this.#history.load();
  }

  olderHistory() {
    this.#history.load({ older: true });
  }
}

export default mounting(LabelScreen);
