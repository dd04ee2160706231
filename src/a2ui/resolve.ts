import { cached } from "../protocol/cached.ts";
import { messageOf } from "../protocol/errors.ts";
import { isObject, type JsonObject, own } from "../protocol/json.ts";
import { lazy } from "../view/lazy.ts";
import { type DataModel, type Path, toPath } from "./data-model.ts";
import { formatDate } from "./format-date.ts";
import { parseTemplate } from "./format-string.ts";

/** Where a value is resolved: in a model, within a template's item if there is one. */
export interface Scope {
  readonly data: DataModel;
  readonly path: Path;
  readonly locale?: string | undefined;
  /** Hears why a function gave nothing. */
  onFault(message: string): void;
}

type Implementation = (args: JsonObject, scope: Scope, depth: number) => unknown;

const MAX_TEMPLATE_DEPTH = 4;
const MAX_TEXT = 1_000_000;

const patterns = lazy(() => import("./pattern.ts"), "no field with a pattern can be valid");
const compiled = new Map<string, (text: string) => boolean>();

export function toText(value: unknown): string {
  return typeof value === "object" ? (value === null ? "" : JSON.stringify(value)) : String(value ?? "");
}

/** Nothing matches until the engine has loaded, and the reader is subscribed to that. */
function matches(text: string, pattern: string): boolean {
  patterns.load();
  const test = compiled.get(pattern) ?? patterns.get()?.compile(pattern);
  if (compiled.size > 100) compiled.clear();
  if (test) compiled.set(pattern, test);
  return test?.(text) ?? false;
}

const toNumber = (value: unknown) =>
  value == null || value === "" || typeof value === "object" ? Number.NaN : Number(value);
const within = (value: number, { min = -Infinity, max = Infinity }: JsonObject) =>
  Number.isFinite(value) && value >= Number(min) && value <= Number(max);

const formats = new Map<string, Intl.NumberFormat>();

function formatNumber({ value, decimals, grouping, currency }: JsonObject, { locale }: Scope): string {
  const digits = decimals == null ? undefined : Number(decimals);
  const options = {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
    useGrouping: grouping !== false,
    ...(currency != null && { style: "currency" as const, currency: String(currency) }),
  };
  const key = JSON.stringify([locale, options]);
  const format = cached(formats, key, () => new Intl.NumberFormat(locale, options));
  return Number.isNaN(toNumber(value)) ? "" : format.format(toNumber(value));
}

const IMPLEMENTATIONS: Record<string, Implementation> = {
  required: ({ value }) => value != null && value !== "" && !(Array.isArray(value) && !value.length),
  regex: ({ value, pattern }) => matches(toText(value), String(pattern)),
  length: (args) => within(typeof args.value === "string" || Array.isArray(args.value) ? args.value.length : 0, args),
  numeric: (args) => within(toNumber(args.value), args),
  email: ({ value }) =>
    typeof value === "string" && value.length < 255 && /^[\w.%+-]+@[a-z\d.-]+\.[a-z]{2,}$/i.test(value),
  and: ({ values }) => [values].flat().every(Boolean),
  or: ({ values }) => [values].flat().some(Boolean),
  not: ({ value }) => !value,
  formatNumber,
  formatCurrency: formatNumber,
  formatDate: ({ value, format }, { locale }) => formatDate(value, toText(format), locale),
  pluralize: (args, { locale }) =>
    toText(args[new Intl.PluralRules(locale).select(toNumber(args.value))] ?? args.other),
  formatString({ value }, scope, depth) {
    // A template may come from the data, and so may call itself.
    if (depth >= MAX_TEMPLATE_DEPTH) throw new RangeError("templates are nested too deeply");
    return parseTemplate(toText(value)).reduce<string>((text, part) => {
      if (text.length > MAX_TEXT) throw new RangeError("the text is too long");
      return text + toText(evaluate(part, scope, depth + 1));
    }, "");
  },
  "@index": ({ offset = 0 }, { path }) => Number(path.at(-1)) + Number(offset),
};

function evaluate(value: unknown, scope: Scope, depth: number): unknown {
  if (Array.isArray(value)) return value.map((item) => evaluate(item, scope, depth));
  if (!isObject(value)) return value;
  const each = (object: unknown) =>
    Object.fromEntries(Object.entries(object ?? {}).map(([key, field]) => [key, evaluate(field, scope, depth)]));
  if (isBinding(value)) return scope.data.get(toPath(value.path, scope.path));
  if (typeof value.call !== "string" || !("args" in value || value.call === "@index")) return each(value);
  const implementation = own(IMPLEMENTATIONS, value.call);
  if (!implementation) throw new Error(`there is no function "${value.call}" that gives a value`);
  return implementation(each(value.args), scope, depth);
}

export function isBinding(value: unknown): value is { path: string } {
  return isObject(value) && typeof value.path === "string" && Object.keys(value).length === 1;
}

/** A value with its bindings read and its calls made. The reader is subscribed to the data that it used. */
export function resolve(value: unknown, scope: Scope): unknown {
  try {
    return evaluate(value, scope, 0);
  } catch (error) {
    scope.onFault(messageOf(error));
    return undefined;
  }
}
