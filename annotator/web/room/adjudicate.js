// The adjudicator's screen.

import { answerOf, badge, nameOf } from "./answers.js";
import { call } from "./api.js";
import { mounting } from "./desk.js";
import { Screen } from "./screen.js";
import { element } from "./text.js";

class AdjudicationScreen extends Screen {
  waiting = 0;
  /** How many of those are leased to other adjudicators. */
  elsewhere = 0;
  /** Pairs put off for now. They come back when the page is opened again. */
  #postponed = new Set();
  /** Pairs that stay in their pile although they were decided here, and so must be passed over. */
  #decided = new Set();

  constructor(root, data) {
    // Few are held ahead, because nobody else is given them meanwhile.
    super(root, data, { queue: "/cases", answers: "/rulings", idField: "pair", hold: 5 });
    this.pile = data.pair ? "chosen" : data.pile;
  }

  request() {
    const { pile, pair } = this.data;
    const release = [...this.#postponed, ...this.#decided].slice(-10000);
    return { ...super.request(), pile, pair, release };
  }

  /** Hand back the cases, so that a colleague need not wait for their leases to run out. */
  leave() {
    const release = this.supply.pairs.map(({ pair }) => pair);
    const request = { ...this.request(), count: 0, release };
    if (release.length) call("/cases", request, { keepalive: true }).catch(() => null);
  }

  answer(value, button) {
    const pair = this.answerable;
    if (!pair) return;
    const given = { ...answerOf(button), note: this.draft.note };
    if (value === "later") {
      this.#postponed.add(pair.pair);
      this.trail.push({ pair, given });
    } else if (!this.give(pair, given, button, { replaces: pair.decision, correction: pair.correction })) return;
    else if (this.pile === "decided" || this.pile === "chosen") this.#decided.add(pair.pair);
    else this.waiting -= 1;
    this.moveOn(pair);
  }

  undo() {
    const last = this.trail.at(-1);
    if (!last) return;
    const { pair, given } = last;
    if (given.answer === "later") this.#postponed.delete(pair.pair);
    else if (!this.store(pair, { answer: "undo", replaces: nameOf(given) })) return;
    else if (!this.#decided.delete(pair.pair)) this.waiting += 1;
    this.trail.pop();
    this.supply.putBack(pair);
    this.resume();
  }

  supplied(reply) {
    if (reply && this.isLatest && !this.outbox.size) ({ waiting: this.waiting, elsewhere: this.elsewhere } = reply);
    const { shown } = this;
    const taken = shown && reply?.gone.includes(shown.pair) && !reply.withdrawn.includes(shown.pair);
    if (taken && this.supply.drop(shown.pair)) {
      this.interrupt(this.say("taken", { number: shown.pair }));
    }
    super.supplied(reply);
  }

  refused(receipt, pair) {
    const link = element("a", "", this.say("openPair", { number: pair }));
    link.href = `${location.pathname}?pair=${pair}`;
    this.#decided.delete(pair);
    super.refused(receipt, pair);
    this.part("noticeText").append(" ", link);
  }

  showStatus() {
    super.showStatus();
    const count = new Intl.NumberFormat(this.data.language).format(Math.max(0, this.waiting));
    this.part("count").hidden = this.pile === "chosen";
    this.part("count").textContent = this.say(this.pile === "decided" ? "decided" : "waiting", { count });
    this.part("number").textContent = this.shown ? this.say("pairNumber", { number: this.shown.pair }) : "";
  }

  nothingLeft() {
    if (this.elsewhere) return this.say("withOthers", { count: this.elsewhere });
    if (this.#postponed.size) return this.say("onlyPostponed");
    const done = this.pile === "chosen" && this.#decided.size;
    return this.say(done ? "chosenDone" : `no_${this.pile}`, { number: this.data.pair });
  }

  draw(pair) {
    this.part("reason").textContent = this.say(`reason_${pair.reason}`);
    this.part("opinions").replaceChildren(...pair.opinions.map((opinion) => this.#opinion(opinion)));
    this.part("findings").replaceChildren(...pair.findings.map((text) => element("li", "", text)));
    this.part("findings").hidden = !pair.findings.length;
    this.markGiven(pair.decision);
  }

  #opinion(opinion) {
    const { annotator, answer, tags, note, is_ruling } = opinion;
    const discarded = is_ruling && answer === "broken";
    return element(
      "div",
      "opinion",
      element("strong", "", annotator ?? this.say("imported")),
      is_ruling ? element("span", "quiet", this.say("ruled")) : "",
      badge(this, discarded ? { answer: "discard" } : opinion),
      ...tags.map((tag) => element("span", "badge", this.say(tag))),
      element("p", "", note),
      // The relation above is turned to fit this screen, but a note's "upper" and "lower" are not.
      note && opinion.swapped ? element("p", "quiet", this.say("sawSwapped")) : "",
    );
  }
}

export default mounting(AdjudicationScreen);
