import { unquoted } from "../protocol/arguments.ts";
import { isObject, type JsonObject } from "../protocol/json.ts";
import { MB } from "../protocol/limits.ts";

export const TOOL_NAME = "generateSandboxedUi";
export const ACTIVITY_TYPE = "open-generative-ui";
export const MAX_SIZE = 5 * MB;

export function activityIdOf(toolCallId: string): string {
  return `${toolCallId}-activity`;
}

export const FIELDS = ["initialHeight", "placeholderMessages", "css", "html", "jsFunctions", "jsExpressions"] as const;
export type Field = (typeof FIELDS)[number];

/** A generated UI so far. `html` grows as it streams; everything else is here only once it is whole. */
export interface Content {
  readonly initialHeight: number | undefined;
  readonly placeholderMessages: readonly string[];
  readonly css: string;
  readonly html: string;
  readonly jsFunctions: string;
  readonly jsExpressions: readonly string[];
  /** Whether no more of a field will come. */
  isWhole(field: Field): boolean;
}

/** Models write a list for a text, or a text for a list, and `null` for neither. */
const strings = (value: unknown) => [value].flat().filter((item) => typeof item === "string");

/** The items of a complete list, which a model may have encoded as a string of JSON. */
function readList(value: unknown): string[] {
  const decoded = typeof value === "string" && value.startsWith("[") && unquoted(value);
  return strings(Array.isArray(decoded) && decoded.every((item) => typeof item === "string") ? decoded : value);
}

function read(fields: JsonObject, isWhole: Content["isWhole"], lastItemIsOpen: boolean): Content {
  const text = (field: Field) => (isWhole(field) ? strings(fields[field]).join("\n") : "");
  const items = (field: Field) =>
    isWhole(field) ? readList(fields[field]) : strings(fields[field]).slice(0, lastItemIsOpen ? -1 : undefined);
  const { html } = fields;
  const initialHeight = isWhole("initialHeight") && unquoted(fields.initialHeight);
  return {
    initialHeight: typeof initialHeight === "number" ? initialHeight : undefined,
    placeholderMessages: items("placeholderMessages"),
    css: text("css"),
    html: typeof html === "string" ? html : strings(html).join(""),
    jsFunctions: text("jsFunctions"),
    jsExpressions: items("jsExpressions"),
    isWhole,
  };
}

/** From a call's arguments, of which those in `finished` are whole. Without that, all are. */
export function fromArguments(args: unknown, finished?: ReadonlySet<string>): Content {
  const whole = new Set(finished ?? FIELDS);
  return read(isObject(args) ? args : {}, (field) => whole.has(field), true);
}

export function fromActivity(content: JsonObject): Content {
  return read(
    content,
    (field) => field === "initialHeight" || content[`${field}Complete`] === true || content.generating !== true,
    false,
  );
}

export function sizeOf({ css, html, jsFunctions, jsExpressions }: Content): number {
  return [css, html, jsFunctions, ...jsExpressions].reduce((size, text) => size + text.length, 0);
}
