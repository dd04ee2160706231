import type { Transcript } from "./transcript.ts";
import type { AgentEvent, EventOf, Message } from "./types.ts";

/** The id of the `count`th message that reuses `id` after the user message `turnId`. */
function deriveId(id: string, turnId: string, count: number): string {
  return count > 1 ? `${id}~${turnId}~${count}` : `${id}~${turnId}`;
}

/**
 * Renames the messages of a snapshot that reuse the id of an earlier reply. A message that is repeated at the same
 * position in its turn is a duplicate, and keeps one id.
 */
function renameInSnapshot(messages: readonly Message[]): Message[] {
  const usedIds = new Set<string>();
  const idsByPosition = new Map<string, string>();
  const reuseCounts = new Map<string, number>();
  let [turnId, answeredCallId] = ["", ""];
  return messages.map((message) => {
    const { id, role } = message;
    if (role === "user") [turnId, answeredCallId] = [id, ""];
    if (role === "tool") answeredCallId = message.toolCallId;
    if (role !== "assistant" && role !== "reasoning" && role !== "tool") return message;
    const position = `${turnId}\n${answeredCallId}\n${role}\n${id}`;
    if (!idsByPosition.has(position)) {
      const count = usedIds.has(id) ? (reuseCounts.get(`${turnId}\n${id}`) ?? 0) + 1 : 0;
      reuseCounts.set(`${turnId}\n${id}`, count);
      idsByPosition.set(position, count ? deriveId(id, turnId, count) : id);
      usedIds.add(id);
    }
    const uniqueId = idsByPosition.get(position) as string;
    return uniqueId === id ? message : { ...message, id: uniqueId };
  });
}

/**
 * Rewrites the events of an agent that reuses a message id, such as `txt-0`, for a new reply. New ids are derived from
 * the transcript alone, and rewriting a rewritten event changes nothing.
 */
export class MessageIds {
  /** From the id that the agent uses in this run to the id in the transcript. */
  readonly #aliases = new Map<string, string>();
  /** The last message that this run cannot reopen. */
  #lastFinalId: string | undefined;
  readonly #transcript: Transcript;
  readonly #onReuse: (id: string) => void;

  constructor(transcript: Transcript, onReuse: (id: string) => void) {
    this.#transcript = transcript;
    this.#onReuse = onReuse;
  }

  /** A run replies to the last user message or tool result, or retries the reply that ended at `interruptedId`. */
  startRun(interruptedId: string | undefined): void {
    this.#aliases.clear();
    this.#lastFinalId = this.#transcript.ids.findLast((id) => {
      const role = this.#transcript.get(id)?.role;
      return role === "user" || role === "tool" || id === interruptedId;
    });
  }

  /** Returns `event` itself unless it names a reused id. */
  rewrite(event: AgentEvent): AgentEvent {
    switch (event.type) {
      case "TEXT_MESSAGE_CONTENT":
      case "TEXT_MESSAGE_END":
      case "REASONING_MESSAGE_CONTENT":
      case "REASONING_MESSAGE_END":
        return this.#applyAlias(event, "messageId");
      case "TEXT_MESSAGE_START":
      case "REASONING_MESSAGE_START":
        if (event.role !== "user") this.#assignAlias(event.messageId);
        return this.#applyAlias(event, "messageId");
      case "TOOL_CALL_START":
        if (event.parentMessageId !== undefined && !this.#mayBeResent(event)) this.#assignAlias(event.parentMessageId);
        return this.#applyAlias(event, "parentMessageId");
      case "REASONING_ENCRYPTED_VALUE":
        return event.subtype === "message" ? this.#applyAlias(event, "entityId") : event;
      case "MESSAGES_SNAPSHOT": {
        const messages = renameInSnapshot(event.messages);
        const reused = event.messages.find((message, index) => message !== messages[index]);
        if (reused) this.#onReuse(reused.id);
        return reused ? { ...event, messages } : event;
      }
      default:
        return event;
    }
  }

  #applyAlias<Event extends AgentEvent>(event: Event, field: keyof Event): Event {
    const alias = this.#aliases.get(event[field] as string);
    return alias === undefined ? event : { ...event, [field]: alias };
  }

  #assignAlias(id: string): void {
    if (this.#aliases.has(id) || !this.#isFinal(id)) return;
    const turnId = this.#transcript.ids.findLast((other) => this.#transcript.get(other)?.role === "user") ?? "";
    let count = 1;
    while (this.#isFinal(deriveId(id, turnId, count))) count++;
    this.#aliases.set(id, deriveId(id, turnId, count));
    this.#onReuse(id);
  }

  #isFinal(id: string): boolean {
    const transcript = this.#transcript;
    if (!transcript.get(id)) return false;
    const finalIndex = this.#lastFinalId === undefined ? -1 : transcript.ids.lastIndexOf(this.#lastFinalId);
    return transcript.ids.lastIndexOf(id) <= finalIndex || transcript.isFromEarlierTurn(id);
  }

  /** A known call under its known parent may be sent again, and must not run twice. `Streams` decides at its end. */
  #mayBeResent({ toolCallId, parentMessageId }: EventOf<"TOOL_CALL_START">): boolean {
    return this.#transcript.findCall(toolCallId)?.messageId === parentMessageId;
  }
}
