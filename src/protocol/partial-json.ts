import { JSONParser, type ParsedElementInfo } from "@streamparser/json";
import { isEncodedObject } from "./arguments.ts";
import type { JsonObject } from "./json.ts";
import { JsonRepairer } from "./json-repair.ts";
import { STREAM_LIMITS } from "./limits.ts";

type Step = { key: string | number | undefined; value: unknown };

/** Copies the containers that the parser is still writing to, from the inside out. Finished values are shared. */
function snapshot({ stack, parent, key, value }: ParsedElementInfo): unknown {
  const open: Step[] = [...stack.slice(1), ...(parent ? [{ key, value: parent }] : [])];
  return open.reduceRight<unknown>((child, { key, value: container }) => {
    const whole = key === undefined || child === undefined;
    if (!Array.isArray(container))
      return whole ? { ...(container as JsonObject) } : { ...(container as JsonObject), [key]: child };
    const copy = container.slice();
    if (!whole) copy[key as number] = child;
    return copy;
  }, value);
}

/**
 * Follows a growing JSON text. Each character is parsed once, and a value that is finished keeps its identity. At the
 * first syntax error, parsing restarts once through a `JsonRepairer`.
 */
export class PartialJson {
  /** The keys of the outermost object whose values are whole. */
  readonly finished = new Set<string>();
  /** The last whole item of a list in the outermost object. */
  lastItem: unknown;
  #parser = this.#start();
  #repairer: JsonRepairer | undefined;
  #text = "";
  #value: unknown;
  #latest: ParsedElementInfo | undefined;

  /** Takes the whole text so far, and starts afresh if that does not continue the last. */
  read(text: string): unknown {
    // Comparing a slice is a memcmp, where startsWith goes character by character.
    if (text.slice(0, this.#text.length) !== this.#text) {
      this.#parser = this.#start();
      this.#repairer = undefined;
      this.#text = "";
      this.#value = undefined;
    }
    const added = text.slice(this.#text.length);
    this.#text = text;
    return this.#parse(added);
  }

  /** Takes more text, and returns the value so far. After a fault that has no repair, that stays as it was. */
  write(added: string): unknown {
    this.#text += added;
    return this.#parse(added);
  }

  #parse(added: string): unknown {
    try {
      this.#parser?.write(this.#repairer?.write(added) ?? added);
    } catch {
      if (!this.#repairer) return this.#restartWithRepair(this.#text);
      this.#parser = undefined;
    }
    const latest = this.#latest;
    this.#latest = undefined;
    if (!latest) return this.#value;
    this.#value = snapshot(latest);
    return !latest.partial && isEncodedObject(this.#value) ? this.#restartWithRepair(this.#value) : this.#value;
  }

  #restartWithRepair(text: string): unknown {
    this.#parser = this.#start();
    this.#repairer = new JsonRepairer();
    return this.#parse(text);
  }

  #start(): JSONParser | undefined {
    this.finished.clear();
    const parser = new JSONParser({ emitPartialTokens: true, emitPartialValues: true });
    parser.onValue = (info) => {
      if (info.stack.length > STREAM_LIMITS.jsonDepth) throw new RangeError("Nested too deeply");
      if (info.stack.length === 1 && !info.partial) this.finished.add(String(info.key));
      if (info.stack.length === 2 && !info.partial) this.lastItem = info.value;
      this.#latest = info;
    };
    return parser;
  }
}
