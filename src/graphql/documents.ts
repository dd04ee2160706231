import type { JsonObject } from "../protocol/json.ts";
import { type RouteRequest, router } from "../protocol/router.ts";
import { OPERATIONS, type Operation, signatureOf, TYPES } from "./operations.ts";

/** Every field of a type, to any depth. */
function selectionOf(type: string): string {
  const fields = Object.entries(TYPES[type.replace(/\W/g, "")] ?? {});
  return fields.length ? `{${fields.map(([name, inner]) => name + selectionOf(inner)).join(" ")}}` : "";
}

function documentOf(name: string, operation: Operation): string {
  const declared = signatureOf(operation, (arg, type) => `$${arg}: ${type}`);
  const passed = signatureOf(operation, (arg) => `${arg}: $${arg}`);
  return `${operation.kind} ${name}${declared} { result: ${name}${passed}${selectionOf(operation.returns)} }`;
}

const parsed = (text: string, type = "") =>
  type.startsWith("Int") ? Number(text) : type === "Boolean" ? text !== "false" : text;

/** Makes a function that gives the operation which stands for a request to a route. Its one field is `result`. */
export function documents(): (request: RouteRequest) => { query: string; variables: JsonObject } {
  const find = router("", Object.fromEntries(Object.entries(OPERATIONS).map(([name, { route }]) => [route, name])));
  return ({ method, path, body, cursor }) => {
    const { route: name, params, query } = find(method, path);
    const operation = OPERATIONS[name] as Operation;
    const asked = [...query].map(([arg, text]) => [arg, parsed(text, operation.args?.[arg])]);
    const content = operation.body?.input ? { input: body } : body;
    return {
      query: documentOf(name, operation),
      variables: { ...params, ...Object.fromEntries(asked), ...content, after: cursor },
    };
  };
}
