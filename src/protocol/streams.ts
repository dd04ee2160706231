import { jsonEqual, tryParse } from "./json.ts";
import { failureOf } from "./tool-results.ts";
import type { CallRef, Observer, Transcript } from "./transcript.ts";
import type { AgentEvent, EventOf, Message, MessageOf, ToolCall } from "./types.ts";

type Spoken = MessageOf<"assistant" | "reasoning">;

/** Merges an event's metadata onto a message or call, key by key. */
export function annotated<T extends Message | ToolCall>(target: T, { metadata }: AgentEvent): T {
  return metadata ? { ...target, metadata: { ...target.metadata, ...metadata } } : target;
}

/** The fields that a new message takes from the event that made it. */
export function attribution({ subagentRunId }: { subagentRunId?: string }): { subagentRunId?: string } {
  return subagentRunId === undefined ? {} : { subagentRunId };
}

/**
 * Engines keep a sum of strings as a chain of its parts, and a thousand long chains stall their collector. `join` makes
 * one flat string, and doing so each time that the text has grown by about a sixteenth keeps the cost linear.
 */
function extended(text: string, delta: string): string {
  const shift = Math.max(6, 27 - Math.clz32(text.length));
  return (text.length + delta.length) >> shift === text.length >> shift ? text + delta : [text, delta].join("");
}

function sameCall(a: ToolCall["function"], b: ToolCall["function"]): boolean {
  const parse = (text: string) => tryParse(text.trim() || "{}") ?? text;
  return a.name === b.name && jsonEqual(parse(a.arguments), parse(b.arguments));
}

/** The part of the fold that writes streamed text, calls and results into a transcript. */
export class Streams {
  /** Open messages, from the id that their events use to the id that they are stored under. */
  readonly #text = new Map<string, string>();
  readonly #reasoning = new Map<string, string>();
  readonly #calls = new Map<string, CallRef>();
  /** Calls that began under a known id. Only their end shows whether they repeat that call or are another. */
  readonly #held = new Map<string, { start: EventOf<"TOOL_CALL_START">; args: string }>();
  readonly #transcript: Transcript;
  readonly #changed: Observer;

  constructor(transcript: Transcript, changed: Observer) {
    this.#transcript = transcript;
    this.#changed = changed;
  }

  /** The messages whose text or calls are still arriving. */
  get openMessages(): Set<string> {
    const holders = [...this.#calls.values()].map(({ messageId }) => messageId);
    return new Set([...this.#text.values(), ...this.#reasoning.values(), ...holders]);
  }

  isTextOpen(messageId: string): boolean {
    return [...this.#text.values(), ...this.#reasoning.values()].includes(messageId);
  }

  isCallOpen({ messageId, callId }: CallRef): boolean {
    return this.#calls.get(callId)?.messageId === messageId;
  }

  closeAll(): void {
    for (const id of this.openMessages) this.#changed("message", id);
    for (const id of this.#calls.keys()) this.#changed("call", id);
    for (const open of [this.#text, this.#reasoning, this.#calls, this.#held]) open.clear();
  }

  startText(event: EventOf<"TEXT_MESSAGE_START" | "REASONING_MESSAGE_START">): void {
    const role = event.role ?? "assistant";
    let id = event.messageId;
    // Some agents give a reply and its reasoning one id.
    if ((this.#transcript.get(id)?.role ?? role) !== role) id = `${id}~${role}`;
    (role === "reasoning" ? this.#reasoning : this.#text).set(event.messageId, id);
    const known = this.#transcript.get(id);
    const name = "name" in event && { name: event.name };
    if (known) this.#transcript.put(annotated(known, event));
    else this.#transcript.add(annotated({ id, role, content: "", ...name, ...attribution(event) } as Message, event));
  }

  /** Appends streamed text. Every other message keeps its identity, so only this one redraws. */
  continueText(event: EventOf<`${"TEXT" | "REASONING"}_MESSAGE_${"CONTENT" | "END"}`>): void {
    const open = event.type.startsWith("TEXT") ? this.#text : this.#reasoning;
    const message = this.#transcript.get(open.get(event.messageId) as string) as Spoken | undefined;
    if (!("delta" in event)) open.delete(event.messageId);
    if (!message) return;
    const grown = "delta" in event ? { ...message, content: extended(message.content ?? "", event.delta) } : message;
    this.#transcript.put(annotated(grown, event));
  }

  startCall(event: EventOf<"TOOL_CALL_START">): void {
    if (this.#transcript.findCall(event.toolCallId)) this.#held.set(event.toolCallId, { start: event, args: "" });
    else this.#calls.set(event.toolCallId, this.#addCall(event, ""));
  }

  continueCall(event: EventOf<"TOOL_CALL_ARGS" | "TOOL_CALL_END">): void {
    const id = event.toolCallId;
    const delta = "delta" in event ? event.delta : "";
    const ref = this.#calls.get(id);
    const held = this.#held.get(id);
    if (event.type === "TOOL_CALL_END") for (const open of [this.#calls, this.#held]) open.delete(id);
    if (ref) {
      this.#transcript.editCall(ref, (call) =>
        annotated(
          { ...call, function: { ...call.function, arguments: extended(call.function.arguments, delta) } },
          event,
        ),
      );
    } else if (held) {
      held.args += delta;
      if (event.type === "TOOL_CALL_END") this.#restate(held.start, held.args);
    }
  }

  /** A call has one result: a later one from the agent takes the place of the first. */
  addResult(event: EventOf<"TOOL_CALL_RESULT">): void {
    const { messageId, toolCallId, content } = event;
    const ref = this.#transcript.findCall(toolCallId);
    const earlier = ref && this.#transcript.result(ref);
    const error = failureOf(event);
    const id = earlier?.id ?? this.#transcript.freeId(messageId);
    const result = annotated<Message>(
      { id, role: "tool", toolCallId, content, ...(error && { error }), ...attribution(event) },
      event,
    );
    if (earlier) this.#transcript.put(result);
    else this.#transcript.add(result);
  }

  #addCall(start: EventOf<"TOOL_CALL_START">, args: string): CallRef {
    const { toolCallId: id, toolCallName: name, parentMessageId = id } = start;
    let holder = this.#transcript.get(parentMessageId);
    if (holder?.role === "reasoning") holder = this.#transcript.get(`${parentMessageId}~assistant`);
    if (holder?.role !== "assistant" || holder.toolCalls?.some((call) => call.id === id)) {
      holder = { id: this.#transcript.freeId(parentMessageId), role: "assistant", ...attribution(start) };
      this.#transcript.add(holder);
    }
    return this.#transcript.addCall(
      holder,
      annotated<ToolCall>({ id, type: "function", function: { name, arguments: args } }, start),
    );
  }

  /** A re-sync sends a call again, and some providers number their calls from zero in every reply. */
  #restate(start: EventOf<"TOOL_CALL_START">, args: string): void {
    const transcript = this.#transcript;
    const ref = transcript.findCall(start.toolCallId);
    const known = ref && transcript.call(ref);
    const stated = { name: start.toolCallName, arguments: args };
    if (ref && !transcript.result(ref)) {
      transcript.editCall(ref, (call) => ({ ...call, function: stated }));
      return;
    }
    const samePlace = ref && (start.parentMessageId === ref.messageId || !transcript.isFromEarlierTurn(ref.messageId));
    if (!(known && samePlace && sameCall(known.function, stated))) this.#addCall(start, args);
  }
}
