import { isObject, type JsonObject, own, tryParse } from "./json.ts";
import { getPartType } from "./media-types.ts";
import { randomId } from "./random-id.ts";
import type { Interrupt } from "./types.ts";
import { LEGACY_INTERRUPT } from "./types.ts";

const THINKING: Record<string, string> = {
  THINKING_START: "REASONING_START",
  THINKING_END: "REASONING_END",
  THINKING_TEXT_MESSAGE_START: "REASONING_MESSAGE_START",
  THINKING_TEXT_MESSAGE_CONTENT: "REASONING_MESSAGE_CONTENT",
  THINKING_TEXT_MESSAGE_END: "REASONING_MESSAGE_END",
};

/** A 0.x `binary` content part as the media part of 1.0. */
export function upgradeBinaryPart(part: unknown): JsonObject {
  const { mimeType, data, url, id, filename } = part as JsonObject;
  return {
    type: getPartType(String(mimeType)),
    source: { type: data ? "data" : url ? "url" : "file", value: data || url || id, mimeType },
    ...(filename ? { metadata: { filename } } : {}),
  };
}

/** CrewAI's adapter puts a whole AG-UI interrupt in the event, and LangGraph's the graph's own value, as text. */
function interruptIn(given: unknown): Interrupt {
  if (isObject(given) && typeof given.id === "string" && typeof given.reason === "string") return given as Interrupt;
  const value = (typeof given === "string" && tryParse(given)) || given;
  const message = isObject(value) ? value.message : value;
  return {
    id: randomId(),
    reason: LEGACY_INTERRUPT,
    metadata: { value },
    ...(typeof message === "string" && { message }),
  };
}

/** Makes a function that rewrites one stream's 0.x events as their 1.0 forms, and returns the others as they are. */
export function createUpgrade(warn: (message: string) => void): (event: JsonObject) => JsonObject {
  const ids = { span: "", message: "" };
  let interrupts: Interrupt[] = [];

  function thinking({ type: legacy, title: _, ...fields }: JsonObject, type: string): JsonObject {
    const kind = type.includes("MESSAGE") ? "message" : "span";
    if (type.endsWith("START")) {
      warn(`${legacy} is from AG-UI 0.x, and was read as ${type}.`);
      ids[kind] = randomId();
    }
    return { ...fields, type, messageId: ids[kind], ...(type === "REASONING_MESSAGE_START" && { role: "reasoning" }) };
  }

  function custom(event: JsonObject): JsonObject {
    if (event.name === LEGACY_INTERRUPT) interrupts.push(interruptIn(event.value));
    return event.value === undefined ? { ...event, value: null } : event;
  }

  function finished(event: JsonObject): JsonObject {
    const raised = interrupts;
    interrupts = [];
    const stated = event.outcome != null && !(isObject(event.outcome) && event.outcome.type === "success");
    return raised.length && !stated ? { ...event, outcome: { type: "interrupt", interrupts: raised } } : event;
  }

  return (event) => {
    if (event.type === "CUSTOM") return custom(event);
    if (event.type === "RUN_FINISHED") return finished(event);
    const type = own(THINKING, event.type as string);
    return type ? thinking(event, type) : event;
  };
}
