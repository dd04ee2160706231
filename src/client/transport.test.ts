import { describe, expect, test } from "vitest";
import { graphqlEndpoint, overGraphql } from "../graphql/index.ts";
import * as e from "../protocol/fixtures/events.ts";
import { stage } from "../server/fixtures/stage.ts";
import { overSingleRoute } from "./index.ts";

describe.for([
  ["GraphQL", overGraphql, "/api/copilot/graphql"],
  ["the single route", overSingleRoute, "/api/copilot"],
])("over %s", ([, over, path]) => {
  async function staged(options) {
    const all = await stage({ endpoints: [graphqlEndpoint()], ...options });
    const paths = new Set();
    all.server.on("request", ({ url }) => paths.add(url));
    return { ...all, paths, tab: (more) => all.tab({ ...over(all.runtimeUrl), ...more }) };
  }

  test("a turn streams, runs a tool, asks for approval and stops, and the thread is kept", async () => {
    const { tab, next, reply, paths } = await staged();
    const { client, thread, errors } = tab();
    client.addTool({ name: "add", handler: () => 3 });
    const sent = thread.send("Grüße 你好");
    await reply(e.call("c", "add"));
    (await next()).end(e.interrupted({ id: "i", reason: "confirm" }));
    await sent;
    const resolved = thread.resolve("i", { approved: true });
    const run = await next();
    expect(run.input.resume).toEqual([{ interruptId: "i", status: "resolved", payload: { approved: true } }]);
    run.emit(e.textStart("m"), e.textDelta("m", "Half"));
    await expect.poll(() => thread.messages.get().at(-1).content).toBe("Half");
    thread.stop();
    await resolved;
    expect(run.context.signal.aborted).toBe(true);

    const again = tab().thread;
    await again.ready;
    expect(e.brief(again.messages.get())).toEqual([
      "user: Grüße 你好",
      "assistant: add()",
      "tool: 3",
      "assistant: Half",
    ]);
    expect(await client.threads.update(thread, { name: "New" })).toMatchObject({ name: "New" });
    expect((await client.threads.list({ search: "ne", archived: false, limit: 5 })).threads).toHaveLength(1);
    expect((await client.threads.export(thread)).approvals).toMatchObject([{ status: "approved" }]);
    await client.threads.delete(thread);
    expect([(await client.threads.list()).threads, errors, [...paths]]).toEqual([[], [], [path]]);
  });

  test("a cut run resumes with no gap and no repeat, and another tab follows it", async () => {
    const { tab, next, server } = await staged();
    const [{ thread }, { thread: other }] = [tab(), tab()];
    const unsubscribe = other.messages.subscribe(() => {});
    const sent = thread.send("Count");
    const run = await next();
    run.emit(e.textStart("m"), e.textDelta("m", "1"));
    await expect.poll(() => thread.messages.get().at(-1).content).toBe("1");
    server.closeAllConnections();
    run.finish(e.textDelta("m", "2"), e.textEnd("m"));
    await sent;
    expect([thread.error.get(), thread.messages.get().at(-1).content]).toEqual([undefined, "12"]);
    await expect.poll(() => other.messages.get().at(-1)?.content, { timeout: 10_000 }).toBe("12");
    unsubscribe();
  });

  test("a tab that has missed a turn catches up before it writes", async () => {
    const { tab, reply } = await staged();
    const [first, second] = [tab().thread, tab().thread];
    await second.ready;
    await Promise.all([first.send("One"), reply(e.text("a", "A"))]);
    const [, { messages }] = await Promise.all([second.send("Two"), reply(e.text("b", "B"))]);
    expect(e.brief(messages)).toEqual(["user: One", "assistant: A", "user: Two"]);
    expect(e.brief(second.messages.get())).toEqual([...e.brief(messages), "assistant: B"]);
  });

  test("refusals keep their codes", async () => {
    const { tab } = await staged({ identifyUser: ({ headers }) => headers.get("x-user") && { id: "ann" } });
    const { thread } = tab();
    await thread.send("Hi");
    expect(thread.error.get().code).toBe("unauthorized");
    const { client } = tab({ headers: { "x-user": "ann" } });
    await expect(client.threads.export({ threadId: "none" })).rejects.toMatchObject({ code: "not_found" });
  });

  test("a quiet stream still brings heartbeats", async () => {
    const { runtimeUrl, next } = await staged({ heartbeatMs: 20 });
    const body = JSON.stringify({ threadId: "t", runId: "r", messages: [] });
    const response = await over(runtimeUrl).fetch(`${runtimeUrl}/agent/default/run`, { method: "POST", body });
    await next();
    let text = "";
    for await (const chunk of response.body) {
      text += Buffer.from(chunk);
      if (/RUN_STARTED.*(:\n\n){3}/s.test(text)) break;
    }
    expect(text).toMatch(/(:\n\n){3}$/);
  });
});
