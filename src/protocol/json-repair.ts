// The `jsonrepair` package cannot be limited to unambiguous repairs: it completes truncated input and guesses at
// unescaped quotes. It also does not report what it changed.

const LITERALS = new Map([
  ["True", "true"],
  ["False", "false"],
  ["None", "null"],
]);
const WORD_CHARACTER = /[\p{L}\p{N}_$.+-]/u;
const WHITESPACE = /\s/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON strings must not contain these unescaped.
const PLAIN_TEXT = /[^"'\\\0-\x1f]+/y;
const MAX_KEY_LENGTH = 100;

type State = "structure" | "string" | "escape" | "slash" | "lineComment" | "blockComment" | "blockCommentStar";

const escapeText = (text: string): string => JSON.stringify(text).slice(1, -1);

/**
 * Translates malformed JSON that has one possible reading into JSON, incrementally and in linear time. It never adds a
 * bracket, a comma or a closing quote, so truncated input stays invalid. The caller must still parse the output.
 */
export class JsonRepairer {
  /** A description of each kind of repair made so far. */
  readonly repairs = new Set<string>();
  /** The first fault that has no single repair. It names the nearest preceding key. */
  error: SyntaxError | undefined;
  #state: State = "structure";
  #output = "";
  #depth = 0;
  /** A number, literal or unquoted key. It is buffered until the next token shows which. */
  #word = "";
  #hasPendingComma = false;
  #isAfterValue = false;
  #isInFenceHeader = false;
  /** The delimiter and the first characters of the latest string. */
  #quote = "";
  #stringPrefix = "";
  #key = "";
  readonly #apostropheForms = new Set<"plain" | "escaped">();
  readonly #backslashForms = new Set<"escape" | "literal">();

  /** Consumes `text` and returns the JSON that it completes. The output ends before the token that sets `error`. */
  write(text: string): string {
    let output = "";
    for (let index = 0; index < text.length && !this.error;) {
      PLAIN_TEXT.lastIndex = index;
      const token = (this.#state === "string" && PLAIN_TEXT.exec(text)?.[0]) || text.charAt(index);
      this.#readToken(token);
      if (!this.error) output += this.#output;
      this.#output = "";
      index += token.length;
    }
    return output;
  }

  /** Ends the input and returns the remaining JSON. */
  end(): string {
    if (this.#depth > 0 || this.#state === "string" || this.#state === "escape") this.#fail("the JSON is truncated");
    if (this.#state === "slash") this.#fail('unexpected "/"');
    this.#flushWord();
    return this.#output + (this.#hasPendingComma ? "," : "");
  }

  #fail(reason: string): void {
    this.error ??= new SyntaxError(`${this.#key && `${this.#key}: `}${reason}.`);
  }

  #readToken(token: string): void {
    if (this.#state === "structure") this.#readStructure(token);
    else if (this.#state === "string") this.#readString(token);
    else if (this.#state === "escape") this.#readEscape(token);
    else this.#readComment(token);
  }

  #readStructure(character: string): void {
    if (WORD_CHARACTER.test(character)) {
      if (this.#isInFenceHeader) return;
      if (!this.#word || this.#isAfterValue) this.#startValue(character);
      this.#word += character;
      return;
    }
    this.#isInFenceHeader = character === "`" && this.#depth === 0;
    this.#isAfterValue ||= this.#word !== "";
    if (this.#isInFenceHeader) this.repairs.add("removed a Markdown code fence");
    else if (character === "/") this.#state = "slash";
    else if (character === '"' || character === "'") this.#startString(character);
    else if (!WHITESPACE.test(character)) this.#readPunctuation(character);
  }

  #readPunctuation(character: string): void {
    const isClosing = character === "}" || character === "]";
    if (character === ":") this.#endKey();
    this.#flushWord();
    if (character === "{" || character === "[") {
      this.#startValue(character);
      this.#depth++;
    } else if (isClosing) {
      if (this.#hasPendingComma) this.repairs.add("removed a trailing comma");
      this.#depth--;
    } else if (this.#hasPendingComma || (character !== "," && character !== ":")) {
      this.#fail(`unexpected ${JSON.stringify(character)}`);
    }
    this.#isAfterValue = isClosing;
    this.#hasPendingComma = character === ",";
    if (!this.#hasPendingComma) this.#output += character;
  }

  #startValue(character: string): void {
    this.#flushWord();
    if (this.#isAfterValue)
      this.#fail(`unexpected ${JSON.stringify(character)} after a value; a comma is missing or a quote is unescaped`);
    if (this.#hasPendingComma) this.#output += ",";
    this.#hasPendingComma = false;
    this.#isAfterValue = false;
  }

  #flushWord(): void {
    const literal = LITERALS.get(this.#word);
    if (literal) this.repairs.add(`read ${this.#word} as ${literal}`);
    this.#output += literal ?? this.#word;
    this.#word = "";
  }

  #endKey(): void {
    this.#key = (this.#word || this.#stringPrefix).slice(0, MAX_KEY_LENGTH);
    if (!this.#word) return;
    this.repairs.add("quoted a key");
    this.#word = `"${this.#word}"`;
  }

  #startString(quote: string): void {
    this.#startValue(quote);
    if (quote === "'") this.repairs.add("replaced single quotes");
    this.#state = "string";
    this.#quote = quote;
    this.#stringPrefix = "";
    this.#apostropheForms.clear();
    this.#output += '"';
  }

  #readString(token: string): void {
    if (token === "\\") this.#state = "escape";
    else if (token === this.#quote) this.#endString();
    else {
      if (token === "'") this.#apostropheForms.add("plain");
      if (token < " ") this.repairs.add("escaped a control character in a string");
      if (this.#stringPrefix.length < MAX_KEY_LENGTH) this.#stringPrefix += token;
      this.#output += token < " " || token === '"' ? escapeText(token) : token;
    }
  }

  #readEscape(character: string): void {
    this.#state = "string";
    if (character === '"') this.#output += '\\"';
    else if (character === "'") {
      if (this.#quote === '"') this.repairs.add("read \\' as '");
      this.#apostropheForms.add("escaped");
      this.#output += character;
    } else if ("\\/bfnrtu".includes(character)) {
      this.#backslashForms.add("escape");
      this.#output += `\\${character}`;
    } else {
      // In JavaScript and Python these start a character code or continue a line.
      if ("x0\r\n".includes(character)) this.#fail(`the backslash before ${JSON.stringify(character)} is ambiguous`);
      this.repairs.add("kept the backslash of an invalid escape");
      this.#backslashForms.add("literal");
      this.#output += escapeText(`\\${character}`);
    }
  }

  #endString(): void {
    // In "C:\new\docs", `\d` shows that `\n` may not be a newline.
    if (this.#backslashForms.size > 1) this.#fail("a backslash is ambiguous; write each literal backslash as \\\\");
    // In "alert('it\'s')", the backslash may be part of the value.
    if (this.#apostropheForms.size > 1) this.#fail("\\' is ambiguous; write ' or \\\\'");
    this.#state = "structure";
    this.#isAfterValue = true;
    this.#output += '"';
  }

  #readComment(character: string): void {
    // In "<a href="//host">", what looks like a comment is the rest of a string.
    if (character === this.#quote) this.#fail("a comment contains a quote, or a quote is unescaped");
    if (this.#state === "slash") {
      if (character !== "/" && character !== "*") this.#fail('unexpected "/"; a quote may be unescaped');
      this.repairs.add("removed a comment");
      this.#state = character === "*" ? "blockComment" : "lineComment";
    } else if (this.#state === "lineComment") {
      if (character === "\n" || character === "\r") this.#state = "structure";
    } else if (this.#state === "blockCommentStar" && character === "/") this.#state = "structure";
    else this.#state = character === "*" ? "blockCommentStar" : "blockComment";
  }
}
