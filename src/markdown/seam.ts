import type { MarkedToken, Tokens } from "marked";
import { type BoundedLexer, known } from "./lexer.ts";
import { toSpans } from "./parse.ts";
import type { Branch, Token } from "./tokens.ts";

/** A cut through an unfinished text, between what can no longer change and what must be lexed again. */
export interface Seam {
  readonly frozen: readonly Token[];
  /** How many levels the cut runs through: 0 between blocks, 1 between a list's items, 2 inside an item, and so on. */
  readonly depth: number;
  /** Markdown that reopens those levels, with a fence's first line or a table's header, and goes on from the cut. */
  readonly rest: string;
}

/** An item or paragraph shorter than this is lexed whole. */
const LONG = 1500;
/** How much of a long paragraph stays open, for spans that have yet to close. */
const OPEN_TEXT = 500;

/** Cuts as late as is safe. `tokens` are `lexed`, converted. */
export function cut(lexed: readonly MarkedToken[], tokens: readonly Token[], lexer: BoundedLexer): Seam {
  const index = lexed.findLastIndex(({ type }) => type !== "space");
  const open = lexed[index];
  const last = tokens.at(-1);
  const source = rawOf(lexed.slice(Math.max(index, 0)));
  // A definition leaves no token behind.
  if (!open || open.type === "def" || typeof last !== "object") return { frozen: tokens, depth: 0, rest: source };
  const inner = cutInside(open, source, last.children, lexer);
  if (!inner?.frozen.length) return { frozen: tokens.slice(0, -1), depth: 0, rest: source };
  return { frozen: tokens.with(-1, { ...last, children: inner.frozen }), depth: inner.depth + 1, rest: inner.rest };
}

/** Undoes a cut: `rest` is the seam's rest, parsed, with whatever has been added to it since. */
export function join(frozen: readonly Token[], rest: readonly Token[], depth: number): readonly Token[] {
  const before = frozen.at(-1);
  const [after] = rest;
  if (!depth || typeof before !== "object" || typeof after !== "object" || before.type !== after.type)
    return frozen.concat(rest);
  const children = join(before.children, after.children, depth - 1);
  const loosened = after.type === "list" && after.loose;
  const whole: Branch = { ...before, ...(loosened && { loose: true }), children };
  return frozen.with(-1, whole).concat(rest.slice(1));
}

function cutInside(
  open: MarkedToken,
  source: string,
  children: readonly Token[],
  lexer: BoundedLexer,
): Seam | undefined {
  // marked trims a container, but the blank lines after it decide what the next line belongs to.
  const reopen = (seam: Seam | undefined, wrap = (rest: string) => rest) =>
    seam && { ...seam, rest: wrap(seam.rest).trimEnd() + source.slice(source.trimEnd().length) };

  switch (open.type) {
    case "code":
      return cutLines(source, open.codeBlockStyle ? 0 : 1, children);
    case "table":
      return cutLines(source, 2, children);
    case "list":
      return reopen(cut(open.items, children, lexer));
    case "blockquote":
      return reopen(cut(known(open.tokens), children, lexer), (rest) => `> ${rest.replaceAll("\n", "\n> ")}`);
    case "list_item": {
      const [marker, bullet = ""] = /^ *(\S+)(?: +(?=\S)|\n)/.exec(open.raw) ?? [];
      if (source.length < LONG || !marker || marker.length > bullet.length + 4) return undefined;
      // The bullet gets a line of its own, so that what follows it cannot shift the item's indent.
      const indent = (rest: string) => `\n${rest}`.replaceAll("\n", "\n".padEnd(marker.length + 1));
      return reopen(
        cut(known(open.tokens), children, lexer),
        (rest) => bullet.padStart(marker.length - 1) + indent(rest),
      );
    }
    case "paragraph":
    case "text":
      return source.length < LONG ? undefined : reopen(cutParagraph(open, lexer));
    default:
      return undefined;
  }
}

/** For blocks that have a child per line, below a lead of fixed height. */
function cutLines(source: string, lead: number, children: readonly Token[]): Seam {
  const frozen = children.slice(0, -1);
  return { frozen, depth: 0, rest: source.split("\n").toSpliced(lead, frozen.length).join("\n") };
}

/** Cuts in plain text, before a word, where the rest cannot be taken for another kind of block. */
function cutParagraph({ text, tokens }: Tokens.Paragraph | Tokens.Text, lexer: BoundedLexer): Seam | undefined {
  const spans = lexer.spans(text.slice(tokens?.[0]?.raw.length));
  const source = rawOf(spans);
  let start = source.length;
  for (const [index, { type, raw }] of [...spans.entries()].reverse()) {
    start -= raw.length;
    const candidate =
      type === "text" && start + OPEN_TEXT < source.length && raw.slice(0, source.length - OPEN_TEXT - start);
    const head = candidate && /^.*[\s。，、](?=\p{L})/su.exec(candidate)?.[0];
    if (!head) continue;
    const frozen = toSpans([...spans.slice(0, index), { type: "text", raw: head, text: head }]);
    return { frozen, depth: 0, rest: source.slice(start + head.length) };
  }
  return undefined;
}

function rawOf(lexed: readonly MarkedToken[]): string {
  return lexed.reduce((source, { raw }) => source + raw, "");
}
