import type { DeepPartial, Infer } from "../protocol/infer.ts";
import type { JsonSchema, Schema } from "../protocol/schema.ts";
import type { CallRef } from "../protocol/transcript.ts";
import type { Interrupt } from "../protocol/types.ts";
import { Registry } from "./registry.ts";

interface Scoped {
  /** Limits it to one agent. Default: every agent. */
  agentId?: string | undefined;
}

export interface HandlerContext {
  /** Aborted when the person stops the turn. */
  signal: AbortSignal;
  toolCallId: string;
  agentId: string;
  threadId: string;
}

export type Handler<Args> = (args: Args, context: HandlerContext) => unknown;

/** What every kind of frontend tool has. */
export interface ToolOffer<S extends Schema = JsonSchema> extends Scoped {
  name: string;
  description?: string | undefined;
  parameters?: S | undefined;
  /** Whether the agent runs again once it has the result. A failure is always followed up. Default: true. */
  followUp?: boolean | undefined;
  /** Whether the model is offered the tool. Its earlier calls are drawn either way. Default: true. */
  available?: boolean | undefined;
  /** Whether the model may later change the arguments that a call is drawn with. Default: only for a component. */
  editable?: boolean | undefined;
}

/** A tool that runs in the client. With no `handler` and no `display`, a call waits for `thread.respond`. */
export interface Tool<S extends Schema = JsonSchema> extends Omit<ToolOffer<S>, "available"> {
  /** Whether the model is offered the tool, or which agents are. Default: true. */
  available?: boolean | ((agentId: string) => boolean) | undefined;
  /** Gets valid arguments only. What it returns, or the message of what it throws, goes to the model. */
  handler?(args: Infer<S>, context: HandlerContext): unknown;
  /** The call only shows something, and is answered once it is on screen. No `handler` runs. */
  display?: boolean | undefined;
  /** A component of the app's framework that draws the calls. */
  render?: unknown;
}

/** Draws the calls of a tool that the agent runs. The name `"*"` draws any call that nothing else does. */
export interface Renderer<S extends Schema = Schema> extends Scoped {
  name: string;
  parameters?: S | undefined;
  /** Whether the model may later change the arguments that a call is drawn with. Default: false. */
  editable?: boolean | undefined;
  render: unknown;
}

export interface InterruptRenderer extends Scoped {
  /** Picks the interrupts that this draws. Default: all. */
  when?: ((interrupt: Interrupt) => boolean) | undefined;
  render: unknown;
}

/** Something that the model should know about the app. A `value` that is not a string is sent as JSON, unless it is `undefined`. */
export interface AppContext extends Scoped {
  description: string;
  value: unknown;
}

export type Suggestion = string | { title: string; message: string };

/** Messages that the person can send with one click: given, or made by the agent after each turn, or both. */
export interface SuggestionSource extends Scoped {
  suggestions?: readonly Suggestion[] | undefined;
  /** What the agent is to suggest. It costs a run of its own each time. */
  instructions?: string | undefined;
  /** How many it is to make. Default: 3. */
  count?: number | undefined;
}

/** What a renderer is told of a call. `result` is the result's text. */
export type RenderProps<Args = Record<string, unknown>> = { name: string; toolCallId: string } & (
  | { status: "inProgress"; args: DeepPartial<Args>; result: undefined; error?: undefined }
  | { status: "executing"; args: Args; result: undefined; error?: undefined }
  | { status: "complete"; args: Args; result: string; error?: undefined }
  | { status: "error"; args: Args; result: string | undefined; error: string }
);

/** The same for a call that waits for a person. `respond` does nothing unless `status` is `executing`. */
export type ResponseProps<Args = Record<string, unknown>> = RenderProps<Args> & {
  respond(result: unknown): Promise<void>;
};

export interface InterruptProps {
  interrupt: Interrupt;
  resolve(payload?: unknown): Promise<void>;
  cancel(): Promise<void>;
}

/** Stands between the turn loop and the screen, once there is one. */
export interface Presenter {
  /** Sees to a call that shows something or asks a person. With no `signal`, it is left over from a turn that is past. */
  present(thread: Address, ref: CallRef, tool: Tool<Schema>, signal: AbortSignal | undefined): Promise<void>;
  /** What the model needs in order to change a thread's UIs. */
  offer(thread: Address): { tools: Tool<Schema>[]; context: AppContext[] };
}

export type Address = Pick<HandlerContext, "agentId" | "threadId">;

/** All that an app has registered with a client. */
export class Definitions {
  readonly tools = new Registry<Tool<Schema>>(({ name }) => name);
  readonly renderers = new Registry<Renderer>(({ name }) => name);
  readonly interruptRenderers = new Registry<InterruptRenderer>();
  readonly context = new Registry<AppContext>();
  readonly suggestions = new Registry<SuggestionSource>();
  /** Each run waits for this, so that what is still loading can register first. */
  prepare: (() => Promise<void>) | undefined;
  presenter: Presenter | undefined;
}
