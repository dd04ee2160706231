import { Lexer, type Links, type MarkedToken, type Token } from "marked";
import { padDelimiters } from "./cjk-emphasis.ts";
import type { MathSyntax } from "./options.ts";

/** Quotes, lists, emphasis and links nested deeper than this are shown as text. */
export const MAX_DEPTH = 24;
/**
 * Pairing delimiters and brackets is quadratic. A paragraph with more of them than this is read a sentence at a time, and
 * so are crowded ones that together would cost as much. A sentence with that many is shown as text.
 */
export const MAX_MARKS = 2000;
const CROWDED = 100;
/** A text whose blocks would take more passes over it than this is shown as text. Each level of nesting takes one. */
const MAX_PASSES = 32;

const SENTENCE_END = /(?<=[.!?]\s|[。！？])(?=\p{L})/u;
const MARKUP = /[*_~`[<\\@$\n]|:\/\/|www\.|mailto:|xmpp:/i;

export interface MathToken {
  type: "math";
  raw: string;
  text: string;
  isBlock: boolean;
}

/** marked's lexer within limits, and in two steps, so that a block's text can be mended before it is read. */
export class BoundedLexer extends Lexer {
  #depth = 0;
  #blockBudget = 0;
  #pairBudget = MAX_MARKS ** 2;

  /** @param definitions Those of the text that came before. */
  constructor(definitions?: Links, math?: MathSyntax) {
    super(math ? { gfm: true, extensions: math } : { gfm: true });
    Object.assign(this.tokens.links, definitions);
  }

  /** The blocks of `source`, with their text unread. */
  blocks(source: string): MarkedToken[] {
    this.#blockBudget = MAX_PASSES * (source.length + 1000);
    try {
      return known(this.blockTokens(source, []));
    } catch {
      // Over budget, or a regular expression ran out of stack.
      return [verbatim(source)];
    }
  }

  /** The spans in one block's text. */
  spans(text: string): MarkedToken[] {
    if (!MARKUP.test(text)) return [literal(text)];
    if (!this.#canPair(text)) {
      const sentences = text.split(SENTENCE_END);
      return sentences.length > 1 ? sentences.flatMap((sentence) => this.spans(sentence)) : [literal(text)];
    }
    // An unclosed <a> in one block must not stop the next block's links.
    this.state.inLink = false;
    try {
      return known(this.inlineTokens(padDelimiters(text)));
    } catch {
      return [literal(text)];
    }
  }

  override blockTokens<T extends Token[]>(source: string, tokens: T, clipped?: boolean): T {
    this.#spend(source.length);
    if (this.#depth > MAX_DEPTH) tokens.push(verbatim(source));
    else this.#nested(() => super.blockTokens(source, tokens, clipped));
    return tokens;
  }

  override inlineTokens(text: string): Token[] {
    return this.#depth > MAX_DEPTH ? [literal(text)] : this.#nested(() => super.inlineTokens(text));
  }

  /** Short rows are padded to the header's width, so a few kilobytes could ask for millions of cells. */
  override inline(text: string, tokens?: Token[]): Token[] {
    if (!text) this.#spend(MAX_PASSES);
    return super.inline(text, tokens);
  }

  #spend(characters: number): void {
    this.#blockBudget -= characters;
    if (this.#blockBudget < 0) throw new RangeError("Too costly to lex");
  }

  #canPair(text: string): boolean {
    const marks = text.length > CROWDED ? text.split(/[*_~`[<]/, MAX_MARKS + 2).length - 1 : 0;
    if (marks <= CROWDED) return true;
    if (marks ** 2 > this.#pairBudget) return false;
    this.#pairBudget -= marks ** 2;
    return true;
  }

  #nested<T>(lex: () => T): T {
    this.#depth++;
    try {
      return lex();
    } finally {
      this.#depth--;
    }
  }
}

/** marked's types allow for the tokens of extensions, and the only one is `MathToken`. */
export function known(tokens: Token[]): MarkedToken[] {
  return tokens as MarkedToken[];
}

function literal(raw: string): MarkedToken {
  return { type: "text", raw, text: raw };
}

function verbatim(raw: string): MarkedToken {
  return { type: "html", raw, text: raw, block: true, pre: false };
}
