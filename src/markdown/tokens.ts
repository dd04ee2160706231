/**
 * Parsed markdown, ready to draw on any platform: references are decoded and URLs have passed the policy.
 * A string is text. Tokens are immutable, and one that did not change keeps its identity.
 */
export type Token = string | Branch;

export type Branch = { readonly children: readonly Token[] } & (
  | { readonly type: "paragraph" | "quote" | "rule" | "row" | "strong" | "em" | "del" | "codespan" | "break" }
  /** A block of raw HTML, to be shown as it was written. So is anything past a limit. */
  | { readonly type: "verbatim" }
  | { readonly type: "heading"; readonly level: number }
  /** Its child is its TeX. */
  | { readonly type: "math"; readonly isBlock: boolean }
  /** Its children are its lines. */
  | { readonly type: "code"; readonly language: string }
  /** Only a numbered list has a `start`. */
  | { readonly type: "list"; readonly start: number | undefined; readonly loose: boolean }
  /** Only a task has `checked`. */
  | { readonly type: "item"; readonly checked: boolean | undefined }
  /** Its children are the rows below `head`. */
  | { readonly type: "table"; readonly head: Branch }
  | { readonly type: "cell"; readonly header: boolean; readonly align: "left" | "center" | "right" | null }
  | { readonly type: "link"; readonly href: string; readonly title: string | undefined }
  /** Its children are its description. */
  | { readonly type: "image"; readonly src: string; readonly title: string | undefined }
);

/** Where a token sits: the index of its block, then of each child on the way down. */
export type Path = readonly [block: number, ...children: number[]];

export function tokenAt(blocks: readonly Token[], [index = 0, ...rest]: readonly number[]): Branch | undefined {
  const token = blocks[index];
  if (typeof token !== "object") return undefined;
  return rest.length ? tokenAt(token.children, rest) : token;
}

const INLINE = new Set<Branch["type"]>(["strong", "em", "del", "codespan", "link", "image", "math"]);

/** The words alone, with a line for each block, item and row. */
export function textOf(tokens: readonly Token[]): string {
  let text = "";
  for (const token of tokens) {
    if (typeof token === "string") text += token;
    else if (INLINE.has(token.type)) text += textOf(token.children);
    else text += `${blockText(token).trimEnd()}\n`;
  }
  return text;
}

function blockText(block: Branch): string {
  if (block.type === "code") return block.children.join("\n");
  if (block.type === "row") return block.children.map((cell) => textOf([cell]).trim()).join(", ");
  return textOf(block.type === "table" ? [block.head, ...block.children] : block.children);
}
