import { openai } from "@ai-sdk/openai";
import { after } from "next/server";
import { BuiltInAgent } from "vitrine/agent";
import { CopilotRuntime } from "vitrine/server";

const { fetch } = new CopilotRuntime({
  agents: { default: new BuiltInAgent({ model: openai.chat("gpt-4o") }) },
  a2ui: true,
  openGenerativeUI: true,
  waitUntil: after,
});

export { fetch as GET, fetch as POST, fetch as PATCH, fetch as DELETE };
