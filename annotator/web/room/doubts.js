// Signs that a written sentence is a slip or no real attempt. The writer is asked, never stopped.

const SYLLABLE = /^(ngh?|nh|ch|gh|kh|ph|qu|t[hr]|[bcdđghklmnprstvx])?[aeiouy]{1,4}(ch|ng|nh|[cmnpt])?$/;
const FEWEST_WORDS = 4;
const SHORTEST_PART = 0.4;

function wordsOf(text) {
  return text.normalize("NFC").match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

function looksVietnamese(word) {
  return SYLLABLE.test(word.normalize("NFD").replace(/\p{M}/gu, ""));
}

/** Whether two texts differ by one letter that was added, dropped or changed. */
function oneLetterApart(one, other) {
  let [start, end] = [0, 0];
  const shorter = Math.min(one.length, other.length);
  while (start < shorter && one[start] === other[start]) start += 1;
  while (start + end < shorter && one.at(-1 - end) === other.at(-1 - end)) end += 1;
  const changed = [one, other].map((text) => text.slice(start, text.length - end));
  return changed.every((part) => /^\p{L}?$/u.test(part)) && changed.some(Boolean);
}

/** The name of the first doubt about `written`, with the values of its message, or null. */
export function doubtAbout(given, written) {
  const lower = (text) => wordsOf(text.toLowerCase());
  const known = new Set(given.flatMap(lower));
  const shortest = Math.min(...given.map((text) => wordsOf(text).length));
  for (const [side, text] of written.entries()) {
    if (text === given[side]) continue;
    const own = lower(text);
    // Names and numbers may be anything.
    const odd = wordsOf(text).filter((word) => /^\p{Ll}+$/u.test(word) && !known.has(word) && !looksVietnamese(word));
    if (odd.length) return ["hasOddWords", { words: odd.slice(0, 5).join(", ") }];
    if (own.length < Math.min(shortest, Math.max(FEWEST_WORDS, SHORTEST_PART * shortest))) return ["isShort"];
    if (!own.some((word) => known.has(word))) return ["isUnrelated"];
  }
  const [before, after] = [given, written].map((texts) => texts.flatMap(lower).join(" "));
  return oneLetterApart(before, after) ? ["isTypo"] : null;
}
