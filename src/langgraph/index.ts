export { type Graph, type LangGraphOptions, langGraphAgent } from "./agent.ts";
export { appContext, appTools, emitState, needsTools, repairToolCalls } from "./in-nodes.ts";
