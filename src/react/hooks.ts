// What React and React Native both export.
export type { ActionParameter } from "../client/action.ts";
export type { InterruptProps, RenderProps, ResponseProps, Suggestion } from "../client/definitions.ts";
export type { ActivityProps } from "../client/mode.ts";
export type { Threads } from "../client/threads-model.ts";
export type { Labels } from "../view/labels.ts";
export { useSuggestions, useThreads } from "./lists.ts";
export { useClient } from "./provider.ts";
export {
  type ComponentTool,
  type CopilotAction,
  type FrontendTool,
  type HumanInTheLoop,
  type InterruptHandler,
  type ToolCallRenderer,
  useAgentContext,
  useComponent,
  useCopilotAction,
  useFrontendTool,
  useHumanInTheLoop,
  useInterrupt,
  useRenderToolCall,
} from "./registration.ts";
export { type Agent, useAgent, useAgentState } from "./use-agent.ts";
