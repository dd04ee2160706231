import type { MarkedToken, Tokens } from "marked";
import { decodeReferences } from "./character-references.ts";
import { unpad } from "./cjk-emphasis.ts";
import { BoundedLexer, known, type MathToken } from "./lexer.ts";
import type { MathSyntax } from "./options.ts";
import type { Branch, Token } from "./tokens.ts";
import { imageUrl, linkUrl } from "./url-policy.ts";

/** The blocks of a finished text. */
export function parse(text: string, math?: MathSyntax): Branch[] {
  const lexer = new BoundedLexer(undefined, math);
  return toBlocks(lexer.blocks(unixLines(text)), lexer);
}

export function unixLines(text: string): string {
  return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
}

/** Turns marked's blocks into ours, reading their text on the way. */
export function toBlocks(lexed: readonly MarkedToken[], lexer: BoundedLexer): Branch[] {
  const blocks: Branch[] = [];
  for (const token of lexed) {
    const block = toBlock(token, lexer);
    if (block) blocks.push(block);
  }
  return blocks;
}

function toBlock(token: MarkedToken | MathToken, lexer: BoundedLexer): Branch | undefined {
  switch (token.type) {
    case "math":
      return { type: "paragraph", children: [toSpan(token)].flat() };
    case "paragraph":
    case "text": {
      // In a loose list, marked leaves a task's box in its text.
      const text = token.text.slice(token.tokens?.[0]?.raw.length).trim();
      return text ? { type: "paragraph", children: toSpans(lexer.spans(text)) } : undefined;
    }
    case "heading":
      return { type: "heading", level: token.depth, children: toSpans(lexer.spans(token.text)) };
    case "code": {
      const lines = token.text ? token.text.replace(/\n$/, "").split("\n") : [];
      return { type: "code", language: token.lang?.split(/\s/, 1)[0] ?? "", children: lines };
    }
    case "blockquote":
      return { type: "quote", children: toBlocks(known(token.tokens), lexer) };
    case "list": {
      const start = token.start === "" ? undefined : token.start;
      return { type: "list", start, loose: token.loose, children: toBlocks(token.items, lexer) };
    }
    case "list_item":
      return { type: "item", checked: token.checked, children: toBlocks(known(token.tokens), lexer) };
    case "table":
      return { type: "table", head: toRow(token.header, lexer), children: token.rows.map((row) => toRow(row, lexer)) };
    case "hr":
      return { type: "rule", children: [] };
    case "html":
      return { type: "verbatim", children: [token.text.trimEnd()] };
    default:
      return undefined;
  }
}

function toRow(cells: readonly Tokens.TableCell[], lexer: BoundedLexer): Branch {
  return {
    type: "row",
    children: cells.map(({ header, align, text }) => ({
      type: "cell",
      header,
      align,
      children: toSpans(lexer.spans(text)),
    })),
  };
}

/** Turns marked's spans into ours. Neighbouring text is joined, to keep the DOM small. */
export function toSpans(lexed: readonly MarkedToken[]): Token[] {
  const spans: Token[] = [];
  for (const span of lexed.flatMap(toSpan)) {
    if (typeof span === "string" && typeof spans.at(-1) === "string") spans[spans.length - 1] += span;
    else if (span) spans.push(span);
  }
  return spans;
}

function toSpan(token: MarkedToken | MathToken): Token | Token[] {
  switch (token.type) {
    case "math":
      return { type: "math", isBlock: token.isBlock, children: [unpad(token.text)] };
    case "text":
      return decode(token.raw);
    case "escape":
      return token.text;
    case "codespan":
      return { type: "codespan", children: [unpad(token.text)] };
    case "strong":
    case "em":
    case "del": {
      const children = toSpans(known(token.tokens));
      // Single tildes are far more often ranges, as in "5~10 or 20~30".
      return /^~[^~]/.test(token.raw) ? ["~", ...children, "~"] : { type: token.type, children };
    }
    case "link":
    case "image":
      return toReference(token);
    default:
      return token.type === "br" || /^<br ?\/?>$/i.test(token.raw) ? { type: "break", children: [] } : unpad(token.raw);
  }
}

/** A link or image whose address is refused leaves only its words. */
function toReference(token: Tokens.Link | Tokens.Image): Token | Token[] {
  const bare = token.type === "link" && token.autolink;
  const children = bare ? [unpad(token.text)] : toSpans(known(token.tokens));
  const address = bare ? unpad(token.href) : decode(token.href);
  const title = token.title ? decode(token.title) : undefined;
  if (token.type === "image") {
    const src = imageUrl(address);
    return src ? { type: "image", src, title, children } : children;
  }
  const href = linkUrl(address);
  return href ? { type: "link", href, title, children } : children;
}

function decode(text: string): string {
  return decodeReferences(unpad(text));
}
