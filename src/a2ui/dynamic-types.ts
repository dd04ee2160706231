import { isObject, own } from "../protocol/json.ts";
import {
  anything,
  boolean,
  either,
  type Fields,
  list,
  literal,
  matching,
  number,
  object,
  oneOf,
  string,
  type Type,
} from "./types.ts";

const binding = object({ path: string });

function call(returns?: string): Type {
  return either("Call", (value) => {
    const name = isObject(value) ? String(value.call) : "";
    const known = own(FUNCTIONS, name);
    if (!known) return literal("Call", () => false, `one of the functions ${Object.keys(FUNCTIONS).join(", ")}`);
    if (returns && returns !== known.returns)
      return literal("Call", () => false, `a ${returns}, which ${name} does not give`);
    return object({
      call: string,
      [name === "@index" ? "args?" : "args"]: known.args,
      "returnType?": oneOf(known.returns),
    });
  });
}

/** A literal of some type, or a binding, or a call of a function that `returns` such a value. */
export function dynamic(signature: string, type: Type, returns?: string): Type {
  return either(signature, (value) =>
    !isObject(value) ? type : "call" in value ? call(returns) : "path" in value ? binding : type,
  );
}

export const Str = dynamic("Str", string, "string");
export const Num = dynamic("Num", number, "number");
export const Bool = dynamic("Bool", boolean, "boolean");
export const Strs = dynamic("Strs", list(string), "array");
export const Any = dynamic("Any", anything);

function bounded(value: Type, bound: Type): Type {
  const [plain, needsOne] = [object({ value, "min?": bound, "max?": bound }), object({ value, min: bound })];
  return either(plain.signature, (args) =>
    isObject(args) && args.min === undefined && args.max === undefined ? needsOne : plain,
  );
}

const test = (args: Fields) => ({ args: object(args), returns: "boolean" });
const format = (args: Fields) => ({ args: object(args), returns: "string" });
const digits = { "decimals?": Num, "grouping?": Bool };
const count = literal("number", (value) => Number.isInteger(value) && Number(value) >= 0, "a whole number");

/** The arguments and result of each function. */
export const FUNCTIONS: Record<string, { args: Type; returns: string }> = {
  required: test({ value: Any }),
  regex: test({ value: Str, pattern: string }),
  length: { args: bounded(Str, count), returns: "boolean" },
  numeric: { args: bounded(Num, number), returns: "boolean" },
  email: test({ value: Str }),
  and: test({ values: list(Bool, 2) }),
  or: test({ values: list(Bool, 2) }),
  not: test({ value: Bool }),
  formatString: format({ value: Str }),
  formatNumber: format({ value: Num, ...digits }),
  formatCurrency: format({ value: Num, currency: Str, ...digits }),
  formatDate: format({ value: Any, format: Str }),
  pluralize: format({ value: Num, "zero?": Str, "one?": Str, "two?": Str, "few?": Str, "many?": Str, other: Str }),
  openUrl: { args: object({ url: matching(/^[a-z][a-z\d+.-]*:\S*$/i, "an absolute URL") }), returns: "void" },
  // From 1.0: the place of a template's item.
  "@index": { args: object({ "offset?": Num }), returns: "number" },
};

const context = either("{…}", (value) =>
  object(Object.fromEntries(Object.keys(isObject(value) ? value : {}).map((key) => [key, Any]))),
);
const event = object({ event: object({ name: string, "context?": context }) });
const local = object({ functionCall: call() });

export const action = either(
  "Action",
  (value) => (isObject(value) && "functionCall" in value ? local : event),
  "action",
);
export const checks: Type = {
  ...list(object({ condition: Bool, message: string })),
  kind: "checks",
  signature: "Checks",
};
