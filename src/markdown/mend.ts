import { padDelimiters } from "./cjk-emphasis.ts";
import type { BoundedLexer } from "./lexer.ts";

const MARK = /[*_~`[<&!\\]/;
/** A delimiter, escape, character reference, `<br>`, autolink or image that the next character may still change. */
const HALF_MARK = /(?:(?<![\\*_~])[*_~]{1,6}|(?<!\\)\\|&(?:#\w{0,7}|[a-z]{0,6})|<(?:br? ?\/?|ht{0,2}p?s?)?|(?<!\S)!)$/;
/** `[label`, then perhaps `]`, and then perhaps the start of `(address "title")` or of `[reference]`. */
const HALF_LINK = /(!?)\[([^[\]]*)(?:\](\((?:[^\s()]|\([^\s()]*\)|\([^\s()]*$)*(?: +(?:["'].*)?)?|\[[^\s[\]]*)?)?$/;
const HALF_AUTOLINK = /<(?=(?:https?|mailto):[^\s<>]*$)/;
/** Strict about what may open, so that `2*3`, `*.ts` and `port_name` never flash as emphasis. */
const OPENER =
  /(?<![A-Za-z\d*])(?:\*{2,3}(?=[^\s*])|\*(?=\p{L}))|(?<![\p{L}\p{N}_])_{1,3}(?=\p{L})|(?<!~)~~(?=[^\s~])/gu;

/** Stands for finished spans: a letter, so that a delimiter before it opens, but not one that `OPENER` takes for a word. */
const BLANK = "ß";
/** More unfinished constructs than this at once are left as they were written. */
const MAX_REPAIRS = 6;

/** Rewrites text that is still arriving as it will most likely end: open spans closed, half-written markup left out. */
export function mend(unfinished: string, lexer: BoundedLexer): string {
  let text = padDelimiters(unfinished.trimEnd());
  if (!MARK.test(text)) return text;
  for (let repairs = 0; repairs < MAX_REPAIRS; repairs++) {
    const loose = looseText(text, lexer);
    const repaired = closeCode(text, loose) ?? dropHalfLink(text, loose) ?? dropHalfMark(text, loose);
    if (repaired === undefined) return closeEmphasis(text, loose);
    text = repaired.trimEnd();
  }
  return text;
}

/** `text` with every finished span blanked out, so that any markup left in it is open. */
function looseText(text: string, lexer: BoundedLexer): string {
  return lexer
    .spans(text)
    .reduce((loose, { type, raw }) => loose + (type === "text" ? raw : BLANK.repeat(raw.length)), "");
}

function closeEmphasis(text: string, loose: string): string {
  const openers = loose.match(OPENER) ?? [];
  return openers.length > MAX_REPAIRS ? text : text + openers.reverse().join("");
}

function closeCode(text: string, loose: string): string | undefined {
  const opener = /`+/.exec(loose);
  if (!opener) return undefined;
  const before = text.slice(0, opener.index);
  const code = text.slice(opener.index + opener[0].length).replace(/(?<!`)`+$/, "");
  return code.trim() ? before + opener[0] + code + opener[0] : before;
}

function dropHalfLink(text: string, loose: string): string | undefined {
  const angle = text.search(HALF_AUTOLINK);
  if (loose[angle] === "<") return text.slice(0, angle) + text.slice(angle + 1);
  const link = HALF_LINK.exec(loose);
  if (!link) return undefined;
  const [, image, label = "", target] = link;
  const before = text.slice(0, link.index);
  const isIndex = /[\w\]]/.test(before.slice(-1)) && !image && !target?.startsWith("(");
  if (isIndex) return undefined;
  // A citation such as [1] keeps its brackets in the end, so it waits until it can be shown with them.
  if (image || /^\^?\d{0,3}$/.test(label)) return before;
  return before + text.slice(link.index + 1, link.index + 1 + label.length);
}

function dropHalfMark(text: string, loose: string): string | undefined {
  // Judged on the text itself, because `**bold*` is a finished span of the wrong kind.
  const start = text.search(HALF_MARK);
  return start < 0 || !MARK.test(loose) ? undefined : text.slice(0, start);
}
