// What can be opened beside a pair: the source paragraphs, and the side panel.

import { call } from "./api.js";
import { element, sourceView } from "./text.js";

export async function toggleSources(screen, button) {
  const pair = screen.shown;
  if (!pair) return;
  const opening = button.ariaPressed !== "true";
  button.ariaPressed = String(opening);
  let views = [[], []];
  if (opening) {
    const missing = (why) => [element("div", "source quiet", screen.say(why))];
    views = await call(`${screen.supply.route}/${pair[screen.idField]}/sources`).then(
      ({ sources, hidden }) =>
        hidden ? [missing("sourcesHidden"), []] : sources.map((one) => (one ? [sourceView(one)] : missing("noSource"))),
      () => [missing("noReply"), []],
    );
  }
  if (screen.shown !== pair || button.ariaPressed !== String(opening)) return;
  views.forEach((view, side) => screen.part(`source${side + 1}`).replaceChildren(...view));
}

/** Open the side panel on the part called `name`, or close it for null. */
export function showPanel(screen, name) {
  screen.part("panel").hidden = !name;
  if (!name) return;
  screen.part("panelTitle").textContent = screen.say(name);
  for (const page of screen.part("panelBody").children) page.hidden = page.dataset.part !== name;
  screen.part("panelBody").focus({ preventScroll: true });
}
