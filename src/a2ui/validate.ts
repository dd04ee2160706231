import { isObject, own } from "../protocol/json.ts";
import { type Catalog, COMMON } from "./catalog.ts";
import type { Definition } from "./messages.ts";
import { either, literal, matching, object, string, type Type } from "./types.ts";

export function componentType(catalog: Catalog): Type {
  return either("Component", (value) => {
    const spec = isObject(value) ? own(catalog, String(value.component)) : undefined;
    if (spec) return object({ ...COMMON, ...spec.fields }, spec.open);
    return object(
      { id: string, component: literal("", () => false, `one of ${Object.keys(catalog).join(", ")}`) },
      true,
    );
  });
}

/** A component without its faulty properties. It cannot be drawn at all if it needs one of those. */
export interface CheckedComponent {
  readonly given: unknown;
  readonly definition: Definition | undefined;
  readonly faults: readonly { path: string; message: string }[];
}

export function checkComponent(given: unknown, catalog: Catalog): CheckedComponent {
  const { id = "?", component = "?" } = isObject(given) ? given : {};
  const faults: { path: string; message: string }[] = [];
  const faulty = new Set<unknown>();
  componentType(catalog).check(given, [], (path, problem) => {
    faulty.add(path[0]);
    if (faults.length < 10)
      faults.push({
        path: `/components/${id}/${path.join("/")}`,
        message: `${component} "${id}": ${path.join(".")} ${problem}.`,
      });
  });
  if (!isObject(given) || !faulty.size) return { given, definition: isObject(given) ? given : undefined, faults };
  const fields = { ...COMMON, ...own(catalog, String(component))?.fields };
  // An input or button must not work without the checks that were meant to guard it.
  const isBroken = [...faulty].some((name) => name === "checks" || Object.hasOwn(fields, String(name)));
  return {
    given,
    faults,
    definition: isBroken ? undefined : Object.fromEntries(Object.entries(given).filter(([name]) => !faulty.has(name))),
  };
}

export const THEME = object(
  {
    "primaryColor?": matching(/^#[\da-f]{6}$/i, "a colour such as #00bfff"),
    "iconUrl?": string,
    "agentDisplayName?": string,
  },
  true,
);
