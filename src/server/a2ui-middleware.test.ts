import { HttpAgent } from "@ag-ui/client";
import { expect, test } from "vitest";
import * as e from "../protocol/fixtures/events.ts";
import { stage } from "./fixtures/stage.ts";

const ARGS = { surfaceId: "s", components: [{ id: "root", component: "Text", text: "Hi" }], data: { n: 1 } };
const surfacesOf = ({ messages }) =>
  messages
    .filter(({ role }) => role === "activity")
    .map(({ id, content }) => [id, content.a2ui_operations.map((message) => Object.keys(message)[1])]);

async function foreign(a2ui = true) {
  const runtime = await stage({ a2ui, identifyUser: () => ({ id: "ann" }) });
  const at = (route) =>
    new HttpAgent({
      url: `${runtime.runtimeUrl}/agent/default/${route}`,
      threadId: "t",
      initialMessages: [e.user("u")],
    });
  return { ...runtime, agent: at("run"), reader: at("connect") };
}

test("another client's agent is offered the tool, and the client gets activities, live and from history", async () => {
  const { agent, reader, reply } = await foreign({ toolName: "draw" });
  const direct = JSON.stringify({ a2ui_operations: [{ version: "v0.9", deleteSurface: { surfaceId: "old" } }] });
  const [input] = await Promise.all([
    reply(e.call("c", "draw", ARGS), e.call("d", "tidy"), e.result("d", direct)),
    agent.runAgent(),
  ]);
  await reader.runAgent();
  const expected = [
    ["a2ui-surface-c", ["createSurface", "updateComponents", "updateDataModel"]],
    ["a2ui-surface-d", ["deleteSurface"]],
  ];
  expect([input.tools.map(({ name }) => name), surfacesOf(agent), surfacesOf(reader)]).toEqual([
    ["draw"],
    expected,
    expected,
  ]);
  expect(agent.messages.find(({ toolCallId }) => toolCallId === "c").content).toBe('{"status":"rendered"}');
});

test("a faulty surface is never called rendered", async () => {
  const { agent, reply } = await foreign();
  await Promise.all([
    reply(e.call("c", "render_a2ui", { ...ARGS, components: [{ id: "root", component: "Text" }] })),
    agent.runAgent(),
  ]);
  expect(agent.messages.find(({ role }) => role === "tool").content).toContain('Text "root": text is required');
});

test("another client's action reaches the agent as a message", async () => {
  const { agent, reply } = await foreign();
  const userAction = { name: "book", surfaceId: "s", sourceComponentId: "go", context: { seats: 2 } };
  const [input] = await Promise.all([reply(), agent.runAgent({ forwardedProps: { a2uiAction: { userAction } } })]);
  expect(input.messages.at(-1)).toMatchObject({ role: "user", content: expect.stringMatching(/"book".*"seats":2/) });
});
