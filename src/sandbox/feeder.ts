import type { Content } from "./content.ts";
import type { ToFrame } from "./messages.ts";

/** Sends one frame each part of a growing UI once, and its scripts only when all that they need is there. */
export class Feeder {
  #css = "";
  #html = "";
  #functions: string | undefined;
  #expressions: readonly string[] = [];
  readonly #send: (message: ToFrame) => void;

  constructor(send: (message: ToFrame) => void) {
    this.#send = send;
  }

  /** Whether the frame has all of the UI but perhaps some expressions. */
  get isClosed(): boolean {
    return this.#functions !== undefined;
  }

  /** Returns false, and sends nothing, if the content neither continues what the frame has nor is an edit of it. */
  feed({ css, html, jsFunctions, jsExpressions, isWhole }: Content): boolean {
    const isWritten = isWhole("html") && isWhole("jsFunctions");
    const continues = this.isClosed ? isWritten : html.slice(0, this.#html.length) === this.#html;
    if (!continues || this.#expressions.some((code, i) => code !== jsExpressions[i])) return false;
    if (css !== this.#css) this.#send({ type: "css", text: css });
    if (!this.isClosed) {
      if (html.length > this.#html.length) this.#send({ type: "html", text: html.slice(this.#html.length) });
      if (isWritten) this.#send({ type: "close", jsFunctions });
    } else if (html !== this.#html || jsFunctions !== this.#functions) this.#send({ type: "edit", html, jsFunctions });
    this.#css = css;
    this.#html = html;
    if (!isWritten) return true;

    this.#functions = jsFunctions;
    for (const [index, code] of jsExpressions.entries())
      if (index >= this.#expressions.length) this.#send({ type: "run", code, index });
    this.#expressions = jsExpressions;
    return true;
  }
}
