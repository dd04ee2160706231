import type { Links } from "marked";
import { jsonEqual } from "../protocol/json.ts";
import { BoundedLexer } from "./lexer.ts";
import { parseUnfinished } from "./open-end.ts";
import type { MathSyntax } from "./options.ts";
import { parse, toBlocks, unixLines } from "./parse.ts";
import { cut, join } from "./seam.ts";
import type { Token } from "./tokens.ts";

/** A text's blocks at one moment. */
export interface Snapshot {
  readonly blocks: readonly Token[];
  /** This many leading blocks stay as they are for the rest of the edition. */
  readonly settled: number;
  /** Changes when the text is replaced or finished, which may change any block. */
  readonly edition: number;
}

/** How much the tail grows between cuts. Cutting costs a lex of its own. */
const CUT_EVERY = 120;
/** An unfinished line of this length has shown what kind of line it is. */
const DECIDED_LINE = 80;

/** Parses a growing text, lexing only its tail. */
export class MarkdownStream {
  #snapshot: Snapshot = { blocks: [], settled: 0, edition: 0 };
  #text = "";
  #tail: Tail | undefined;
  readonly #math: MathSyntax | undefined;

  constructor(math?: MathSyntax) {
    this.#math = math;
  }

  /** Takes the whole text so far. Blocks that did not change keep their identity. */
  read(text: string, streaming: boolean): Snapshot {
    const previous = this.#snapshot;
    const seen = this.#text;
    // Half of a CRLF or of a surrogate pair waits for the other half.
    this.#text = streaming && /[\r\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(0, -1) : text;
    if (this.#text === seen && streaming === Boolean(this.#tail)) return previous;

    if (!streaming) {
      // One lex of the whole makes the end exact: a late definition, for one, reaches back into settled blocks.
      this.#tail = undefined;
      const blocks = parse(text, this.#math);
      return this.#publish(0, blocks, blocks.length, previous.edition + 1);
    }
    // Comparing a slice is a memcmp, where startsWith goes character by character.
    if (this.#tail && text.slice(0, seen.length) === seen) {
      const { blocks, settled } = this.#tail.append(this.#text.slice(seen.length));
      return this.#publish(previous.settled, blocks, settled, previous.edition);
    }
    this.#tail = new Tail(this.#math);
    const { blocks, settled } = this.#tail.append(this.#text);
    return this.#publish(0, blocks, settled, previous.edition + 1);
  }

  #publish(kept: number, fresh: readonly Token[], newlySettled: number, edition: number): Snapshot {
    const old = this.#snapshot.blocks;
    const shared = fresh.map((block, index) => {
      const before = old[kept + index];
      return before && jsonEqual(before, block) ? before : block;
    });
    this.#snapshot = { blocks: old.slice(0, kept).concat(shared), settled: kept + newlySettled, edition };
    return this.#snapshot;
  }
}

/** The part of a text that has not settled. */
class Tail {
  #source = "";
  #nextCut = CUT_EVERY;
  /** The finished part of the block that the last cut ran through, if any. */
  #frozen: readonly Token[] = [];
  #depth = 0;
  #definitions: Links = Object.create(null);
  readonly #math: MathSyntax | undefined;

  constructor(math: MathSyntax | undefined) {
    this.#math = math;
  }

  /** Returns the blocks that had not settled before, and how many of them now have. */
  append(text: string): { blocks: readonly Token[]; settled: number } {
    this.#source += unixLines(text);
    const settled = this.#source.length < this.#nextCut ? [] : this.#cut();
    const open = join(this.#frozen, parseUnfinished(this.#source, this.#definitions, this.#math), this.#depth);
    return { blocks: settled.concat(open), settled: settled.length };
  }

  /** Moves the seam forward, and returns the blocks that are left behind whole. */
  #cut(): readonly Token[] {
    const source = this.#source;
    const lineStart = source.lastIndexOf("\n") + 1;
    const end = source.length - lineStart < DECIDED_LINE ? lineStart : source.length;
    const lexer = new BoundedLexer(this.#definitions, this.#math);
    const lexed = lexer.blocks(source.slice(0, end));
    const seam = cut(lexed, toBlocks(lexed, lexer), lexer);
    const frozen = join(this.#frozen, seam.frozen, this.#depth);
    // The last definition is still in the tail, and may not be whole.
    for (const token of lexed.slice(0, -1)) if (token.type === "def") this.#definitions[token.tag] ??= token;

    this.#source = seam.rest + source.slice(end);
    this.#nextCut = this.#source.length + CUT_EVERY;
    // A cut that froze nothing leaves the last seam where it was.
    if (seam.frozen.length) this.#depth = seam.depth;
    this.#frozen = this.#depth ? frozen.slice(-1) : [];
    return this.#depth ? frozen.slice(0, -1) : frozen;
  }
}
