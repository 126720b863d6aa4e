// An answer is shown and compared by one name: its relation if it has one, or else the answer.

import { element } from "./text.js";

/** The name of what is said in `given`, or "none" for a pair without an answer. */
export function nameOf(given) {
  return given.relation ?? given.answer ?? "none";
}

/** What an answer button says, as the API takes it. */
export function answerOf(button) {
  const { value, label } = button.dataset;
  return label ? { answer: label, relation: value } : { answer: value };
}

export function badge(screen, given) {
  return element("span", `badge ${given.answer}`, screen.say(nameOf(given)));
}
