// Turning key presses and taps into calls on a screen.
//
// A button names its method in `data-do`, and its shortcuts in `data-key`. A shortcut works only
// while its button can be seen and pressed; of two such buttons, the earlier one has it.

import { isComposing, isTyping, shortcut } from "./keys.js";

const DOUBLE_TAP_MS = 300;
const MOVES_ON = ["answer", "undo", "proceed"];

export function listen(screen, options) {
  const { root } = screen;
  let lastTap = -Infinity;
  const use = (button) => screen[button.dataset.do](button.dataset.value, button);

  function pressed(event) {
    if (!root.isConnected) return screen.close();
    const key = shortcut(event);
    const target = event.composedPath()[0];
    if (isTyping(event)) {
      const leaves = (key === "Enter" || key === "Escape") && !isComposing(event);
      if (leaves && root.contains(target)) {
        target.blur();
        screen.bringIntoView();
      }
      return;
    }
    if (key === "Enter" && target.matches?.("button, a, summary")) return;
    const button = [...root.querySelectorAll("button[data-key]:enabled")].find(
      (one) => one.dataset.key.split(" ").includes(key) && one.offsetParent && !one.closest("[inert]"),
    );
    if (!button || dialogIsOpen()) return;
    if (MOVES_ON.includes(button.dataset.do) && isCovered(screen.part("pair"))) return;
    event.preventDefault();
    // A link in the menu would keep the focus, and take the next Enter.
    if (!root.contains(target)) target.blur?.();
    if (!event.repeat) use(button);
  }

  function clicked(event) {
    const button = event.target.closest("button[data-do]:enabled");
    if (!button) return;
    if (event.detail > 0) button.blur(); // or Enter and Space would press it again
    if (MOVES_ON.includes(button.dataset.do)) {
      const twice = event.detail > 1 || event.timeStamp - lastTap < DOUBLE_TAP_MS;
      lastTap = event.timeStamp;
      if (twice) return;
    }
    use(button);
  }

  addEventListener("keydown", pressed, { ...options, capture: true });
  root.addEventListener("click", clicked, options);
}

function dialogIsOpen() {
  const overlays = document.querySelectorAll("dialog[open], [role=dialog], [role=menu]");
  return [...overlays].some((overlay) => overlay.getClientRects().length);
}

/** Whether something else lies over the middle of `node`, as the menu does in a narrow window. */
function isCovered(node) {
  const { left, right, top, bottom } = node.getBoundingClientRect();
  if (left === right) return false; // nothing is shown, so nothing is hidden
  const middle = (Math.max(top, 0) + Math.min(bottom, innerHeight)) / 2;
  return document.elementFromPoint((left + right) / 2, middle) !== node.getRootNode().host;
}
