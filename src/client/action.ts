import type { Flatten, Infer } from "../protocol/infer.ts";
import type { JsonSchema, Schema } from "../protocol/schema.ts";
import type { Renderer, Tool, ToolOffer } from "./definitions.ts";

type ItemType = "string" | "number" | "boolean" | "object";

/** One entry of the list that `useCopilotAction` takes in place of a schema. */
export interface ActionParameter {
  readonly name: string;
  /** Default: `"string"`. */
  readonly type?: ItemType | `${ItemType}[]`;
  readonly description?: string;
  /** Default: true. */
  readonly required?: boolean;
  readonly enum?: readonly string[];
  /** The fields of an object. */
  readonly attributes?: readonly ActionParameter[];
}

type Item<P, T> = T extends "number"
  ? number
  : T extends "boolean"
    ? boolean
    : T extends "object"
      ? P extends { attributes: infer A extends readonly ActionParameter[] }
        ? ActionArgs<A>
        : Record<string, unknown>
      : P extends { enum: readonly (infer E)[] }
        ? E
        : string;

type Value<P> = P extends { type: `${infer T}[]` } ? Item<P, T>[] : Item<P, P extends { type: infer T } ? T : "string">;

/** The type of the arguments that a list of parameters describes. */
type ActionArgs<List extends readonly ActionParameter[]> = Flatten<
  { [P in List[number] as P extends { required: false } ? never : P["name"]]: Value<P> } & {
    [P in List[number] as P extends { required: false } ? P["name"] : never]?: Value<P>;
  }
>;

export type ArgsOf<P> = P extends readonly ActionParameter[] ? ActionArgs<P> : Infer<P>;

export interface Action<P = Schema | readonly ActionParameter[]> extends Omit<ToolOffer, "parameters" | "available"> {
  parameters?: P | undefined;
  /** `"enabled"` and `"remote"` offer the tool to the model. `"frontend"` and `"disabled"` only draw its calls. */
  available?: "enabled" | "remote" | "frontend" | "disabled" | undefined;
  handler?: unknown;
  render?: unknown;
  renderAndWaitForResponse?: unknown;
}

function schemaOf(list: readonly ActionParameter[]): JsonSchema {
  const properties = list.map(({ name, type = "string", description, enum: choices, attributes }) => {
    const item = {
      type: type.replace("[]", ""),
      ...(choices && { enum: choices }),
      ...(attributes && schemaOf(attributes)),
    };
    return [
      name,
      { ...(type.endsWith("[]") ? { type: "array", items: item } : item), ...(description && { description }) },
    ];
  });
  const required = list.filter((parameter) => parameter.required !== false).map(({ name }) => name);
  return { type: "object", properties: Object.fromEntries(properties), required };
}

/** Says which of the specific kinds an action is. */
export function routeAction(action: Action): { tool?: Tool<Schema>; renderer?: Renderer } {
  const { available, handler, render, renderAndWaitForResponse, parameters: given, ...rest } = action;
  const offer = { ...rest, parameters: Array.isArray(given) ? schemaOf(given) : (given as Schema | undefined) };
  const offered = available === undefined || available === "enabled" || available === "remote";
  if (action.name !== "*") {
    if (renderAndWaitForResponse) return { tool: { ...offer, render: renderAndWaitForResponse, available: offered } };
    if (offered && (available || handler))
      return { tool: { ...offer, render, handler: (handler ?? (() => {})) as Tool["handler"] } };
  }
  return render ? { renderer: { ...offer, render } } : {};
}
