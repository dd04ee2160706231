import type { Lexer } from "marked";
import type { ViewNode } from "../view/nodes.ts";
import type { Highlight } from "./highlighter.ts";

/** Tokenizers for marked, which make tokens of the type `math`. */
export type MathSyntax = NonNullable<Lexer["options"]["extensions"]>;

/** What `vitrine/katex` and `vitrine/shiki` make. Its members are not for use elsewhere. */
export interface MarkdownPlugin {
  readonly math?: { readonly syntax: MathSyntax; draw(tex: string, isBlock: boolean): ViewNode };
  /** In place of the built-in highlighter. `find` may read signals, and `load` is called in a browser only. */
  readonly code?: { load(language: string): void; find(language: string): Highlight | undefined };
}

export interface MarkdownOptions {
  /** Origins whose images load unasked. */
  allowOrigins: readonly string[];
  /**
   * Frames a code block, and is called once for each. `body` is the `<pre>`, which redraws itself. `code()` reads the
   * source through a signal, so only a view that calls it redraws as the block grows.
   */
  codeBlock(block: { language: string; code: () => string; body: ViewNode }): ViewNode;
  /** All of them in one. */
  plugins?: MarkdownPlugin | undefined;
  /** The label of the button that stands for a blocked image. */
  loadImageLabel(host: string): string;
}
