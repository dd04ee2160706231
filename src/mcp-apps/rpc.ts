import { hasCode, messageOf, VitrineError } from "../protocol/errors.ts";
import { isObject, type JsonObject, own } from "../protocol/json.ts";

/** What each method does. It returns its result, or nothing for an empty one. */
export type Methods = Record<string, (params: JsonObject) => unknown>;

const METHOD_NOT_FOUND = -32601;
const INVALID_PARAMS = -32602;
const INTERNAL_ERROR = -32603;

export function invalidParams(message: string): VitrineError {
  return new VitrineError("invalid_arguments", message);
}

/** One end of JSON-RPC 2.0, whose other end may say anything. */
export class Rpc {
  readonly #post: (message: JsonObject) => void;
  readonly #methods: Methods;
  readonly #waiting = new Map<unknown, () => void>();

  constructor(post: (message: JsonObject) => void, methods: Methods) {
    this.#post = (message) => post({ jsonrpc: "2.0", ...message });
    this.#methods = methods;
  }

  notify(method: string, params: JsonObject): void {
    this.#post({ method, params });
  }

  /** Resolves at any reply, or after `patience` milliseconds without one. */
  request(method: string, patience: number): Promise<void> {
    const id = this.#waiting.size + 1;
    return new Promise((resolve) => {
      this.#waiting.set(id, resolve);
      setTimeout(resolve, patience);
      this.#post({ id, method, params: {} });
    });
  }

  async receive(message: unknown): Promise<void> {
    if (!isObject(message) || message.jsonrpc !== "2.0") return;
    const { id, method, params = {} } = message;
    if (typeof method !== "string") return this.#waiting.get(id)?.();
    const reply = await this.#answer(method, params);
    if (typeof id === "string" || typeof id === "number") this.#post({ id, ...reply });
  }

  async #answer(method: string, params: unknown): Promise<JsonObject> {
    const handle = own(this.#methods, method);
    if (!handle) return { error: { code: METHOD_NOT_FOUND, message: `This host has no method ${method}.` } };
    try {
      if (!isObject(params)) throw invalidParams("The params must be an object.");
      return { result: (await handle(params)) ?? {} };
    } catch (error) {
      const invalid = hasCode(error, "invalid_arguments");
      return { error: { code: invalid ? INVALID_PARAMS : INTERNAL_ERROR, message: messageOf(error) } };
    }
  }
}
