import { computed, type Signal, signal, untracked } from "@preact/signals-core";
import { unknownTool } from "../client/calls.ts";
import type { Definitions, Renderer, RenderProps, Tool } from "../client/definitions.ts";
import { assignArguments } from "../client/edits/components.ts";
import { Gallery } from "../client/edits/gallery.ts";
import { partialJson } from "../client/lazy-partial-json.ts";
import type { Entry } from "../client/registry.ts";
import { steady } from "../client/steady.ts";
import type { ThreadModel } from "../client/thread-model.ts";
import { messageOf } from "../protocol/errors.ts";
import { isObject } from "../protocol/json.ts";
import type { PartialJson } from "../protocol/partial-json.ts";
import { type Checked, checkArguments, readRepairedArguments, type Schema } from "../protocol/schema.ts";
import { EDITED_ARGUMENTS, OUTCOME_UNKNOWN, textOf } from "../protocol/tool-results.ts";
import type { CallRef } from "../protocol/transcript.ts";
import type { ToolCall } from "../protocol/types.ts";
import { type Behaviour, sameProps } from "../view/nodes.ts";
import { whileShown } from "../view/purpose.ts";

type Source = Entry<Tool<Schema> | Renderer>;
type Progress = Pick<RenderProps, "status"> & { result?: string; error?: string };

const NO_ARGS = {};

/** One tool call, as its card sees it. */
export class CallModel {
  readonly expanded = signal(false);
  readonly ref: CallRef;
  /** Its name in the thread. */
  readonly key: string;
  readonly #thread: ThreadModel;
  readonly #gallery: Gallery;
  readonly #edited: (args: unknown) => unknown;
  #checking: Promise<unknown> | undefined;
  #thrown: { by: unknown; fault: string } | undefined;
  readonly #definitions: Definitions;
  #partial: PartialJson | undefined;
  #check: { source: Source | undefined; text: string; verdict: Signal<Checked | undefined> } | undefined;

  constructor(ref: CallRef, thread: ThreadModel, definitions: Definitions) {
    this.ref = ref;
    this.key = thread.replica.fold.transcript.nameOf(ref);
    this.#thread = thread;
    this.#gallery = Gallery.of(thread);
    this.#edited = this.#gallery.folding(this.key, assignArguments);
    this.#definitions = definitions;
  }

  readonly #name = computed(() => this.call?.function.name ?? "");
  readonly #tool = computed(() => this.#definitions.tools.find(this.#thread.agentId, this.#name.value));
  readonly #renderer = computed(() => this.#definitions.renderers.find(this.#thread.agentId, this.#name.value));

