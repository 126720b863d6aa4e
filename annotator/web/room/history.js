// My answers: the list from which an annotator picks a pair to answer again.

import { badge } from "./answers.js";
import { call } from "./api.js";
import { element } from "./text.js";

const HISTORY_RETRY_MS = 2000;

export class History {
  #retry = 0;
  #next = null;

  /** `screen.revise(pair)` hears which pair was chosen. */
  constructor(screen) {
    this.screen = screen;
  }

  async load({ older = false } = {}) {
    const list = this.screen.part("entries");
    const remark = (word) => element("p", "quiet", this.screen.say(word));
    const page = await call(`/labels?limit=30${older ? `&after=${this.#next}` : ""}`).catch(() => null);
    clearTimeout(this.#retry);
    if (!page) {
      const again = () => this.screen.panel === "history" && !this.screen.closed && this.load();
      this.#retry = setTimeout(again, HISTORY_RETRY_MS);
      return list.replaceChildren(remark("unreachable"));
    }
    if (!older) list.replaceChildren();
    list.append(...page.items.map((pair) => this.#entry(pair)));
    if (!list.children.length) list.append(remark("noHistory"));
    this.#next = page.next;
    this.screen.part("older").hidden = !page.next;
  }

  #entry(pair) {
    const sentences = [pair.sentence1, pair.sentence2].map((text) => element("span", "", text));
    const entry = element("button", "entry", badge(this.screen, pair), ...sentences);
    entry.addEventListener("click", () => this.screen.revise(pair));
    return entry;
  }
}
