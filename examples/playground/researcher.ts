import type { AgentEvent } from "vitrine/server";
import { scriptedAgent } from "vitrine/testing";

const step = (stepName: string, ...events: AgentEvent[]): AgentEvent[] => [
  { type: "STEP_STARTED", stepName },
  ...events,
  { type: "STEP_FINISHED", stepName },
];

function say(text: string, more?: { subagentRunId: string }): AgentEvent[] {
  const messageId = crypto.randomUUID();
  return text
    .split(/(?<= )/)
    .map((delta) => ({ type: "TEXT_MESSAGE_CHUNK", messageId, role: "assistant", delta, ...more }));
}

function search(query: string): AgentEvent[] {
  const toolCallId = crypto.randomUUID();
  return [
    { type: "TOOL_CALL_CHUNK", toolCallId, toolCallName: "searchTickets", delta: JSON.stringify({ query }) },
    { type: "TOOL_CALL_RESULT", messageId: crypto.randomUUID(), toolCallId, content: "Sample results" },
  ];
}

/** A second agent, always scripted, which works in steps and hands part of the job to a subagent. */
export const researcher = scriptedAgent(
  () => {
    const subagentRunId = crypto.randomUUID();
    return [
      ...step("Searching the tickets", ...["late", "customs", "refund"].flatMap(search)),
      ...step(
        "Reading them",
        { type: "SUBAGENT_STARTED", subagentRunId, name: "Analyst" },
        ...say("Most of the late orders were held at customs.", { subagentRunId }),
        { type: "SUBAGENT_FINISHED", subagentRunId },
      ),
      ...say(
        "In this sample, **customs** is the main cause. The mean wait is\n\n$$\\bar w = \\frac{1}{n}\\sum_{i=1}^{n} w_i = 4.2 \\text{ days}$$",
      ),
    ];
  },
  { delayMs: 60 },
);
