import {
  type Component,
  computed,
  type FunctionalComponent,
  type MaybeRefOrGetter,
  onMounted,
  onScopeDispose,
  toRaw,
  toValue,
  watch,
} from "vue";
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
import { type Entries, KINDS, type Registration, registration } from "../client/registration.ts";
import type { Infer } from "../protocol/infer.ts";
import type { JsonSchema, Schema } from "../protocol/schema.ts";
import { useClientModel } from "./provider.ts";

/** A render function, or a component, which gets those of the props that it declares. */
type Render<Props> = ((props: Props) => ReturnType<FunctionalComponent>) | Exclude<Component, FunctionalComponent>;

const LIVE_FIELDS = ["name", "description", "parameters", "followUp", "available", "agentId", "value"] as const;

/** A definition, or a ref or getter of one. Each field that is not a function may be a ref or a getter too. */
export type Reactive<T> = MaybeRefOrGetter<{
  [K in keyof T]: K extends Exclude<(typeof LIVE_FIELDS)[number], "parameters"> ? MaybeRefOrGetter<T[K]> : T[K];
}>;

export function useDefinition<T>(kind: (definition: T) => Entries, definition: MaybeRefOrGetter<object>): void {
  const client = useClientModel();
  const entries = computed(() => {
    const fields: Record<string, unknown> = { ...toValue(definition) };
    // A schema may be a function, and one behind a proxy cannot be cloned.
    for (const name of LIVE_FIELDS)
      if (name in fields) fields[name] = name === "parameters" ? toRaw(fields[name]) : toValue(fields[name]);
    return kind(fields as T);
  });
  let held: Registration | undefined;
  const register = () => {
    held?.dispose();
    held = registration(client.value.definitions, () => entries.value);
    held.update();
  };
  onMounted(register);
  watch(client, register);
  watch(entries, () => held?.update(), { flush: "sync" });
  onScopeDispose(() => held?.dispose());
}

export interface FrontendTool<S extends Schema = JsonSchema> extends ToolOffer<S> {
  handler: Handler<Infer<S>>;
  render?: Render<RenderProps<Infer<S>>> | undefined;
}

/** Offers the model a tool that runs in the browser. */
export function useFrontendTool<const S extends Schema = JsonSchema>(tool: Reactive<FrontendTool<S>>): void {
  useDefinition(KINDS.frontendTool, tool);
}

export interface HumanInTheLoop<S extends Schema = JsonSchema> extends ToolOffer<S> {
  render: Render<ResponseProps<Infer<S>>>;
}

/** Offers the model a tool that a person answers, through the `respond` that `render` gets. */
export function useHumanInTheLoop<const S extends Schema = JsonSchema>(tool: Reactive<HumanInTheLoop<S>>): void {
  useDefinition(KINDS.humanInTheLoop, tool);
}

export interface ComponentTool<S extends Schema = JsonSchema> extends ToolOffer<S> {
  /** Gets the arguments as props. While they stream, some are missing. */
  render: Render<Infer<S>>;
}

/** Lets the model show one of your components. */
export function useComponent<const S extends Schema = JsonSchema>(tool: Reactive<ComponentTool<S>>): void {
  useDefinition(KINDS.component, tool);
}

export interface ToolCallRenderer<S extends Schema = JsonSchema> extends Renderer<S> {
  render: Render<RenderProps<Infer<S>>>;
}

/** Draws the calls of a tool that the agent runs, or with the name `"*"` those of any tool that has no renderer. */
export function useRenderToolCall<const S extends Schema = JsonSchema>(renderer: Reactive<ToolCallRenderer<S>>): void {
  useDefinition(KINDS.renderToolCall, renderer);
}

export interface CopilotAction<P extends Schema | readonly ActionParameter[] = JsonSchema> extends Action<P> {
  handler?: Handler<ArgsOf<P>> | undefined;
  render?: Render<RenderProps<ArgsOf<P>>> | undefined;
  renderAndWaitForResponse?: Render<ResponseProps<ArgsOf<P>>> | undefined;
}

/** One entry to the three kinds of tool, chosen by the fields that the action has. */
export function useCopilotAction<const P extends Schema | readonly ActionParameter[] = JsonSchema>(
  action: Reactive<CopilotAction<P>>,
): void {
  useDefinition(KINDS.action, action);
}

/** Tells the model something about the app, in every run while the component is mounted. */
export function useAgentContext(context: Reactive<AppContext>): void {
  useDefinition(KINDS.context, context);
}

export interface InterruptHandler extends InterruptRenderer {
  render: Render<InterruptProps>;
}

/** Draws the agent's interrupts in the chat, in place of the default card. */
export function useInterrupt(renderer: Reactive<InterruptHandler>): void {
  useDefinition(KINDS.interrupt, renderer);
}
