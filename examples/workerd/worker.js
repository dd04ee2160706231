import { createOpenAI } from "@ai-sdk/openai";
import { BuiltInAgent } from "vitrine/agent";
import { CopilotRuntime, memoryStore } from "vitrine/server";

/** A run outlives its request, and other requests follow and stop it. Among Workers, only a Durable Object allows that. */
export class Copilot {
  constructor(_state, env) {
    const openai = createOpenAI({ apiKey: env.OPENAI_API_KEY, baseURL: env.OPENAI_BASE_URL });
    const agents = { default: new BuiltInAgent({ model: openai.chat("gpt-4o") }) };
    this.runtime = new CopilotRuntime({ agents, store: memoryStore(), a2ui: true, openGenerativeUI: true });
  }

  fetch(request) {
    return this.runtime.fetch(request);
  }
}

export default { fetch: (request, env) => env.COPILOT.get(env.COPILOT.idFromName("all")).fetch(request) };
