// The adjudicator's screen.

import { Screen, mounting } from "./screen.js";
import { element } from "./text.js";

class AdjudicationScreen extends Screen {
  waiting = 0;
  /** Pairs put off for now. They come back when the page is opened again. */
  #postponed = new Set();
  /** Deciding a decided pair leaves it in its pile, so the server must be told to pass it. */
  #decidedAgain = new Set();

  constructor(root, data) {
    super(root, data, { queue: "/cases", answers: "/rulings", idField: "pair" });
  }

  request() {
    return { ...super.request(), pile: this.data.pile };
  }

  unsent() {
    return [...super.unsent(), ...this.#postponed, ...this.#decidedAgain];
  }

  answer(answer, button) {
    const pair = this.painted;
    if (!pair) return;
    const note = this.note;
    if (answer === "later") this.#postponed.add(pair.pair);
    else if (!this.store(pair, { answer, note })) return;
    else if (this.data.pile === "decided") this.#decidedAgain.add(pair.pair);
    else this.waiting -= 1;
    this.flash(button);
    this.trail.push({ pair, answer, note });
    this.supply.remove(pair.pair);
    this.render();
    this.supply.topUp();
  }

  undo() {
    const last = this.trail.at(-1);
    if (!last) return;
    if (last.answer === "later") this.#postponed.delete(last.pair.pair);
    else if (!this.store(last.pair, { answer: "undo" })) return;
    else if (!this.#decidedAgain.delete(last.pair.pair)) this.waiting += 1;
    this.trail.pop();
    this.supply.putBack({ ...last.pair, note: last.note });
    this.render();
  }

  supplied(reply) {
    if (reply && !this.outbox.size) this.waiting = reply.waiting;
    super.supplied(reply);
  }

  showStatus() {
    super.showStatus();
    this.part("count").textContent = this.say("waiting", { count: Math.max(0, this.waiting) });
  }

  nothingLeft() {
    return this.#postponed.size ? this.say("onlyPostponed") : this.say(`no_${this.data.pile}`);
  }

  draw(pair) {
    this.part("reason").textContent = this.say(`reason_${pair.reason}`);
    this.part("opinions").replaceChildren(...pair.opinions.map((opinion) => this.#opinion(opinion)));
    this.part("findings").replaceChildren(...pair.findings.map((text) => element("li", "", text)));
    this.part("findings").hidden = !pair.findings.length;
  }

  #opinion({ annotator, answer, tags, note, is_ruling }) {
    return element(
      "div",
      "opinion",
      element("strong", "", annotator ?? this.say("imported")),
      is_ruling ? element("span", "quiet", this.say("ruled")) : "",
      element("span", `badge ${answer}`, this.say(answer)),
      ...tags.map((tag) => element("span", "badge", this.say(tag))),
      element("p", "", note),
    );
  }
}

export default mounting(AdjudicationScreen);
