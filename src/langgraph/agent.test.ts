import { LLMock } from "@copilotkit/aimock";
import { ToolMessage } from "@langchain/core/messages";
import { tool } from "@langchain/core/tools";
import { Annotation, END, interrupt, MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import { ChatOpenAI } from "@langchain/openai";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { brief } from "../protocol/fixtures/events.ts";
import { REPORTED_ARGUMENTS, readReport, TASK_SCHEMA } from "../protocol/fixtures/reports.ts";
import { eventsOf, stage } from "../server/fixtures/stage.ts";
import { appContext, appTools, emitState, langGraphAgent, needsTools, repairToolCalls } from "./index.ts";

const State = Annotation.Root({
  ...MessagesAnnotation.spec,
  log: Annotation({ reducer: (a, b) => [...a, ...b], default: () => [] }),
  progress: Annotation(),
  secret: Annotation(),
});
const call = (name, args = {}) => ({ name, arguments: JSON.stringify(args) });

/** A graph with a real OpenAI client, whose endpoint is a mock, behind a runtime. */
async function setUp(checkpointer = new MemorySaver(), { isRepairing = false, disableStreaming = false } = {}) {
  const mock = await LLMock.create({ host: "127.0.0.1", port: 0 });
  onTestFinished(() => mock.stop());
  const model = new ChatOpenAI({
    model: "gpt-4o",
    apiKey: "test",
    maxRetries: 0,
    disableStreaming,
    configuration: { baseURL: `${mock.url}/v1` },
  });
  const [refunded, secrets] = [[], []];
  const refund = tool(({ order }) => `Refunded ${refunded.push(order)}`, {
    name: "refund",
    description: "Refunds.",
    schema: z.object({ order: z.number() }),
  });
  const tools = new ToolNode([refund]);
  const graph = new StateGraph(State)
    .addNode("model", async ({ messages, secret }) => {
      secrets.push(secret);
      emitState({ progress: "thinking", secret: "early" });
      const reply = await model
        .bindTools([refund, ...appTools()])
        .invoke([["system", `Help. ${appContext()}`], ...messages]);
      return {
        messages: [isRepairing ? await repairToolCalls(reply, [refund]) : reply],
        log: ["model"],
        progress: "done",
        secret: "kept",
      };
    })
    .addNode("tools", (state) => {
      const calls = state.messages.at(-1).tool_calls;
      if (interrupt({ message: `Refund ${calls[0].args.order}?` }).approved) return tools.invoke(state);
      return { messages: calls.map(({ id }) => new ToolMessage({ tool_call_id: id, content: "Denied" })) };
    })
    .addEdge(START, "model")
    .addConditionalEdges("model", (state) => (needsTools(state) ? "tools" : END))
    .addEdge("tools", "model")
    .compile({ checkpointer });
  const events = [];
  const serverWarnings = [];
  const { tab, post } = await stage({
    onWarning: ({ message }) => serverWarnings.push(message),
    agents: { default: langGraphAgent(graph, { sharedState: ["log", "progress"] }) },
  });
  const { thread, ...rest } = tab({ onEvent: (event) => events.push(event) });
  const asked = () => mock.getLastRequest().body.messages;
  return {
    ...rest,
    post,
    mock,
    thread,
    events,
    asked,
    refunded,
    secrets,
    serverWarnings,
    said: () => brief(thread.messages.get().filter(({ role }) => role !== "activity")),
  };
}

test.each([[undefined], [false]])(
  "text, context and a frontend tool, with the checkpointer %s",
  async (checkpointer) => {
    const { mock, client, thread, said, asked, errors, warnings } = await setUp(checkpointer);
    mock.on(
      { toolResultContains: "Shown Oslo" },
      { content: "There it is, in a reply long enough for several chunks." },
    );
    mock.on({}, { toolCalls: [call("show", { city: "Oslo" })] });
    client.addContext({ description: "Page", value: "Weather" });
    client.addTool({
      name: "show",
      parameters: z.object({ city: z.string() }),
      handler: ({ city }) => `Shown ${city}`,
    });
    await thread.send("Show");
    expect(said()).toEqual([
      "user: Show",
      "assistant: show()",
      "tool: Shown Oslo",
      expect.stringContaining("several chunks."),
    ]);
    expect(asked().map(({ role }) => role)).toEqual(["system", "user", "assistant", "tool"]);
    expect(asked()[0].content).toContain("Weather");
    expect([errors, warnings]).toEqual([[], []]);
  },
);

test("only the listed keys are shared, either way, and an edit replaces what the graph remembers", async () => {
  const { mock, thread, events, asked, secrets } = await setUp();
  mock.on({}, { content: "Hello" });
  await thread.send("Hi");
  expect(thread.state.get()).toEqual({ log: ["model"], progress: "done" });
  expect(events.map(({ snapshot }) => snapshot?.progress)).toContain("thinking");
  expect(JSON.stringify(events)).not.toContain("secret");
  thread.setState({ log: ["app"], secret: "forged" });
  await thread.edit(thread.messages.get()[0].id, "Hey");
  expect([thread.state.get().log, secrets]).toEqual([
    ["app", "model"],
    [undefined, "kept"],
  ]);
  expect(asked().slice(1)).toMatchObject([{ content: "Hey" }]);
});

test.each([
  [[7], true, ["tool: Refunded 1"]],
  [[7], false, ["tool: Denied"]],
  [[7, 8], true, ["tool: Refunded 1", "tool: Refunded 2"]],
])("interrupt() for the orders %j is answered with approved: %s", async (orders, approved, results) => {
  const { mock, thread, said, refunded, errors } = await setUp();
  for (const toolResultContains of ["Refunded", "Denied"]) mock.on({ toolResultContains }, { content: "Done" });
  mock.on({}, { toolCalls: orders.map((order) => call("refund", { order })) });
  await thread.send("Refund");
  expect([thread.interrupts.get()[0].message, refunded]).toEqual(["Refund 7?", []]);
  await thread.resolve(thread.interrupts.get()[0].id, { approved });
  expect([said().slice(2), errors]).toEqual([[...results, "assistant: Done"], []]);
  expect(refunded).toEqual(approved ? orders : []);
});

test("typing on in place of an answer runs nothing", async () => {
  const { mock, thread, said, asked, refunded } = await setUp();
  mock.on({ userMessage: "Never mind" }, { content: "Fine" });
  mock.on({}, { toolCalls: [call("refund", { order: 7 })] });
  await thread.send("Refund");
  await thread.send("Never mind");
  expect([said().at(-1), refunded]).toEqual(["assistant: Fine", []]);
  expect(asked().map(({ role }) => role)).toEqual(["system", "user", "assistant", "tool", "user"]);
});

test("a run for suggestions never reaches the graph's tools", async () => {
  const { mock, post } = await setUp();
  mock.on({}, { toolCalls: [call("refund", { order: 7 })] });
  const events = await eventsOf(await post("suggest"));
  expect(events.map(({ type }) => type)).toContain("TOOL_CALL_END");
  expect(events.at(-1)).toEqual({ type: "RUN_FINISHED", threadId: expect.any(String), runId: "r" });
});

describe.for([false, true])("with disableStreaming %s", (disableStreaming) => {
  test.for(REPORTED_ARGUMENTS)("a frontend tool runs once for %s", async ([file, expected]) => {
    const { mock, client, thread, asked, errors } = await setUp(undefined, { disableStreaming });
    mock.on({ toolResultContains: "Added" }, { content: "Done" });
    mock.on({}, { toolCalls: [{ name: "addTask", arguments: readReport(file) }] });
    const handler = vi.fn(() => "Added");
    client.addTool({ name: "addTask", parameters: TASK_SCHEMA, handler });
    await thread.send("Add");

    expect([handler.mock.calls.map(([args]) => args), errors]).toEqual([[expected], []]);
    expect(JSON.parse(asked().at(-2).tool_calls[0].function.arguments).title).toBe("Call back");
  });

  test("repairToolCalls repairs a call of the graph's own tool", async () => {
    const { mock, thread, refunded, serverWarnings } = await setUp(undefined, { isRepairing: true, disableStreaming });
    mock.on({ toolResultContains: "Refunded" }, { content: "Done" });
    mock.on({}, { toolCalls: [{ name: "refund", arguments: "{'order':'12'}" }] });
    await thread.send("Refund");
    await thread.resolve(thread.interrupts.get()[0].id, { approved: true });

    expect(refunded).toEqual([12]);
    expect(serverWarnings).toEqual([
      'Repaired the arguments of "refund": replaced single quotes; order: decoded a string.',
    ]);
  });

  test.for([true, false])("a truncated call reaches no tool of the graph, with isRepairing %s", async (isRepairing) => {
    const { mock, thread, said } = await setUp(undefined, { isRepairing, disableStreaming });
    mock.on({}, { toolCalls: [{ name: "refund", arguments: '{"order":12' }] });
    await thread.send("Refund");

    expect([said()[1], thread.interrupts.get()]).toEqual(["assistant: refund()", []]);
  });
});
