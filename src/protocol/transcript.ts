import { cached } from "./cached.ts";
import { jsonEqual } from "./json.ts";
import type { Message, MessageOf, ToolCall } from "./types.ts";

/** Where a call lives. Agents reuse call ids across turns, so an id alone does not say. */
export interface CallRef {
  readonly messageId: string;
  readonly callId: string;
}

/** Hears what changed, at once. `id` is a message's or a call's. */
export type Observer = (topic: "order" | "message" | "call" | "state" | "run", id?: string) => void;

/** A call's place as one string, to key a map by. */
export const keyOfCall = ({ messageId, callId }: CallRef): string => `${messageId}\n${callId}`;

/** A thread's messages, in order, indexed so that a change to one costs the same however many there are. */
export class Transcript {
  #ids: string[] = [];
  #messages = new Map<string, Message>();
  /** The calls under each id, oldest first. */
  readonly #calls = new Map<string, CallRef[]>();
  readonly #results = new Map<string, string>();
  readonly #unanswered = new Map<string, CallRef>();
  /** Results that stand before their call, by its id. */
  readonly #early = new Map<string, string>();
  #list: Message[] | undefined;
  readonly #changed: Observer;

  constructor(changed: Observer) {
    this.#changed = changed;
  }

  /** The live order, which later events change in place. */
  get ids(): readonly string[] {
    return this.#ids;
  }

  /** Every message. The array keeps its identity until one of them changes. */
  get list(): readonly Message[] {
    this.#list ??= this.#ids.map((id) => this.#messages.get(id) as Message);
    return this.#list;
  }

  /** The last message that is not an activity. */
  get lastSaid(): Message | undefined {
    return this.list.findLast(({ role }) => role !== "activity");
  }

  get unanswered(): CallRef[] {
    return [...this.#unanswered.values()];
  }

  get(id: string): Message | undefined {
    return this.#messages.get(id);
  }

  /** The latest call under an id. */
  findCall(callId: string): CallRef | undefined {
    return this.#calls.get(callId)?.at(-1);
  }

  callsUnder(callId: string): readonly CallRef[] {
    return this.#calls.get(callId) ?? [];
  }

  /** A call's lasting name: its id, and a count if the agent has used that before. A snapshot may rename its message. */
  nameOf({ messageId, callId }: CallRef): string {
    const earlier = this.callsUnder(callId).findLastIndex((ref) => ref.messageId === messageId);
    return earlier > 0 ? `${callId}\n${earlier}` : callId;
  }

  call({ messageId, callId }: CallRef): ToolCall | undefined {
    const holder = this.get(messageId);
    return holder?.role === "assistant" ? holder.toolCalls?.find(({ id }) => id === callId) : undefined;
  }

  result(ref: CallRef): MessageOf<"tool"> | undefined {
    const id = this.#results.get(keyOfCall(ref));
    return id === undefined ? undefined : (this.get(id) as MessageOf<"tool">);
  }

  /** Whether the person has spoken since a message. */
  isFromEarlierTurn(messageId: string): boolean {
    return this.#ids.slice(this.#ids.lastIndexOf(messageId)).some((id) => this.get(id)?.role === "user");
  }

  /** `id` if no message has it, or else one derived from it. */
  freeId(id: string): string {
    return this.#messages.has(id) ? this.freeId(`${id}~${this.#ids.length}`) : id;
  }

  /** Adds a message with a new id. A result goes directly after its call's message and that message's other results. */
  add(message: Message): void {
    const ref = message.role === "tool" ? this.findCall(message.toolCallId) : undefined;
    let at = ref ? this.#ids.lastIndexOf(ref.messageId) + 1 : this.#ids.length;
    while (at < this.#ids.length && this.get(this.#ids[at] as string)?.role === "tool") at++;
    this.#ids.splice(at, 0, message.id);
    this.put(message);
    this.#index(message);
    this.#changed("order");
  }

  /** Replaces the message that has this one's id. */
  put(message: Message): void {
    this.#messages.set(message.id, message);
    this.#list = undefined;
    this.#changed("message", message.id);
    if (message.role === "tool") this.#changed("call", message.toolCallId);
  }

  addCall(holder: MessageOf<"assistant">, call: ToolCall): CallRef {
    this.put({ ...holder, toolCalls: [...(holder.toolCalls ?? []), call] });
    return this.#indexCall(holder.id, call);
  }

  editCall({ messageId, callId }: CallRef, edit: (call: ToolCall) => ToolCall): void {
    const holder = this.get(messageId);
    if (holder?.role !== "assistant" || !holder.toolCalls) return;
    this.put({ ...holder, toolCalls: holder.toolCalls.map((call) => (call.id === callId ? edit(call) : call)) });
    this.#changed("call", callId);
  }

  /** Replaces every message. One that is equal to what was there keeps the old one's identity. */
  replaceAll(messages: readonly Message[]): void {
    const before = this.#messages;
    this.#messages = new Map();
    for (const message of messages) {
      const old = before.get(message.id);
      this.#messages.set(message.id, old && jsonEqual(old, message) ? old : message);
    }
    this.#ids = [...this.#messages.keys()];
    this.#list = undefined;
    for (const index of [this.#calls, this.#results, this.#unanswered, this.#early]) index.clear();
    for (const message of this.list) {
      if (message !== before.get(message.id)) this.#changed("message", message.id);
      this.#index(message);
    }
    this.#changed("order");
  }

  #index(message: Message): void {
    if (message.role === "tool") this.#indexResult(message);
    if (message.role === "assistant") for (const call of message.toolCalls ?? []) this.#indexCall(message.id, call);
  }

  #indexCall(messageId: string, { id: callId }: ToolCall): CallRef {
    const ref = { messageId, callId };
    const early = this.#early.get(callId);
    this.#early.delete(callId);
    cached(this.#calls, callId, () => []).push(ref);
    if (early === undefined) this.#unanswered.set(callId, ref);
    else this.#results.set(keyOfCall(ref), early);
    this.#changed("call", callId);
    return ref;
  }

  #indexResult({ id, toolCallId }: MessageOf<"tool">): void {
    const ref = this.#unanswered.get(toolCallId);
    this.#unanswered.delete(toolCallId);
    if (ref) this.#results.set(keyOfCall(ref), id);
    else if (!this.#calls.has(toolCallId)) this.#early.set(toolCallId, id);
  }
}

export const callsIn = (message: Message): readonly ToolCall[] =>
  (message.role === "assistant" && message.toolCalls) || [];