  readonly #written = computed(() => this.text);
  readonly #original = computed(() => {
    const source = this.#tool.value ?? this.#renderer.value;
    return readRepairedArguments(
      untracked(() => source?.().parameters),
      this.#written.value,
    );
  });
  /** The arguments with the model's later edits. */
  readonly #shown = computed(() =>
    this.#gallery.editsOf(this.key).length ? JSON.stringify(this.#edited(this.#original.value)) : this.#written.value,
  );

  /** The content of the call's result, which may hold media. */
  readonly resultContent = computed(
    () => this.#thread.replica.watch("call", this.ref.callId).transcript.result(this.ref)?.content,
  );

  readonly result = computed(() => textOf(this.resultContent.value));

  /** The developer's component for this call, and what it takes. */
  readonly drawer = steady(() => {
    const tool = this.#tool.value?.();
    const asks = tool !== undefined && !tool.handler && !tool.display;
    if (tool?.render) return { component: tool.render, display: tool.display === true, asks, catchAll: false };
    const renderer = this.#renderer.value ?? this.#definitions.renderers.find(this.#thread.agentId, "*");
    return { component: renderer?.().render, display: false, asks, catchAll: !this.#renderer.value };
  }, sameProps);

  /** `invalid` arguments must reach no component of the developer's. */
  readonly view = steady((): RenderProps & { invalid: boolean } => {
    const text = this.text;
    const verdict = this.#thread.replica.fold.streams.isCallOpen(this.ref)
      ? undefined
      : this.#verdict(this.#shown.value);
    const base = {
      name: this.#name.value,
      toolCallId: this.ref.callId,
      result: undefined,
      error: undefined,
      invalid: false,
    };
    if (!verdict) return { ...base, status: "inProgress", args: this.#argsSoFar(text) };
    this.#partial = undefined;
    const progress = this.#progress();
    if (verdict.args) return { ...base, ...progress, args: verdict.args } as RenderProps & { invalid: boolean };
    return {
      ...base,
      result: progress.result,
      status: "error",
      error: progress.error ?? verdict.error.message,
      args: NO_ARGS,
      invalid: true,
    };
  }, sameProps);

  readonly respond = (result: unknown): Promise<void> => this.#thread.respond(this.ref.callId, result);

  /** Lets the turn loop ask how the developer's component has fared. */
  readonly show: Behaviour = whileShown((element) =>
    this.#gallery.show(this.key, {
      element,
      settled: async () => this.#checking,
      faults: () => (this.#thrown?.by === this.view.peek() ? [this.#thrown.fault] : []),
    }),
  );

  threw(error: unknown): void {
    this.#thrown = { by: this.view.peek(), fault: `Its component threw: ${messageOf(error)}` };
  }

  readonly toggle = (): void => {
    this.expanded.value = !this.expanded.peek();
  };

  /** The arguments as the model wrote them, or as the person who approved the call changed them. */
  get text(): string {
    const written = this.call?.function.arguments ?? "";
    return String(this.#thread.replica.fold.transcript.result(this.ref)?.metadata?.[EDITED_ARGUMENTS] ?? written);
  }

  get needsApproval(): boolean {
    return this.#thread.interrupts.get().some(({ toolCallId }) => toolCallId === this.ref.callId);
  }

  get call(): ToolCall | undefined {
    return this.#thread.replica.watch("call", this.ref.callId).transcript.call(this.ref);
  }

  #argsSoFar(text: string): Record<string, never> {
    partialJson.load();
    const loaded = partialJson.get();
    this.#partial ??= loaded && new loaded.PartialJson();
    const value = this.#partial?.read(text);
    return (isObject(value) ? value : NO_ARGS) as Record<string, never>;
  }

  /** Checked once for each registration, since a schema that is written inline is a new object at every render. */
  #verdict(text: string): Checked | undefined {
    const source = this.#tool.value ?? this.#renderer.value;
    if (!this.#check || this.#check.source !== source || this.#check.text !== text) {
      const checked = checkArguments(
        untracked(() => source?.().parameters),
        text,
      );
      void Promise.resolve(checked).then(({ repairs }) => this.#thread.calls.reportRepairs(this.ref, repairs));
      // While an edit is being checked, the component keeps what it has.
      const verdict = signal(checked instanceof Promise ? this.#check?.verdict.peek() : checked);
      if (checked instanceof Promise) {
        this.#checking = checked.then((value) => {
          verdict.value = value;
        });
      }
      this.#check = { source, text, verdict };
    }
    return this.#check.verdict.value;
  }

  #progress(): Progress {
    const { replica, calls, turns } = this.#thread;
    const message = replica.fold.transcript.result(this.ref);
    if (message)
      return {
        status: message.error === undefined ? "complete" : "error",
        result: textOf(message.content),
        error: message.error,
      };

    const { run, interrupts } = replica.watch("run").standing;
    // A person can answer only once the run has ended, since the agent may yet answer or fail.
    if (run?.status === "running") return { status: this.drawer.value.asks ? "inProgress" : "executing" };
    const fate = calls.fate(this.ref);
    if (
      fate === "person" ||
      fate === "paused" ||
      turns.value ||
      (fate === "handler" && calls.areElsewhere.value) ||
      interrupts.some(({ toolCallId }) => toolCallId === this.ref.callId)
    )
      return { status: "executing" };
    if (fate === "display" || fate === "unreported") return { status: "complete", result: "" };
    return { status: "error", error: fate === "unknown" ? unknownTool(this.#name.value).message : OUTCOME_UNKNOWN };
  }
}
