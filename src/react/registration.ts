import { type ComponentType, type ReactNode, useMemo, useRef } from "react";
import type { Action, ActionParameter, ArgsOf } from "../client/action.ts";
import type {
  AppContext,
  Handler,
  InterruptProps,
  InterruptRenderer,
  Renderer,
  RenderProps,
  ResponseProps,
  ToolOffer,
} from "../client/definitions.ts";
import { type Entries, KINDS, registration } from "../client/registration.ts";
import type { Infer } from "../protocol/infer.ts";
import type { JsonSchema, Schema } from "../protocol/schema.ts";
import { useClientModel } from "./provider.ts";
import { useCommitEffect } from "./signals.ts";

/** A function component. It may use hooks, and may be written inline. */
type Render<Props> = (props: Props) => ReactNode;

/** Registers once for as long as the component is mounted. Models read the latest committed render's definition. */
export function useDefinition(entries: Entries): void {
  const { definitions } = useClientModel();
  const latest = useRef(entries);
  const { update, dispose } = useMemo(() => registration(definitions, () => latest.current), [definitions]);
  useCommitEffect(() => {
    latest.current = entries;
    update();
  });
  useCommitEffect(() => dispose, [dispose]);
}

export interface FrontendTool<S extends Schema = JsonSchema> extends ToolOffer<S> {
  handler: Handler<Infer<S>>;
  render?: Render<RenderProps<Infer<S>>> | undefined;
}

/**
 * Offers the model a tool that runs in the browser.
 *
 * @example
 * useFrontendTool({ name: "setTitle", parameters: z.object({ title: z.string() }), handler: ({ title }) => setTitle(title) });
 */
export function useFrontendTool<const S extends Schema = JsonSchema>(tool: FrontendTool<S>): void {
  useDefinition(KINDS.frontendTool(tool));
}

export interface HumanInTheLoop<S extends Schema = JsonSchema> extends ToolOffer<S> {
  render: Render<ResponseProps<Infer<S>>>;
}

/** Offers the model a tool that a person answers, through the `respond` that `render` gets. */
export function useHumanInTheLoop<const S extends Schema = JsonSchema>(tool: HumanInTheLoop<S>): void {
  useDefinition(KINDS.humanInTheLoop(tool));
}

export interface ComponentTool<S extends Schema = JsonSchema> extends ToolOffer<S> {
  /** Gets the arguments as props. While they stream some are missing; if it throws then, it is tried again with more. */
  render: ComponentType<Infer<S>>;
}

/** Lets the model show one of your components. */
export function useComponent<const S extends Schema = JsonSchema>(tool: ComponentTool<S>): void {
  useDefinition(KINDS.component(tool));
}

export interface ToolCallRenderer<S extends Schema = JsonSchema> extends Renderer<S> {
  render: Render<RenderProps<Infer<S>>>;
}

/** Draws the calls of a tool that the agent runs, or with the name `"*"` those of any tool that has no renderer. */
export function useRenderToolCall<const S extends Schema = JsonSchema>(renderer: ToolCallRenderer<S>): void {
  useDefinition(KINDS.renderToolCall(renderer));
}

export interface CopilotAction<P extends Schema | readonly ActionParameter[] = JsonSchema> extends Action<P> {
  handler?: Handler<ArgsOf<P>> | undefined;
  render?: Render<RenderProps<ArgsOf<P>>> | undefined;
  renderAndWaitForResponse?: Render<ResponseProps<ArgsOf<P>>> | undefined;
}

/**
 * One entry to the three kinds of tool. `renderAndWaitForResponse` makes it `useHumanInTheLoop`, and a handler
 * `useFrontendTool`; otherwise, or with the name `"*"`, or if `available` withholds it, it is `useRenderToolCall`.
 */
export function useCopilotAction<const P extends Schema | readonly ActionParameter[] = JsonSchema>(
  action: CopilotAction<P>,
): void {
  useDefinition(KINDS.action(action));
}

/** Tells the model something about the app, in every run while the component is mounted. */
export function useAgentContext(context: AppContext): void {
  useDefinition(KINDS.context(context));
}

export interface InterruptHandler extends InterruptRenderer {
  render: Render<InterruptProps>;
}

/** Draws the agent's interrupts in the chat, in place of the default card. */
export function useInterrupt(renderer: InterruptHandler): void {
  useDefinition(KINDS.interrupt(renderer));
}
