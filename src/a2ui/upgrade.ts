// A2UI 0.8, in the terms of 0.9.

import { unquoted } from "../protocol/arguments.ts";
import { isObject, type JsonObject, own } from "../protocol/json.ts";
import type { Definition } from "./messages.ts";

const RENAMED: Record<string, string> = {
  usageHint: "variant",
  textFieldType: "variant",
  distribution: "justify",
  alignment: "align",
  altText: "description",
  tabItems: "tabs",
  entryPointChild: "trigger",
  contentChild: "content",
  minValue: "min",
  maxValue: "max",
  selections: "value",
};

const entriesOf = (list: unknown) => (Array.isArray(list) ? list.filter(isObject) : []);

/** 0.8 has no lists, so agents write a list of records as a string of JSON, and bind into it. */
function listIn(text: unknown): unknown {
  return typeof text === "string" && /^\[\s*\{/.test(text) ? unquoted(text) : undefined;
}

/** The object that a `contents` or `valueMap` list stands for. */
export function upgradeContents(contents: unknown): JsonObject {
  return Object.fromEntries(
    entriesOf(contents).map(({ key, valueMap, valueString, valueNumber, valueBoolean }) => [
      key,
      valueMap ? upgradeContents(valueMap) : (listIn(valueString) ?? valueString ?? valueNumber ?? valueBoolean),
    ]),
  );
}

/** `seed` hears of each value that has both a path and a literal, which in 0.8 sets the model at that path. */
export function upgradeComponent(
  { component, ...common }: JsonObject,
  seed: (path: string, value: unknown) => void,
): Definition {
  function unwrap(value: unknown): unknown {
    if (Array.isArray(value)) return value.map(unwrap);
    if (!isObject(value)) return value;
    const { path, explicitList, template } = value;
    const literal =
      value.literalString ?? value.literalNumber ?? value.literalBoolean ?? value.literalArray ?? explicitList;
    if (typeof path === "string" && literal !== undefined) seed(path, literal);
    if (isObject(template)) return { componentId: template.componentId, path: template.dataBinding };
    return path !== undefined
      ? { path }
      : (literal ?? Object.fromEntries(Object.entries(value).map(([key, field]) => [key, unwrap(field)])));
  }

  const [name, given] = Object.entries(component as JsonObject)[0] ?? [];
  const props: JsonObject = Object.fromEntries(
    Object.entries(isObject(given) ? given : {}).map(([key, value]) => [own(RENAMED, key) ?? key, unwrap(value)]),
  );
  const { primary, action, text, maxAllowedSelections, ...rest } = props;
  if (rest.fit === "scale-down") rest.fit = "scaleDown";
  const as = (kind: unknown, fields: JsonObject) => ({ ...common, ...fields, component: kind });

  if (name === "Button" && isObject(action)) {
    const context = Object.fromEntries(entriesOf(action.context).map(({ key, value }) => [key, value]));
    return as(name, {
      ...rest,
      variant: primary ? "primary" : undefined,
      action: { event: { name: action.name, context } },
    });
  }
  if (name === "TextField")
    return rest.variant === "date"
      ? as("DateTimeInput", { label: rest.label, value: text ?? "", enableDate: true })
      : as(name, { ...rest, value: text });
  if (name === "Slider") return as(name, { max: 100, ...rest });
  if (name !== "MultipleChoice") return as(name, props);
  return as("ChoicePicker", {
    ...rest,
    displayStyle: rest.variant,
    variant: maxAllowedSelections === 1 ? "mutuallyExclusive" : "multipleSelection",
  });
}
