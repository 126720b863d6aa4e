// Word overlap as `vietnamese/spelling.py` counts it, so that the meter can follow the typing.

const INVISIBLE = /[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\u200e\u200f\u2060\ufeff]/g;
const TONE_ON_SECOND_VOWEL = /(?:o[àáãảạèéẽẻẹ]|(?<!q)u[ỳýỹỷỵ])(?![\p{L}\p{N}])/gu;

/** The syllables of `text`, in one spelling: hoà and hòa are the same. */
export function syllables(text) {
  const lowered = text.replace(INVISIBLE, "").toLowerCase().normalize("NFC").replaceAll("ð", "đ");
  const folded = lowered.replace(TONE_ON_SECOND_VOWEL, (vowels) => {
    const [first, second, tone] = vowels.normalize("NFD");
    return (first + tone + second).normalize("NFC");
  });
  return folded.match(/[\p{L}\p{N}]+/gu) ?? [];
}

export function wordOverlap(first, second) {
  const [own, theirs] = [first, second].map((text) => new Set(syllables(text)));
  const shared = [...own].filter((syllable) => theirs.has(syllable)).length;
  return shared && shared / (own.size + theirs.size - shared);
}
