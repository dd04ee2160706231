import type { EventOrder } from "./event-order.ts";
import { isObject, type JsonObject, own, tryParse } from "./json.ts";
import { randomId } from "./random-id.ts";
import { CALL, SPAN_OF, STEP, SUBAGENT } from "./spans.ts";
import type { EventType } from "./types.ts";

/** Returns the one reading of a field's `value`, or `value` itself if it is valid or has no single reading. */
type FieldRepair = (value: unknown, event: JsonObject) => unknown;

const defaultTo =
  (getDefault: (event: JsonObject) => unknown): FieldRepair =>
  (value, event) =>
    value ?? getDefault(event) ?? value;

const numberToString = (value: unknown) => (Number.isSafeInteger(value) ? String(value) : value);
const nullToEmpty = (value: unknown) => (value === null ? "" : value);
const objectToJson = (value: unknown) => (isObject(value) ? JSON.stringify(value) : value);
const objectToArray = (value: unknown) => (isObject(value) ? [value] : value);
const jsonToValue = (value: unknown) => (typeof value === "string" ? (tryParse(value) ?? value) : value);
const toPatch = (value: unknown) => objectToArray(jsonToValue(value));

/** A tool result is text or content parts. Any other value is data that the agent did not serialize. */
function toResultContent(value: unknown): unknown {
  const isParts = Array.isArray(value) && value.every((part) => isObject(part) && typeof part.type === "string");
  return typeof value === "string" || isParts ? value : (JSON.stringify(value) ?? "");
}

/** Applies `repair` to one field of an object, which is copied only if the field changes. */
function repairField(object: unknown, name: string, repair: FieldRepair): unknown {
  if (!isObject(object)) return object;
  const value = repair(object[name], object);
  return value === object[name] ? object : { ...object, [name]: value };
}

function repairItems(array: unknown, repair: (item: unknown) => unknown): unknown {
  if (!Array.isArray(array)) return array;
  const items = array.map(repair);
  return items.some((item, index) => item !== array[index]) ? items : array;
}

const repairCall = (call: unknown) =>
  repairField(call, "function", (stated) => repairField(stated, "arguments", objectToJson));

const repairMessage = (message: unknown) =>
  isObject(message) && message.role === "tool"
    ? repairField(message, "content", toResultContent)
    : repairField(message, "toolCalls", (calls) => repairItems(calls, repairCall));

/** The repairs of each event's fields, apart from the id of its span. */
function createRepairTable(order: EventOrder): Partial<Record<EventType, Record<string, FieldRepair>>> {
  const runIds = { threadId: defaultTo(() => order.runIds.threadId), runId: defaultTo(() => order.runIds.runId) };
  const failure = {
    message: defaultTo(({ error }) => (typeof error === "string" ? error : "The agent failed without a message.")),
    code: numberToString,
  };
  const activityTypes = new Map<unknown, unknown>();
  const activityType: FieldRepair = (value, { messageId }) => {
    if (typeof value === "string") activityTypes.set(messageId, value);
    return value ?? activityTypes.get(messageId);
  };
  return {
    RUN_STARTED: runIds,
    RUN_FINISHED: {
      ...runIds,
      outcome: (value) => (value === "success" || value === "cancelled" ? { type: value } : value),
      usage: objectToArray,
    },
    RUN_ERROR: { ...failure, usage: objectToArray },
    SUBAGENT_ERROR: failure,
    TEXT_MESSAGE_CONTENT: { delta: nullToEmpty },
    REASONING_MESSAGE_CONTENT: { delta: nullToEmpty },
    REASONING_MESSAGE_START: { role: (value) => (value == null || value === "assistant" ? "reasoning" : value) },
    TOOL_CALL_START: { parentMessageId: numberToString },
    TOOL_CALL_ARGS: { delta: (value) => objectToJson(nullToEmpty(value)) },
    TOOL_CALL_CHUNK: { parentMessageId: numberToString, delta: objectToJson },
    TOOL_CALL_RESULT: {
      messageId: (value) => numberToString(value) ?? randomId(),
      toolCallId: numberToString,
      content: toResultContent,
    },
    STATE_DELTA: { delta: toPatch },
    MESSAGES_SNAPSHOT: { messages: (messages) => repairItems(messages, repairMessage) },
    ACTIVITY_SNAPSHOT: { activityType, content: jsonToValue },
    ACTIVITY_DELTA: { activityType, patch: toPatch },
    RAW: { event: (value) => value ?? null },
  };
}

/** The id of the span that an event without one belongs to, if only one is possible. */
function inferSpanId(order: EventOrder, type: EventType): string | undefined {
  const kind = SPAN_OF.get(type);
  if (!kind || type === kind.chunk) return undefined;
  // The id of a step is its name, and other events refer to that of a subagent.
  if (type === kind.start) return kind === STEP || kind === SUBAGENT ? undefined : randomId();
  const openIds = order.getOpenIds(kind);
  if (openIds.length === 1) return openIds[0];
  return openIds.length === 0 && type === kind.content && kind !== CALL ? randomId() : undefined;
}

/** AG-UI's timestamps are milliseconds, and some agents write ISO 8601. */
const toTimestamp = (value: unknown) =>
  typeof value === "string" && /^\d{4}-\d\d-\d\dT/.test(value) ? Date.parse(value) || value : value;

/**
 * Makes a function that repairs the fields of one stream's events that are missing or of the wrong type, where only one
 * reading exists. `order` tracks the same stream. A valid event is returned as it is.
 */
export function createFieldRepairer(
  order: EventOrder,
  onRepair: (fault: string) => void,
): (event: JsonObject) => JsonObject {
  const table = createRepairTable(order);
  const repairSpanId: FieldRepair = (id, { type }) => numberToString(id) ?? inferSpanId(order, type as EventType) ?? id;

  function apply(event: JsonObject, name: string, repair: FieldRepair): JsonObject {
    const repaired = repairField(event, name, repair) as JsonObject;
    if (repaired !== event) onRepair(`${event.type} had ${event[name] == null ? "no" : "a malformed"} ${name}.`);
    return repaired;
  }

  return (written) => {
    const type = written.type as EventType;
    const repairs = own(table, type);
    const idField = SPAN_OF.get(type)?.idField;
    let event = apply(written, "timestamp", toTimestamp);
    if (idField) event = apply(event, idField, repairSpanId);
    for (const name in repairs) event = apply(event, name, repairs[name] as FieldRepair);
    return event;
  };
}
