import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import { parseArguments, readArguments } from "./arguments.ts";
import { coded, messageOf, VitrineError } from "./errors.ts";
import { isObject, type JsonObject } from "./json.ts";
import { checkDepth, STREAM_LIMITS } from "./limits.ts";
import { outline } from "./schema-outline.ts";
import { repairWithSchema } from "./schema-repair.ts";

export type JsonSchema = Readonly<JsonObject>;

/** A tool's `parameters`: any Standard Schema (Zod, Valibot, ArkType…) or plain JSON Schema. */
export type Schema = StandardSchemaV1 | JsonSchema;

/** Valid arguments with the `repairs` that they needed, if any; or the reason why they are invalid, for the model. */
export type Checked =
  | { args: JsonObject; repairs?: string[]; error?: undefined }
  | { args?: undefined; repairs?: undefined; error: VitrineError };

const MAX_LISTED_REPAIRS = 10;

function isStandard(schema: Schema): schema is StandardSchemaV1 {
  return "~standard" in schema;
}

const converted = new WeakMap<Schema, JsonSchema>();

function convert(schema: StandardSchemaV1): JsonSchema {
  const { vendor, jsonSchema } = schema["~standard"] as Partial<StandardJSONSchemaV1.Props>;
  if (jsonSchema) {
    const { $schema: _, ...json } = jsonSchema.input({ target: "draft-07" });
    return json;
  }
  if (vendor === "zod" || vendor === "valibot") return outline(schema);
  throw new Error(`${vendor} has no converter. Wrap it in withJsonSchema(schema, json).`);
}

/** The JSON Schema that a model is shown for a tool. */
export function toJsonSchema(toolName: string, schema: Schema | undefined): JsonSchema {
  if (!schema) return { type: "object", properties: {} };
  if (!isStandard(schema)) return schema;
  try {
    const json = converted.get(schema) ?? convert(schema);
    converted.set(schema, json);
    return json;
  } catch (error) {
    const problem = `The parameters of the tool "${toolName}" cannot be written as JSON Schema`;
    throw coded(error, "invalid_config", `${problem}: ${messageOf(error)}`);
  }
}

/** Pairs a Standard Schema, which validates, with the JSON Schema to show the model. */
export function withJsonSchema<Input, Output>(
  schema: StandardSchemaV1<Input, Output>,
  json: JsonSchema,
): StandardSchemaV1<Input, Output> & StandardJSONSchemaV1<Input, Output> {
  return { "~standard": { ...schema["~standard"], jsonSchema: { input: () => json, output: () => json } } };
}

function invalid(reason: string): Checked {
  return { error: new VitrineError("invalid_arguments", `Invalid arguments: ${reason}`) };
}

function toChecked(result: StandardSchemaV1.Result<unknown>, repairs: string[]): Checked {
  if (!result.issues) return { args: result.value as JsonObject, ...(repairs.length > 0 && { repairs }) };
  const reasons = result.issues.slice(0, 10).map(({ path, message }) => {
    const field = path?.map((step) => String(typeof step === "object" ? step.key : step)).join(".");
    return field ? `${field}: ${message}` : message;
  });
  return invalid(reasons.join("; "));
}

let jsonSchemaCheck: typeof import("./json-schema-check.ts") | undefined;

function validate(schema: Schema, value: JsonObject): ReturnType<StandardSchemaV1.Props["validate"]> {
  if (isStandard(schema)) return schema["~standard"].validate(value);
  if (jsonSchemaCheck) return jsonSchemaCheck.check(schema, value);
  return import("./json-schema-check.ts").then((loaded) => {
    jsonSchemaCheck = loaded;
    return loaded.check(schema, value);
  });
}

/**
 * Applies the schema-guided repair of `checkArguments` without validating, for a tool that validates elsewhere.
 * It returns `args` itself if no repair applies.
 */
export function repairArguments(schema: Schema | undefined, args: JsonObject): { args: JsonObject; repairs: string[] } {
  try {
    return repairWithSchema(toJsonSchema("", schema), args);
  } catch {
    // A schema with no JSON Schema form, which a renderer may have, can validate but cannot guide a repair.
    return { args, repairs: [] };
  }
}

/**
 * The parameters of a mode, which reads loosely typed arguments by itself. Only `validate` rejects arguments. `json` is
 * shown to the model, and lets `checkArguments` report what the mode will have to repair.
 */
export function createLenientSchema(
  json: JsonSchema,
  validate: (args: unknown) => StandardSchemaV1.Result<unknown> = (value) => ({ value }),
): Schema {
  const validateRepaired = (args: unknown) => {
    const { repairs } = repairArguments(json, args as JsonObject);
    return repairs.length ? { issues: repairs.map((message) => ({ message })) } : validate(args);
  };
  return withJsonSchema({ "~standard": { version: 1, vendor: "vitrine", validate: validateRepaired } }, json);
}

/** Parses and repairs a call's arguments without validating them, so that an edit addresses what was rendered. */
export function readRepairedArguments(schema: Schema | undefined, text: string): unknown {
  const args = readArguments(text);
  return isObject(args) ? repairArguments(schema, args).args : args;
}

/** The warning for the developer about the `repairs` of one call of `toolName`. */
export function createRepairWarning(toolName: string, repairs: readonly string[]): VitrineError {
  const omittedCount = repairs.length - MAX_LISTED_REPAIRS;
  const list = repairs.slice(0, MAX_LISTED_REPAIRS).join("; ") + (omittedCount > 0 ? `; ${omittedCount} more` : "");
  return new VitrineError("arguments_repaired", `Repaired the arguments of "${toolName}": ${list}.`);
}

/** `Promise.then`, but synchronous for a `value` that is not a promise. */
function chain<T>(value: T | Promise<T>, next: (value: T) => Checked | Promise<Checked>): Checked | Promise<Checked> {
  return value instanceof Promise ? value.then(next) : next(value);
}

/**
 * Parses and validates a call's arguments, and repairs what has one possible reading. Arguments that are valid as
 * written are not changed. It never throws, and is synchronous wherever `schema` is.
 */
export function checkArguments(
  schema: Schema | undefined,
  text: string,
  jsonDepth = STREAM_LIMITS.jsonDepth,
): Checked | Promise<Checked> {
  const refuse = (error: unknown) => invalid(messageOf(error));
  try {
    const { value, repairs } = parseArguments(text, jsonDepth);
    if (!isObject(value)) return invalid("expected a JSON object.");
    if (!schema) return toChecked({ value }, repairs);
    const checked = chain(validate(schema, value), (result) => {
      const repaired = result.issues && repairArguments(schema, value);
      if (!repaired?.repairs.length) return toChecked(result, repairs);
      checkDepth(repaired.args, jsonDepth);
      return chain(validate(schema, repaired.args), (retried) => toChecked(retried, repairs.concat(repaired.repairs)));
    });
    return checked instanceof Promise ? checked.catch(refuse) : checked;
  } catch (error) {
    return refuse(error);
  }
}
