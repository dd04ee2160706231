import {
  computed,
  DestroyRef,
  effect,
  Injector,
  inject,
  NgZone,
  runInInjectionContext,
  type TemplateRef,
  type Type,
  untracked,
} from "@angular/core";
import type { Action, ActionParameter, ArgsOf } from "../client/action.ts";
import type { AppContext, Handler, InterruptRenderer, Renderer, Tool, ToolOffer } from "../client/definitions.ts";
import { type Entries, KINDS, registration } from "../client/registration.ts";
import type { Live } from "../client/registry.ts";
import type { Infer } from "../protocol/infer.ts";
import type { JsonSchema, Schema } from "../protocol/schema.ts";
import { injectClientModel } from "./provider.ts";

/** A component, which gets those of the props that it has inputs for, or a template, which gets them as its context. */
export type Render = Type<unknown> | TemplateRef<unknown>;

/** Registers until the injection context is destroyed. A function may read signals, required inputs and queries too. */
export function register<T>(kind: (definition: T) => Entries, definition: Live<T>): void {
  const [zone, injector] = [inject(NgZone), inject(Injector)];
  // A handler belongs to the app: it may inject, and what it changes is detected. The stream around it stays outside.
  const inApp = ({ handler, ...tool }: Tool<Schema>): Tool<Schema> => ({
    ...tool,
    handler:
      handler && ((args, context) => zone.run(() => runInInjectionContext(injector, () => handler(args, context)))),
  });
  const entries = computed(() => {
    const { tools, ...rest } = kind(typeof definition === "function" ? (definition as () => T)() : definition);
    return { ...rest, tools: tools && inApp(tools) };
  });
  const held = registration(injectClientModel().definitions, () => untracked(entries));
  if (typeof definition !== "function") held.update();
  else {
    effect(() => {
      entries();
      zone.runOutsideAngular(() => untracked(held.update));
    });
  }
  inject(DestroyRef).onDestroy(held.dispose);
}

export interface FrontendTool<S extends Schema = JsonSchema> extends ToolOffer<S> {
  handler: Handler<Infer<S>>;
  render?: Render | undefined;
}

/** Offers the model a tool that runs in the browser. */
export function registerFrontendTool<const S extends Schema = JsonSchema>(tool: Live<FrontendTool<S>>): void {
  register(KINDS.frontendTool, tool);
}

export interface DrawnTool<S extends Schema = JsonSchema> extends ToolOffer<S> {
  render: Render;
}

/** Offers the model a tool that a person answers, through the `respond` that `render` gets. */
export function registerHumanInTheLoop(tool: Live<DrawnTool<Schema>>): void {
  register(KINDS.humanInTheLoop, tool);
}

/** Lets the model show one of your components, with the arguments as its inputs. While they stream, some are missing. */
export function registerComponent(tool: Live<DrawnTool<Schema>>): void {
  register(KINDS.component, tool);
}

/** Draws the calls of a tool that the agent runs, or with the name `"*"` those of any tool that has no renderer. */
export function registerRenderToolCall(renderer: Live<Renderer & { render: Render }>): void {
  register(KINDS.renderToolCall, renderer);
}

export interface CopilotAction<P extends Schema | readonly ActionParameter[] = JsonSchema> extends Action<P> {
  handler?: Handler<ArgsOf<P>> | undefined;
  render?: Render | undefined;
  renderAndWaitForResponse?: Render | undefined;
}

/** One entry to the three kinds of tool, chosen by the fields that the action has. */
export function registerCopilotAction<const P extends Schema | readonly ActionParameter[] = JsonSchema>(
  action: Live<CopilotAction<P>>,
): void {
  register(KINDS.action, action);
}

/** Tells the model something about the app, in every run. */
export function registerAgentContext(context: Live<AppContext>): void {
  register(KINDS.context, context);
}

/** Draws the agent's interrupts in the chat, in place of the default card. */
export function registerInterrupt(renderer: Live<InterruptRenderer & { render: Render }>): void {
  register(KINDS.interrupt, renderer);
}
