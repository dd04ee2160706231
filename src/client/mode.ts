import type { Schema } from "../protocol/schema.ts";
import type { CallRef } from "../protocol/transcript.ts";
import type { MessageOf, ToolCall } from "../protocol/types.ts";
import type { Label } from "../view/labels.ts";
import type { ViewNode } from "../view/nodes.ts";
import type { HandlerContext, RenderProps } from "./definitions.ts";
import type { Editor } from "./edits/editor.ts";
import type { ThreadModel } from "./thread-model.ts";

/** Where a mode draws. */
export interface Stage {
  thread: ThreadModel;
  label: Label;
}

export interface CallStage extends Stage {
  ref: CallRef;
  /** The call's name in its thread. */
  key: string;
  /** The call as a renderer would get it. It reads signals. */
  props(): RenderProps & { invalid: boolean };
  /** The default card. */
  fallback: ViewNode;
}

/** One kind of generative UI. Each `draw` is called once, and returns a node that follows its call or activity. */
export interface Mode {
  drawsCall(call: ToolCall, result: string | undefined): boolean;
  drawCall(stage: CallStage): ViewNode;
  drawActivity(stage: Stage & { messageId: string }): ViewNode;
  /** Draws a surface in a place that the page has for it. */
  drawSurface?(stage: Stage, id: string, description: () => string | undefined): ViewNode;
  readonly editor: Editor;
}

/** What a mode is told when it loads. */
export interface ModeSetup {
  /** Whether it is on for an agent. One that is off still draws what a thread holds. It reads signals. */
  isOn(agentId: string): boolean;
  /** The runtime's `/info`, or nothing if there is none. */
  info: Readonly<Record<string, unknown>>;
  /** Where the outer frame is served, if anywhere. */
  frameUrl: string | undefined;
}

export interface ActivityProps {
  activityType: string;
  content: MessageOf<"activity">["content"];
  message: MessageOf<"activity">;
}

/** Draws the activities of one type. */
export interface ActivityRenderer {
  activityType: string;
  agentId?: string | undefined;
  /** A component of the app's framework, which gets `ActivityProps`. */
  render?: unknown;
  /** Instead, for `a2ui-surface`: components to draw it with. It turns A2UI on. */
  components?: readonly A2UIComponent[] | undefined;
}

/** A component of the app's that a model can put in an A2UI surface. It replaces a built-in one of the same name. */
export interface A2UIComponent {
  name: string;
  description?: string | undefined;
  /** Its props. The model may bind any of them to data, and the component gets them resolved and valid. */
  parameters?: Schema | undefined;
  /** Whether it takes other components as its children. */
  children?: boolean | undefined;
  /** The props to which the model may give an action. The component gets a function for each. */
  actions?: readonly string[] | undefined;
  /** A component of the app's framework. */
  render: unknown;
}

export interface A2UIOptions {
  components?: readonly A2UIComponent[] | undefined;
  /** Default: `"extended"`, which adds tables, charts and more to A2UI's own basic catalog. */
  catalog?: "basic" | "extended" | undefined;
  /** Default: the runtime's, or `render_a2ui`. */
  toolName?: string | undefined;
  /** The most components on a surface once templates are expanded (100,000), and their deepest nesting (128). */
  limits?: { nodes?: number; depth?: number } | undefined;
}

/** A function of the app's that generated code may call, as `await Websandbox.connection.remote.name(args)`. */
export interface SandboxFunction<Args = never> {
  name: string;
  description: string;
  parameters?: Schema | undefined;
  /** It changes nothing, so it also runs when a UI is shown again from history. */
  readOnly?: boolean | undefined;
  /** Gets valid arguments only. What it returns must be JSON. */
  handler(args: Args, context: HandlerContext): unknown;
}

/** A classic script that is in the frame before any generated code. The page fetches a `url`; the frame fetches nothing. */
export type SandboxLibrary = { name: string; description: string } & ({ url: string } | { source: string });

export interface SandboxOptions {
  sandboxFunctions?: readonly SandboxFunction[] | undefined;
  libraries?: readonly SandboxLibrary[] | undefined;
  /** Replaces our advice on design in the tool's description. */
  designPrompt?: string | undefined;
  /** The most characters of HTML, CSS and script in one UI. Default: 5 MB. */
  maxSize?: number | undefined;
}

export interface McpAppsClientOptions {
  /** The outer frame's page on a second origin, which apps then have as their own, storage included. */
  sandboxProxyUrl?: string | undefined;
}
