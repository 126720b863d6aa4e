// Ignores a second press of the same button: while the first is being handled, and for a moment
// after. Streamlit would run the page again, doing the work twice and losing the first result.
//
// Using anything else on the page in between ends the pause. A button that is meant to be pressed
// again and again, such as "Next page", has a key that starts with "again-".

if (!window.sanhIgnoresSecondPress) {
  window.sanhIgnoresSecondPress = true;
  const PAUSE_MS = 2000;
  const BUTTON = ":is(.stButton, .stFormSubmitButton) button";
  let last = null;

  // A rerun may draw the button anew, so it is known by its key and its words.
  const nameOf = (button) =>
    (button.closest(".stElementContainer")?.className.match(/st-key-\S+/)?.[0] ?? "") +
    button.textContent;

  const press = (event, button) => {
    const name = button && nameOf(button);
    if (!name || name.startsWith("st-key-again-")) {
      last = null;
    } else if (last?.name === name && performance.now() < last.until) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else {
      last = { name, until: Infinity };
    }
  };

  addEventListener("click", (event) => press(event, event.target.closest?.(BUTTON)), true);
  addEventListener("input", () => (last = null), true);
  // Enter in one of a form's fields submits it without a click.
  addEventListener(
    "keydown",
    (event) => {
      const form = event.target.matches?.(".stTextInput input, .stNumberInput input")
        && event.target.closest(".stForm");
      if (form && event.key === "Enter") press(event, form.querySelector(BUTTON));
    },
    true,
  );

  const STATE = "data-test-script-state";
  new MutationObserver(([{ target }]) => {
    if (last?.until === Infinity && target.getAttribute(STATE) === "notRunning") {
      last.until = performance.now() + PAUSE_MS;
    }
  }).observe(document.body, { subtree: true, attributeFilter: [STATE] });
}
