export { BuiltInAgent, type BuiltInAgentOptions } from "./built-in-agent.ts";
export { defineTool, type ServerTool, type ToolContext } from "./define-tool.ts";
export type { ModelSettings } from "./model-call.ts";
export type { ModelName, ModelObject } from "./providers.ts";
