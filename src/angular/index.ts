export type { AttachmentOptions, Command, PartName } from "../chat/options.ts";
export type { ActionParameter } from "../client/action.ts";
export type { InterruptProps, RenderProps, ResponseProps, Suggestion } from "../client/definitions.ts";
export type { ActivityProps } from "../client/mode.ts";
export type { Threads } from "../client/threads-model.ts";
export type { Labels } from "../view/labels.ts";
export {
  A2UISurface,
  CopilotChat,
  CopilotChildren,
  CopilotPart,
  CopilotPopup,
  CopilotSidebar,
  type PartContext,
} from "./components.ts";
export { type Agent, injectAgent, injectAgentState } from "./inject-agent.ts";
export { injectThreads, registerSuggestions } from "./lists.ts";
export { injectClient, provideCopilot } from "./provider.ts";
export {
  type CopilotAction,
  type DrawnTool,
  type FrontendTool,
  type Render,
  registerAgentContext,
  registerComponent,
  registerCopilotAction,
  registerFrontendTool,
  registerHumanInTheLoop,
  registerInterrupt,
  registerRenderToolCall,
} from "./registration.ts";
