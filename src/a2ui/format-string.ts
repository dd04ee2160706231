import type { JsonObject } from "../protocol/json.ts";

const MAX_NESTING = 32;
const KEYWORDS = new Map<string, unknown>([
  ["true", true],
  ["false", false],
  ["null", null],
]);
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r" };

/** Splits a `formatString` template into text and the bindings and calls in its `${…}`. A malformed one stays text. */
export function parseTemplate(template: string): unknown[] {
  let at = 0;

  function take(pattern: RegExp): string | undefined {
    pattern.lastIndex = at;
    const match = pattern.exec(template);
    if (match) at = pattern.lastIndex;
    return match ? (match[1] ?? match[0]) : undefined;
  }

  function expect(pattern: RegExp): string {
    const found = take(pattern);
    if (found === undefined) throw new SyntaxError("Malformed expression");
    return found;
  }

  function expression(depth: number): unknown {
    if (depth > MAX_NESTING) throw new SyntaxError("Nested too deeply");
    take(/\s*/y);
    if (take(/\$\{/y)) return closed(depth + 1);
    const quoted = take(/'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"/sy);
    if (quoted) return quoted.slice(1, -1).replace(/\\(.)/gs, (_, escaped: string) => ESCAPES[escaped] ?? escaped);
    const word = expect(/[^\s(){}:,'"$]+/y);
    if (/^-?\d+(\.\d+)?$/.test(word)) return Number(word);
    if (!take(/\s*\(/y)) return KEYWORDS.has(word) ? KEYWORDS.get(word) : { path: word };
    const args: JsonObject = Object.create(null);
    while (!take(/\s*\)/y)) {
      const name = expect(/\s*(\w+)\s*:/y);
      args[name] = expression(depth + 1);
      take(/\s*,/y);
    }
    return { call: word, args };
  }

  function closed(depth: number): unknown {
    const value = expression(depth);
    expect(/\s*\}/y);
    return value;
  }

  const parts: unknown[] = [];
  while (at < template.length) {
    const start = at;
    try {
      parts.push(take(/\\(\$\{)/y) ?? (take(/\$\{/y) ? closed(0) : expect(/.[^$\\]*/sy)));
    } catch {
      return [...parts, template.slice(start)];
    }
  }
  return parts;
}
