import { brief } from "../client/edits/editor.ts";
import type { Content } from "./content.ts";
import type { ScriptError } from "./messages.ts";

/** An error from a frame, which may say anything, with the line that it names: a model cannot count lines. */
export function describeError({ message, source, line }: ScriptError, content: Content): string {
  const [, index] = /^jsExpressions\.(\d+)$/.exec(String(source)) ?? [];
  const code = source === "jsFunctions" ? content.jsFunctions : index && content.jsExpressions[Number(index)];
  const text = code?.split("\n")[Number(line) - 1]?.trim();
  const place = code ? `${source}${text ? `, line ${Number(line)} (${brief(text)})` : ""}` : "A script";
  return `${place} threw ${String(message).slice(0, 500)}`;
}
