import { computed, effect, signal, untracked } from "@preact/signals-core";
import { UPDATE_TOOL } from "../client/edits/change.ts";
import { Gallery } from "../client/edits/gallery.ts";
import { partialJson } from "../client/lazy-partial-json.ts";
import type { ThreadModel } from "../client/thread-model.ts";
import { readArguments } from "../protocol/arguments.ts";
import type { PartialJson } from "../protocol/partial-json.ts";
import { textOf } from "../protocol/tool-results.ts";
import type { CallRef } from "../protocol/transcript.ts";
import type { Message } from "../protocol/types.ts";
import { ACTIVITY_TYPE, activityIdOf, OPERATIONS_KEY } from "./messages.ts";
import { messagesIn, messagesInCall, messagesInResult } from "./normalise.ts";
import { EditMessage, type Processor } from "./processor.ts";

/** A call, its result and the activity that a server derives from them are one source, under the call's id. */
export function keyOfActivity(id: string): string {
  const prefix = activityIdOf("");
  return id.startsWith(prefix) ? id.slice(prefix.length) : id;
}

/** Feeds a processor from one thread: every call, result and activity that holds A2UI, in the thread's order. */
export class ThreadSurfaces {
  readonly processor: Processor;
  /** The ids of the surfaces that the page has a place of its own for. */
  readonly placed = signal<readonly string[]>([]);
  readonly #thread: ThreadModel;
  readonly #gallery: Gallery;
  readonly #toolName: string;
  readonly #followed = new Set<string>();
  readonly #examined = new WeakSet<Message>();
  #started = false;

  constructor(thread: ThreadModel, processor: Processor, toolName: string) {
    this.#thread = thread;
    this.#gallery = Gallery.of(thread);
    this.processor = processor;
    this.#toolName = toolName;
  }

  /** Follows the thread for as long as that lasts. */
  readonly start = (): undefined => {
    if (this.#started) return;
    this.#started = true;
    const { replica } = this.#thread;
    effect(() => {
      for (const message of replica.watch("order").transcript.list)
        if (!this.#examined.has(message)) this.#examine(message);
    });
    // A call that joins a message already there changes no order.
    effect(() => {
      const { transcript } = replica.watch("call");
      for (const ref of transcript.unanswered) this.#examineCall(ref);
    });
  };

  /** The call that a key stands for, if any. The reader is subscribed to it. */
  #callOf(key: string): CallRef | undefined {
    const [, callId = key, earlier = 0] = /^(.*)\n(\d+)$/s.exec(key) ?? [];
    return this.#thread.replica.watch("call", callId).transcript.callsUnder(callId)[Number(earlier)];
  }

  /** Whether more may come from a source. The reader is subscribed to that. */
  isStreaming(key: string): boolean {
    const { replica } = this.#thread;
    const { transcript, streams } = replica.fold;
    const ref = this.#callOf(key);
    if (ref) return streams.isCallOpen(ref);
    const id = transcript.get(key) ? key : activityIdOf(key);
    return replica.watch("run").isInLiveTurn(id);
  }

  #examine(message: Message): void {
    const { transcript } = this.#thread.replica.fold;
    this.#examined.add(message);
    if (message.role === "activity" && message.activityType === ACTIVITY_TYPE) this.#follow(keyOfActivity(message.id));
    if (message.role === "tool" && textOf(message.content).includes(OPERATIONS_KEY)) {
      const ref = transcript.callsUnder(message.toolCallId).findLast((ref) => transcript.result(ref) === message);
      if (ref) this.#follow(transcript.nameOf(ref));
    }
    if (message.role !== "assistant") return;
    for (const call of message.toolCalls ?? []) this.#examineCall({ messageId: message.id, callId: call.id });
  }

  #examineCall(ref: CallRef): void {
    const { transcript } = this.#thread.replica.fold;
    const name = transcript.call(ref)?.function.name;
    if (name === this.#toolName) this.#follow(transcript.nameOf(ref));
    if (name === UPDATE_TOOL) this.#followEdit(transcript.nameOf(ref));
  }

  /** An edit counts from its trial on, unless it fails or is undone. */
  #followEdit(key: string): void {
    if (this.#followed.has(key)) return;
    this.#followed.add(key);
    const ui = computed(() => {
      const { edits, undone } = this.#gallery.ledger.value;
      return undone.has(key) ? undefined : edits.get(key)?.ui;
    });
    ui.subscribe((ui) => {
      const change = this.#gallery.ledger.peek().edits.get(key)?.change;
      const edited = [...this.processor.surfaces.peek().values()].find((placed) => placed.key === ui);
      if (edited && change) this.processor.feed(key, [new EditMessage(edited.surface.id, change)]);
      else this.processor.withdraw(key);
    });
  }

  #follow(key: string): void {
    if (this.#followed.has(key)) return;
    this.#followed.add(key);
    let parser: PartialJson | undefined;
    const soFar = (text: string) => {
      partialJson.load();
      const loaded = partialJson.get();
      parser ??= loaded && new loaded.PartialJson();
      return messagesInCall(parser?.read(text), parser);
    };
    const fromCall = computed(() => {
      const { transcript, streams } = this.#thread.replica.fold;
      const ref = this.#callOf(key);
      const call = ref && transcript.call(ref)?.function;
      if (!ref || !call) return undefined;
      if (call.name !== this.#toolName)
        return { own: false, messages: messagesInResult(textOf(transcript.result(ref)?.content)) };
      const args = streams.isCallOpen(ref) ? undefined : readArguments(call.arguments);
      return {
        own: true,
        messages: args === undefined ? soFar(call.arguments) : messagesInCall(args),
      };
    });
    const isVoid = computed(() => [key, activityIdOf(key)].some((name) => this.#gallery.ledger.value.isVoid(name)));
    effect(() => {
      if (isVoid.value) return untracked(() => this.processor.withdraw(key));
      // The call says all that its activity would, and sooner.
      const messages = fromCall.value?.own
        ? fromCall.value.messages
        : (this.#fromActivity(key) ?? fromCall.value?.messages);
      untracked(() => this.processor.feed(key, messages ?? []));
    });
  }

  #fromActivity(key: string): readonly unknown[] | undefined {
    for (const id of [activityIdOf(key), key]) {
      const message = this.#thread.replica.watch("message", id).transcript.get(id);
      if (message?.role !== "activity") continue;
      const given = message.content[OPERATIONS_KEY] ?? message.content.operations;
      if (given !== undefined) return messagesIn(given);
    }
    return undefined;
  }
}
