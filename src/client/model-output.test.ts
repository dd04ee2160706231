import { describe, expect, test, vi } from "vitest";
import * as e from "../protocol/fixtures/events.ts";
import { REPORTED_ARGUMENTS, readReport, TASK_SCHEMA } from "../protocol/fixtures/reports.ts";
import { serveAgent, stage, watchedClient } from "../server/fixtures/stage.ts";

/** A client of an agent that gives `replies`. `reload` returns the thread as a new page sees it, if it is stored. */
async function connect(route, replies, { strict } = {}) {
  const { url, requests } = await serveAgent(...replies);
  if (route === "agentUrl") {
    const watched = watchedClient({ agentUrl: url, strict });
    return { ...watched, requests, reload: () => watched.thread };
  }
  const serverWarnings = [];
  const { tab } = await stage({ agents: { default: { url } }, strict, onWarning: (one) => serverWarnings.push(one) });
  async function reload() {
    const { thread } = tab();
    await thread.ready;
    return thread;
  }
  const watched = tab();
  return { ...watched, requests, reload, serverWarnings };
}

describe.for(["agentUrl", "runtimeUrl"])("with %s", (route) => {
  test.for(REPORTED_ARGUMENTS)("%s runs the handler once, with one warning", async ([file, expected]) => {
    const replies = [e.run(e.call("c", "addTask", readReport(file))), e.run(e.text("m", "Done"))];
    const { client, thread, requests, errors, warnings } = await connect(route, replies);
    const handler = vi.fn(() => "Added");
    client.addTool({ name: "addTask", parameters: TASK_SCHEMA, handler });
    await thread.send("Add");

    expect(handler.mock.calls.map(([args]) => args)).toEqual([expected]);
    expect([errors, warnings.map(({ code }) => code)]).toEqual([[], ["arguments_repaired"]]);
    expect(JSON.parse(requests[1].input.messages[1].toolCalls[0].function.arguments).title).toBe("Call back");
  });

  test("a call with truncated arguments does not run, and the model is told", async () => {
    const replies = [e.run(e.call("c", "addTask", '{"title":"Call back","body":"one\ntw')), e.run()];
    const { client, thread, requests } = await connect(route, replies);
    const handler = vi.fn();
    client.addTool({ name: "addTask", parameters: TASK_SCHEMA, handler });
    await thread.send("Add");

    expect(handler).not.toHaveBeenCalled();
    expect(requests[1].input.messages.at(-1).error).toBe("Invalid arguments: body: the JSON is truncated.");
  });

  const sendNonFinite = (response) => {
    const delta = '{"type":"STATE_DELTA","delta":[{"op":"add","path":"/x","value":[Infinity,-Infinity,"\\" NaN"]}]}';
    const frames = `data: ${readReport("nan-state.txt")}\n\ndata: ${delta}\n\n`;
    response.end(e.sse([e.started]) + frames + e.sse([...e.text("m", "Done"), e.finished]));
  };

  test("nan-state.txt reads NaN as null, with one warning, and the run continues", async () => {
    const { thread, reload, warnings, serverWarnings = warnings } = await connect(route, [sendNonFinite]);
    await thread.send("Go");

    for (const { state, messages } of [thread, await reload()]) {
      expect(state.get()).toEqual({ rows: [{ region: "North", mean: null }], x: [null, null, '" NaN'] });
      expect(messages.get().at(-1).content).toBe("Done");
    }
    expect(serverWarnings.map(({ message }) => message)).toEqual([expect.stringContaining("NaN")]);
  });

  test("nan-state.txt ends the run under strict", async () => {
    const { thread } = await connect(route, [sendNonFinite], { strict: true });
    await thread.send("Go");
    expect(thread.error.get().code).toBe("invalid_event");
  });

  const { messageId, replies: answers } = JSON.parse(readReport("reused-message-id.json"));

  test.for([
    ["START, CONTENT and END", (answer) => e.text(messageId, answer)],
    ["chunks", (delta) => ({ type: "TEXT_MESSAGE_CHUNK", messageId, delta })],
  ])("reused-message-id.json, sent as %s, puts each answer under its own question", async ([, createEvents]) => {
    const replies = answers.map((answer) => e.run(createEvents(answer)));
    const { thread, reload, warnings, serverWarnings = warnings } = await connect(route, replies);
    await thread.send("One");
    await thread.send("Two");

    expect(e.brief(thread.messages.get())).toEqual([
      "user: One",
      "assistant: First answer.",
      "user: Two",
      "assistant: Second answer.",
    ]);
    expect((await reload()).messages.get()).toEqual(thread.messages.get());
    expect(serverWarnings.map(({ message }) => message)).toEqual([expect.stringContaining(messageId)]);
  });

  test("an agent that omits RUN_STARTED, ids and END events completes a turn", async () => {
    const finished = { type: "RUN_FINISHED" };
    const { client, thread, reload } = await connect(route, [
      [{ type: "TOOL_CALL_START", toolCallName: "echo" }, { type: "TOOL_CALL_ARGS", delta: { n: 1 } }, finished],
      [{ type: "TEXT_MESSAGE_CONTENT", delta: "Do" }, { type: "TEXT_MESSAGE_CONTENT", delta: "ne" }, finished],
    ]);
    client.addTool({ name: "echo", handler: (args) => args });
    await thread.send("Go");

    for (const { messages } of [thread, await reload()])
      expect(e.brief(messages.get())).toEqual(["user: Go", "assistant: echo()", 'tool: {"n":1}', "assistant: Done"]);
  });
});
