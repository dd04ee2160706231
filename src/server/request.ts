import { coded, messageOf, VitrineError } from "../protocol/errors.ts";
import { isObject, type JsonObject } from "../protocol/json.ts";
import { overLimit, parseJson } from "../protocol/limits.ts";
import { PROTOCOL_VERSION, type RunInput } from "../protocol/types.ts";
import { RUN_INPUT } from "../protocol/wire-shapes.ts";
import type { RuntimeLimits } from "./options.ts";

const MAX_ID_LENGTH = 256;

async function readBlob(request: Request, limit: number): Promise<Blob> {
  const refuse = () => overLimit("The size of the request body", "requestBody", limit);
  if (Number(request.headers.get("content-length")) > limit) throw refuse();
  const chunks = [];
  let size = 0;
  for await (const chunk of request.body ?? []) {
    size += chunk.byteLength;
    if (size > limit) throw refuse();
    chunks.push(chunk);
  }
  return new Blob(chunks);
}

/** A request's JSON object, or the fields of its form. An empty body is an empty object. */
export async function readBody(request: Request, limits: RuntimeLimits): Promise<JsonObject> {
  const { headers } = request;
  const isForm = headers.get("content-type")?.startsWith("multipart/form-data");
  try {
    const blob = await readBlob(request, limits.requestBody);
    if (isForm) return Object.fromEntries(await new Response(blob, { headers }).formData());
    const body = parseJson((await blob.text()) || "{}", limits.jsonDepth);
    if (isObject(body)) return body;
  } catch (error) {
    const form = isForm ? "a valid form" : "valid JSON";
    throw coded(error, "invalid_request", `The request body is not ${form}: ${messageOf(error)}`);
  }
  throw new VitrineError("invalid_request", "The request body must be a JSON object.");
}

/** Ids become keys in a database, so they must be text that survives the trip. */
export function checkId(name: string, id: unknown): string {
  if (typeof id === "string" && id && id.length <= MAX_ID_LENGTH && !/[\p{Cc}\p{Cs}]/u.test(id)) return id;
  throw new VitrineError(
    "invalid_request",
    `A ${name} must be 1 to ${MAX_ID_LENGTH} characters, none of them a control character.`,
  );
}

/** A body as a complete 1.0 `RunAgentInput`. */
export function toRunInput(body: JsonObject): RunInput {
  let input: RunInput;
  try {
    input = RUN_INPUT(body, { path: [], dropped() {} }) as RunInput;
  } catch (error) {
    throw new VitrineError("invalid_request", `The request is not an AG-UI RunAgentInput: ${messageOf(error)}.`);
  }
  checkId("threadId", input.threadId);
  checkId("runId", input.runId);
  const { tools = [], context = [], forwardedProps = {} } = input;
  const described = tools.map((tool) => ({ ...tool, description: tool.description ?? "" }));
  return { ...input, protocolVersion: PROTOCOL_VERSION, tools: described, context, forwardedProps };
}

/** A number from a header, a query or a body, if one is given. */
export function wholeNumber(name: string, given: unknown): number | undefined {
  if (given == null) return undefined;
  if (/^\d{1,15}$/.test(String(given))) return Number(given);
  throw new VitrineError("invalid_request", `${name} must be a whole number.`);
}
