import { withActivities } from "../protocol/derived-activities.ts";
import { isObject } from "../protocol/json.ts";
import { applyPatch } from "../protocol/json-patch.ts";
import { PartialJson } from "../protocol/partial-json.ts";
import type { AgentEvent, PatchOperation, ToolCall } from "../protocol/types.ts";
import { ACTIVITY_TYPE, activityIdOf, type Content, type Field, fromArguments, TOOL_NAME } from "./content.ts";

const add = (path: string, value: unknown): PatchOperation => ({ op: "add", path: `/${path}`, value });

/** Turns one call's streamed arguments into additions to its activity, in the order of the arguments. */
class Additions {
  readonly #json = new PartialJson();
  /** How many characters or items of each field have gone out. */
  readonly #sent = new Map<string, number>();
  readonly #closed = new Set<string>();

  write(delta: string): PatchOperation[] {
    const args = this.#json.write(delta);
    const content = fromArguments(args, this.#json.finished);
    const begun = Object.entries(isObject(args) ? args : {}).filter(
      ([field, value]) => value !== null && !this.#closed.has(field),
    );
    return begun.flatMap(([field]) => this.#field(field as Field, content));
  }

  #field(field: Field, content: Content): PatchOperation[] {
    const whole = content.isWhole(field);
    if (whole) this.#closed.add(field);
    const complete = whole ? [add(`${field}Complete`, true)] : [];
    switch (field) {
      case "initialHeight":
        return content.initialHeight === undefined ? [] : [add(field, content.initialHeight)];
      case "css":
      case "jsFunctions":
        return whole ? [add(field, content[field]), ...complete] : [];
      case "placeholderMessages":
        return this.#grow(field, content[field]);
      case "html":
      case "jsExpressions":
        return [...this.#grow(field, content[field]), ...complete];
      default:
        return [];
    }
  }

  #grow(field: Field, value: string | readonly string[]): PatchOperation[] {
    const sent = this.#sent.get(field);
    this.#sent.set(field, value.length);
    const items = value.length > (sent ?? 0) ? [value.slice(sent)].flat() : [];
    return [...(sent === undefined ? [add(field, [])] : []), ...items.map((item) => add(`${field}/-`, item))];
  }
}

const FINISHED = add("generating", false);

function activityOf({ id, function: call }: ToolCall) {
  if (call.name !== TOOL_NAME) return undefined;
  const content = applyPatch({}, [...new Additions().write(call.arguments), FINISHED]) as Record<string, unknown>;
  return { id: activityIdOf(id), activityType: ACTIVITY_TYPE, content };
}

/**
 * Makes a function that adds `open-generative-ui` activities to one stream of checked events, for a client that draws
 * those and not a call's arguments. A stream that `replays` a thread opens with its history.
 */
export function deriveActivities(replays: boolean): (event: AgentEvent) => AgentEvent[] {
  const calls = new Map<string, { additions: Additions; held: AgentEvent[] | undefined }>();
  /** An agent may send such activities itself. */
  const supplied = new Set<string>();
  let historyIsNext = replays;

  return (event) => {
    if (event.type === "MESSAGES_SNAPSHOT" && historyIsNext) {
      historyIsNext = false;
      return [{ ...event, messages: withActivities(event.messages, activityOf) }];
    }
    if (event.type === "ACTIVITY_SNAPSHOT" && event.activityType === ACTIVITY_TYPE) supplied.add(event.messageId);
    if (
      event.type === "TOOL_CALL_START" &&
      event.toolCallName === TOOL_NAME &&
      !supplied.has(activityIdOf(event.toolCallId))
    ) {
      calls.set(event.toolCallId, { additions: new Additions(), held: [event] });
      return [];
    }
    if (event.type !== "TOOL_CALL_ARGS" && event.type !== "TOOL_CALL_END") return [event];
    const call = calls.get(event.toolCallId);
    if (!call) return [event];

    const activity = { messageId: activityIdOf(event.toolCallId), activityType: ACTIVITY_TYPE };
    const operations = event.type === "TOOL_CALL_END" ? [FINISHED] : call.additions.write(event.delta);
    const deltas = () =>
      operations.map((operation): AgentEvent => ({ type: "ACTIVITY_DELTA", ...activity, patch: [operation] }));
    if (event.type === "TOOL_CALL_END") calls.delete(event.toolCallId);
    const { held } = call;
    if (!held) return [...deltas(), event];

    // The call's events wait for the first activity, so that the client shows the UI and never a card for the call.
    held.push(event);
    if (!operations.length) return [];
    call.held = undefined;
    const height = operations[0]?.path === "/initialHeight" ? operations.splice(0, 1) : [];
    const content = applyPatch({}, [...height, add("generating", true)]) as Record<string, unknown>;
    return [{ type: "ACTIVITY_SNAPSHOT", ...activity, content }, ...held, ...deltas()];
  };
}
