import { JsonRepairer } from "./json-repair.ts";
import { parseJson, STREAM_LIMITS } from "./limits.ts";

export interface ParsedJson {
  value: unknown;
  /** A description of each kind of repair that the text needed. */
  repairs: string[];
}

/** Whether `value`, the result of parsing arguments, shows that they were encoded twice. */
export function isEncodedObject(value: unknown): value is string {
  return typeof value === "string" && /^\s*\{/.test(value);
}

function parseWithRepair(text: string, jsonDepth: number): ParsedJson {
  try {
    return { value: parseJson(text, jsonDepth), repairs: [] };
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
  const repairer = new JsonRepairer();
  const json = repairer.write(text) + repairer.end();
  if (repairer.error) throw repairer.error;
  return { value: parseJson(json, jsonDepth), repairs: [...repairer.repairs] };
}

/**
 * Parses a tool call's arguments. Empty `text` is `{}`, and malformed JSON with one possible reading is repaired.
 * Throws if `text` is truncated or ambiguous, or nested deeper than `jsonDepth`.
 */
export function parseArguments(text: string, jsonDepth = STREAM_LIMITS.jsonDepth): ParsedJson {
  const parsed = parseWithRepair(text.trim() || "{}", jsonDepth);
  if (!isEncodedObject(parsed.value)) return parsed;
  const { value, repairs } = parseWithRepair(parsed.value, jsonDepth);
  return { value, repairs: [...parsed.repairs, "decoded arguments that were encoded twice", ...repairs] };
}

/** The value that `parseArguments` reads from `text`, or `undefined` if it throws. */
export function readArguments(text: string): unknown {
  try {
    return parseArguments(text).value;
  } catch {
    return undefined;
  }
}

/** Models often write a list or an object as a string of JSON. */
export function unquoted(value: unknown): unknown {
  return (typeof value === "string" && value.trim() ? readArguments(value) : undefined) ?? value;
}
