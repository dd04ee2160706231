const CJK = /[\u1100-\u11ff\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef\u{20000}-\u{3ffff}]/u;
const PUNCTUATION = /[\p{P}\p{S}]/u;
/** Counts as punctuation, and means nothing in text. */
const PAD = "\ufffc";

/**
 * CommonMark refuses a delimiter between punctuation and a letter, as in `**注意：**出航`, expecting a space that
 * these scripts never write. Padding the letter's side lets it through. A tokenizer extension could do the same, but
 * would turn off marked's guards against quadratic input.
 */
export function padDelimiters(text: string): string {
  if (!CJK.test(text)) return text;
  return text.replace(/([^\s*~])(\*+|~~)(?=([^\s*~]))/gu, (match, before: string, run: string, after: string) => {
    const closing = PUNCTUATION.test(before);
    if (closing === PUNCTUATION.test(after) || !CJK.test(before + after)) return match;
    return closing ? match + PAD : before + PAD + run;
  });
}

export function unpad(text: string): string {
  return text.includes(PAD) ? text.replaceAll(PAD, "") : text;
}
