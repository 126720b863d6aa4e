// Building the page from text. Strings only ever become text nodes, never markup.

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

export function pageLink(path, words) {
  return Object.assign(element("a", "onward", words), { href: path });
}

export function fill(message, values) {
  return message.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

/** `text` with its `spans` marked. Their offsets count code points, as Python's do. */
export function marked(text, spans) {
  const characters = Array.from(text);
  const pieces = [];
  let done = 0;
  for (const { start, end, kind } of spans) {
    pieces.push(characters.slice(done, start).join(""));
    pieces.push(element("mark", kind, characters.slice(start, end).join("")));
    done = end;
  }
  return [...pieces, characters.slice(done).join("")];
}

/** Where a sentence was published, with the sentence picked out of its paragraph. */
export function sourceView(source) {
  return element(
    "div",
    "source",
    element("div", "quiet", [source.outlet, source.title].filter(Boolean).join(" · ")),
    element("p", "", source.before, " ", element("strong", "", source.sentence), " ", source.after),
  );
}
