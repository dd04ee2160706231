import { SugarHigh, tokenize } from "sugar-high/core";
import { lang, languages } from "sugar-high/lang";

/** A stretch of code, and the kind of token that colours it, if any. */
export interface Run {
  kind?: string | undefined;
  /** A CSS colour, in place of a kind. */
  color?: string | undefined;
  text: string;
}

/**
 * Colours some lines of a longer block. `context` is what the call for the lines above returned, if any: what is
 * needed to go on with a comment or string that they left open.
 */
export type Highlight = (code: string, context?: unknown) => { runs: Run[]; context?: unknown };

const COLOURED = new Set(["keyword", "string", "class", "property", "entity", "comment"]);
const DIFF_KINDS: Record<string, string> = { "+": "added", "-": "removed", "@": "comment" };
const MAX_CONTEXT = 4000;

/** The highlighter for a fence's language, if it is a known one. */
export function highlighterFor(language: string): Highlight | undefined {
  const id = lang(language);
  if (!id || id === "plaintext") return undefined;
  if (id === "diff") return highlightDiff;
  const config = languages.find((known) => known.id === id)?.config;

  return (code, above) => {
    const context = String(above ?? "");
    const source = context + code;
    const runs: Run[] = [];
    let offset = 0;
    let lastBreak = 0;
    for (const [type, value] of tokenize(source, config)) {
      const name = SugarHigh.TokenTypes[type] ?? "";
      addRun(runs, COLOURED.has(name) ? name : undefined, value.slice(Math.max(0, context.length - offset)));
      offset += value.length;
      if (name === "break") lastBreak = offset;
    }
    return { runs, context: offset - lastBreak > MAX_CONTEXT ? "" : source.slice(lastBreak) };
  };
}

const highlightDiff: Highlight = (code) => {
  const runs: Run[] = [];
  for (const line of code.split(/^/m)) addRun(runs, DIFF_KINDS[line.charAt(0)], line);
  return { runs };
};

function addRun(runs: Run[], kind: string | undefined, text: string): void {
  const last = runs.at(-1);
  if (last && last.kind === kind) last.text += text;
  else if (text) runs.push({ kind, text });
}
