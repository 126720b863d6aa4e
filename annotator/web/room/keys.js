// Which key was pressed, whatever an input method makes of it.
//
// No letter is a shortcut, because Telex rewrites letters, and neither is Backspace, which UniKey
// sends to do so. While an input method composes, `key` is "Process" and only `code` tells.

const BY_CODE = {
  ArrowLeft: "←",
  ArrowRight: "→",
  Backquote: "~",
  NumpadAdd: "~",
  Comma: ",",
  Period: ".",
  Slash: "?",
  Enter: "Enter",
  NumpadEnter: "Enter",
  Escape: "Escape",
};
const UNNAMED = ["Process", "Unidentified"];

/** The shortcut as the screen prints it, or null. */
export function shortcut({ key, code, altKey, ctrlKey, metaKey, shiftKey }) {
  if (altKey) return null;
  if (ctrlKey || metaKey) return code === "KeyZ" && !shiftKey ? "0" : null;
  // Some layouts have this key elsewhere.
  if (key === "`" || key === "~") return "~";
  // Keys that a program types, such as UniKey or an on-screen keyboard, have no code.
  if (!code) return key;
  const [, row, digit] = /^(Digit|Numpad)(\d)$/.exec(code) ?? [];
  // With NumLock off the keypad moves the cursor, and nobody can tell which was meant.
  if (row === "Numpad" && key !== digit && !UNNAMED.includes(key)) return null;
  const name = digit ?? BY_CODE[code] ?? null;
  // Shift selects text, so it counts only where the shortcut is typed with it.
  return !shiftKey || key === digit || name === "?" || name === "~" ? name : null;
}

export function isTyping(event) {
  const target = event.composedPath()[0];
  return target.isContentEditable || ["INPUT", "TEXTAREA", "SELECT"].includes(target.tagName);
}

/** Safari ends the composition before its last key arrives, and marks that key with 229. */
export function isComposing(event) {
  return event.isComposing || event.keyCode === 229;
}
