// Word overlap as the server counts it, so that the meter can follow the typing.

const TONES = /[\u0300\u0301\u0303\u0309\u0323]/g;

/** The syllables of `text`, in one spelling: hoà and hòa are the same. */
export function syllables(text) {
  const found = text.toLowerCase().replaceAll("ð", "đ").normalize("NFD").match(/[\p{L}\p{M}\p{N}]+/gu);
  return (found ?? []).map((one) => one.replace(TONES, "") + (one.match(TONES) ?? []).join(""));
}

export function wordOverlap(first, second) {
  const [own, theirs] = [first, second].map((text) => new Set(syllables(text)));
  const shared = [...own].filter((syllable) => theirs.has(syllable)).length;
  return shared && shared / (own.size + theirs.size - shared);
}
