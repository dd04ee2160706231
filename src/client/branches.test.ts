import { expect, test } from "vitest";
import { z } from "zod";
import { BuiltInAgent, defineTool } from "../agent/index.ts";
import * as e from "../protocol/fixtures/events.ts";
import { serveAgent, stage, watchedClient } from "../server/fixtures/stage.ts";
import { scriptedAgent, scriptedModel } from "../testing/index.ts";

const spoken = (thread) => e.brief(thread.messages.get().filter(({ role }) => role !== "activity"));
const counting = () =>
  scriptedAgent(({ messages }) => `${messages.filter(({ role }) => role === "user").map(({ content }) => content)}`);

test("branches within branches are stored, and another tab follows them", async () => {
  const { tab } = await stage({ agents: { default: counting() } });
  const { thread, errors } = tab();
  const watcher = tab().thread;
  const stop = watcher.messages.subscribe(() => {});
  await thread.send("a");
  await thread.send("b");
  await thread.edit(thread.messages.get()[2].id, "c");
  await thread.edit(thread.messages.get()[0].id, "d");
  expect(spoken(thread)).toEqual(["user: d", "assistant: d"]);
  await expect.poll(() => spoken(watcher)).toEqual(spoken(thread));

  const again = tab().thread;
  await again.ready;
  await again.selectBranch(again.forks.get()[0].id, 0);
  expect(spoken(again)).toEqual(["user: a", "assistant: a", "user: c", "assistant: a,c"]);
  await again.selectBranch(again.forks.get()[1].id, 0);
  await again.send("e");
  expect(spoken(again).at(-1)).toBe("assistant: a,b,e");
  expect(again.forks.get().map(({ index, count }) => [index, count])).toEqual([
    [0, 2],
    [0, 2],
  ]);
  expect(errors).toEqual([]);
  stop();
});

test("a server tool has its effect once, however the turn is edited and regenerated", async () => {
  const paid = [];
  const pay = defineTool({
    name: "pay",
    description: "Pays.",
    parameters: z.object({ sum: z.number() }),
    execute: ({ sum }) => `Receipt ${paid.push(sum)}`,
  });
  const model = scriptedModel(
    ({ userText, toolResults: [done] }) =>
      done?.result ?? { toolCalls: [{ name: "pay", args: { sum: Number.parseInt(userText, 10) } }] },
  );
  const { thread } = (await stage({ agents: { default: new BuiltInAgent({ model, tools: [pay] }) } })).tab();
  const edit = (text) => thread.edit(thread.messages.get().find(({ role }) => role === "user").id, text);
  await thread.send("5");
  await thread.regenerate();
  await edit("5, please");
  await edit("5, now");
  expect([paid, spoken(thread).at(-1)]).toEqual([[5], "assistant: Receipt 1"]);
  await edit("6");
  expect(paid).toEqual([5, 6]);
});

test("an edit leaves an approval that was waiting declined", async () => {
  const { tab, next, reply } = await stage();
  const { thread } = tab();
  const sent = thread.send("Refund");
  (await next()).end(e.call("c", "refund"), e.interrupted({ id: "i", reason: "tool_call", toolCallId: "c" }));
  await sent;
  const [input] = await Promise.all([
    reply(e.text("m", "Fine")),
    thread.edit(thread.messages.get()[0].id, "Never mind"),
  ]);
  expect([input.resume, e.brief(input.messages)]).toEqual([undefined, ["user: Never mind"]]);
  await thread.selectBranch(thread.forks.get()[0].id, 0);
  expect([thread.status.get(), thread.messages.get().at(-1).error]).toEqual(["idle", expect.any(String)]);
});

test("branches work with no runtime, and a message that is not there is named", async () => {
  const { url, requests } = await serveAgent(e.run(e.text("1", "One")), e.run(e.text("2", "Two")));
  const { thread } = watchedClient({ agentUrl: url });
  await thread.send("Hi");
  await thread.regenerate();
  expect([spoken(thread), e.brief(requests[1].input.messages)]).toEqual([["user: Hi", "assistant: Two"], ["user: Hi"]]);
  await thread.edit("nowhere", "x");
  expect(thread.error.get().message).toContain('"nowhere"');
  expect(spoken(thread)).toHaveLength(2);
});

test("a file is stored once, whatever holds it, and the model gets a CSV as text", async () => {
  const model = scriptedModel(() => "Read");
  const { tab, store } = await stage({ agents: { default: new BuiltInAgent({ model }) } });
  const { thread, client } = tab();
  const value = Buffer.from("name\r\nMüller\r\n".repeat(20)).toString("base64");
  const file = {
    type: "document",
    source: { type: "data", value, mimeType: "text/csv" },
    metadata: { filename: "a.csv" },
  };
  await thread.send([file]);
  await thread.edit(thread.messages.get()[0].id, [{ type: "text", text: "Again" }, file]);
  await thread.send("And now?");
  const [{ key }] = (await client.threads.list()).threads;
  const stored = JSON.stringify([
    await store.read(key, 0, 100),
    await store.messages(key, 0, 100),
    await store.records(key),
  ]);
  expect(stored.split(value)).toHaveLength(2);
  expect(JSON.stringify(model.turns.at(-1).prompt)).toContain("Müller\\r\\n");
  expect(JSON.stringify(await client.threads.export(thread))).toContain(value);
});
