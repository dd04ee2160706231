import type { ScriptError } from "../messages.ts";

type Script = HTMLScriptElement & { result?: unknown };

const PLACE = /\b(jsFunctions|jsExpressions\.\d+):(\d+)/;

/** Runs generated code, and says where it failed. */
export class Scripts {
  readonly #complain: (error: ScriptError) => void;
  #running: string | undefined;
  #isTrying = false;

  constructor(complain: (error: ScriptError) => void) {
    this.#complain = complain;
  }

  /** Runs code in the global scope, so that its declarations stay. Code with a top-level `await` can only run in a function. */
  run(code: string, source: string): { done: unknown; isGlobal: boolean } {
    const mayAwait = /\bawait\b/.test(code);
    this.#isTrying = mayAwait;
    const parsed = this.add(`document.currentScript.result=true;${code}`, source);
    this.#isTrying = false;
    if (parsed || !mayAwait) return { done: undefined, isGlobal: true };
    return { done: this.add(`document.currentScript.result=(async()=>{${code}\n})()`, source), isGlobal: false };
  }

  /** Whether code is well-formed. None of it runs. */
  parses(code: string, source: string): boolean {
    return Boolean(this.add(`document.currentScript.result=async()=>{${code}\n}`, source));
  }

  add(code: string, source: string): unknown {
    const script: Script = document.createElement("script");
    script.text = `${code}\n//# sourceURL=${source}`;
    this.#running = source;
    document.head.append(script);
    this.#running = undefined;
    script.remove();
    return script.result;
  }

  readonly onError = (event: ErrorEvent): void => {
    const didNotParse = this.#isTrying && !(document.currentScript as Script | null)?.result;
    if (didNotParse) event.preventDefault();
    else this.onThrown(event.error ?? event.message, event.lineno);
  };

  /** Only a syntax error has no stack to tell by. */
  readonly onThrown = (error: unknown, lineno?: number): void => {
    const [, source = this.#running, line = source && lineno] = PLACE.exec(String((error as Error)?.stack)) ?? [];
    this.#complain({ message: String(error), source, line: Number(line) || undefined });
  };
}
