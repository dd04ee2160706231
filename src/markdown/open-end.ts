import type { Links, MarkedToken } from "marked";
import { BoundedLexer, known } from "./lexer.ts";
import { mend } from "./mend.ts";
import type { MathSyntax } from "./options.ts";
import { toBlocks } from "./parse.ts";
import type { Branch } from "./tokens.ts";

/** The markers of the quotes and items that a line is in, or opens. */
const CONTAINERS = /^(?:[ \t>]|(?:[-+*]|\d{1,9}[.)])[ \t])*/;
/** A fence that may be closing, or whose language may not be whole. */
const HALF_FENCE = /^(?:`+|~+|(?:```|~~~)`*[^`]+)$/;
/** What could still become a marker, a rule, an underline, a table's delimiter row, a task's box or a definition. */
const UNDECIDED =
  /^(?:[-+*_=#|:\s]*|\d{1,9}[.)]|\[[ xX]\]?\s*|\[[^\]]+\]:\s*(?:https?:\S*(?: +["'(].*| +)?|h?t{0,2}p?s?))$/;
/** A line of cells that is waiting for its delimiter row. */
const HALF_TABLE = /(?:^|\n)[ \t]*\|.*$/;

/** The blocks of a text that is still arriving, with its last line shown as it will end, or else held back. */
export function parseUnfinished(text: string, definitions: Links, math?: MathSyntax): Branch[] {
  const lineStart = text.lastIndexOf("\n") + 1;
  let source = text;
  let lexer = new BoundedLexer(definitions, math);
  let lexed = lexer.blocks(source);
  if (lineStart < text.length && isUndecided(text.slice(lineStart), lexed)) {
    source = text.slice(0, lineStart);
    lexer = new BoundedLexer(definitions, math);
    lexed = lexer.blocks(source);
  }
  mendLastText(lexed, source, lexer);
  return toBlocks(lexed, lexer);
}

function isUndecided(line: string, lexed: readonly MarkedToken[]): boolean {
  const content = line.replace(CONTAINERS, "");
  if (HALF_FENCE.test(content)) return true;
  if (content && lastLeaf(lexed)?.type === "code") return false;
  // A bare number is an ordinary word, except where it may be about to number an item.
  if (/^\d{1,4}$/.test(content)) return content === "1" || lexed.slice(-3).some(({ type }) => type === "list");
  return UNDECIDED.test(content);
}

/** Mends, in place, the text that the next character would be added to. */
function mendLastText(lexed: readonly MarkedToken[], source: string, lexer: BoundedLexer): void {
  const leaf = lastLeaf(lexed);
  const lineEnded = source.endsWith("\n");
  if (leaf?.type === "paragraph" || leaf?.type === "text") {
    const blockEnded = lineEnded && /\n[ \t>]*\n$/.test(source);
    if (!blockEnded) leaf.text = mend(leaf.text.trimEnd().replace(HALF_TABLE, ""), lexer);
  } else if (!lineEnded) {
    const open =
      leaf?.type === "table" ? leaf.rows.at(-1)?.findLast((cell) => cell.text) : leaf?.type === "heading" && leaf;
    if (open) open.text = mend(open.text, lexer);
  }
}

function lastLeaf(lexed: readonly MarkedToken[]): MarkedToken | undefined {
  const last = lexed.findLast(({ type }) => type !== "space");
  if (last?.type === "list") return lastLeaf(last.items);
  return last?.type === "list_item" || last?.type === "blockquote" ? lastLeaf(known(last.tokens)) : last;
}
