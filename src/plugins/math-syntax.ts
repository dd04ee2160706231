import type { MathToken } from "../markdown/lexer.ts";
import type { MathSyntax } from "../markdown/options.ts";

/** An opener on a line of its own holds, like a fence, until its closer or the end of the text. */
const BLOCK = /^ {0,3}(?:\$\$ *\n(.*?)(?:\$\$|$)|\\\[ *\n(.*?)(?:\\\]|$))/s;
const DISPLAY = /^(?:\$\$(.{1,2000}?)\$\$|\\\[(.{1,2000}?)\\\])/s;
/** Pandoc's rule, which leaves "$5 and $10" alone: no space inside either dollar sign, and no digit after the second. */
const INLINE = /^(?:\$(?!\s)((?:\\.|[^\\$\n`]){1,500})(?<!\s)\$(?!\d)|\\\((.{1,500}?)\\\))/s;

function read(source: string, pattern: RegExp, isBlock: boolean): MathToken | undefined {
  const [raw, dollars, brackets] = pattern.exec(source) ?? [];
  return raw === undefined ? undefined : { type: "math", raw, text: (dollars ?? brackets ?? "").trim(), isBlock };
}

/** Both ways in which models write maths: between dollar signs, and between LaTeX's brackets. */
export const MATH_SYNTAX: MathSyntax = {
  renderers: {},
  childTokens: {},
  block: [(source) => read(source, BLOCK, true)],
  inline: [(source) => read(source, DISPLAY, true) ?? read(source, INLINE, false)],
  // marked stops at a backslash by itself.
  startInline: [(source) => source.indexOf("$")],
};
