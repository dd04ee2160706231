import type { StandardSchemaV1 } from "@standard-schema/spec";
import { VitrineError } from "../protocol/errors.ts";
import type { Infer } from "../protocol/infer.ts";
import { isObject } from "../protocol/json.ts";
import { type JsonSchema, withJsonSchema } from "../protocol/schema.ts";
import { defineTool, type ServerTool } from "./define-tool.ts";

const SIMPLE_TYPES = ["string", "number", "boolean", "object"].map((type) => ({ type }));

/** As near to "any value" as all providers take. Gemini refuses a schema with no type, and a field beside `anyOf`. */
const SOME_VALUE = { anyOf: [...SIMPLE_TYPES, { type: "array", items: { anyOf: SIMPLE_TYPES } }] };

/** Parameters that hold a value of any type. The model is shown `SOME_VALUE` there, and the check lets anything by. */
function withAnyValue<const S extends JsonSchema>(schemaAround: (value: object) => S): StandardSchemaV1<Infer<S>> {
  const accepted = schemaAround({});
  const validate = async (args: unknown) => {
    const { check } = await import("../protocol/json-schema-check.ts");
    return check(accepted, args) as StandardSchemaV1.Result<Infer<S>>;
  };
  return withJsonSchema({ "~standard": { version: 1, vendor: "vitrine", validate } }, schemaAround(SOME_VALUE));
}

const updateState = defineTool({
  name: "update_state",
  description:
    "Changes parts of the shared state by JSON Patch. Either every operation applies or none does. " +
    "A value is any JSON, null included; remove takes none.",
  parameters: withAnyValue((value) => ({
    type: "object",
    properties: {
      operations: {
        type: "array",
        items: {
          type: "object",
          properties: {
            op: { type: "string", enum: ["add", "replace", "remove"] },
            path: { type: "string", description: 'A JSON Pointer, such as "/todos/0/done". "/todos/-" appends.' },
            value,
          },
          required: ["op", "path"],
        },
      },
    },
    required: ["operations"],
  })),
  execute({ operations }, { patchState }) {
    // Only the fields that an operation defines may go on the wire.
    patchState(operations.map(({ op, path, value }) => (op === "remove" ? { op, path } : { op, path, value })));
  },
});

const setState = defineTool({
  name: "set_state",
  description: "Replaces the whole shared state. To change only a part, use update_state.",
  parameters: withAnyValue((state) => ({ type: "object", properties: { state }, required: ["state"] })),
  execute({ state }, context) {
    // Models sometimes quote their JSON, and a page that expects an object would break on the string.
    if (isObject(context.state) && typeof state === "string") {
      throw new VitrineError("invalid_arguments", "Invalid arguments: state: expected an object, not a string.");
    }
    context.setState(state);
  },
});

export const STATE_TOOLS: readonly ServerTool[] = [updateState, setState];

export function hasState(state: unknown): boolean {
  return state !== undefined && state !== null && (typeof state !== "object" || Object.keys(state).length > 0);
}
