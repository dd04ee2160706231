export type { Fixture } from "../protocol/fixture.ts";
export { type Faults, faults } from "./faults.ts";
export { fixtureStore, replayAgent } from "./replay.ts";
export type { Reply, ScriptOptions } from "./script.ts";
export { type AgentReply, type ScriptedAgent, scriptedAgent } from "./scripted-agent.ts";
export { type Script, type ScriptedModel, scriptedModel } from "./scripted-model.ts";
export { storeContract } from "./store-contract.ts";
export type { Turn } from "./turn.ts";
