// Which key was pressed, whatever an input method makes of it.
//
// No letter is a shortcut, because Telex rewrites letters, and neither is Backspace, which UniKey
// sends to do so. While an input method composes, `key` is "Process" and only `code` tells.

const BY_CODE = {
  ArrowLeft: "1",
  ArrowRight: "2",
  Comma: ",",
  Period: ".",
  Slash: "?",
  Enter: "Enter",
  NumpadEnter: "Enter",
  Escape: "Escape",
};

/** The shortcut as the screen prints it, or null. */
export function shortcut(event) {
  if (event.altKey) return null;
  if (event.ctrlKey || event.metaKey) return event.code === "KeyZ" && !event.shiftKey ? "0" : null;
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code);
  // Keys that a program types, such as UniKey or an on-screen keyboard, have no code.
  return digit?.[1] ?? BY_CODE[event.code] ?? (event.code ? null : event.key);
}

export function isTyping(event) {
  const target = event.composedPath()[0];
  return target.isContentEditable || ["INPUT", "TEXTAREA", "SELECT"].includes(target.tagName);
}

/** Safari ends the composition before its last key arrives, and marks that key with 229. */
export function isComposing(event) {
  return event.isComposing || event.keyCode === 229;
}
