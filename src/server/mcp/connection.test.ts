import { realpathSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Server } from "@modelcontextprotocol/server";
import { expect, onTestFinished, test, vi } from "vitest";
import { MCP_DOWN_ACTIVITY } from "../../mcp-apps/wire.ts";
import { call, user } from "../../protocol/fixtures/events.ts";
import { scratchFolder, serve } from "../fixtures/stage.ts";
import { CopilotRuntime } from "../index.ts";
import { mcpStage, namesOf, ofType, served, shopStage, visitor } from "./fixtures/mcp-stage.ts";
import { says, shop } from "./fixtures/shop.ts";

const script = fileURLToPath(new URL("fixtures/child.mjs", import.meta.url));
const child = { id: "child", command: process.execPath, args: [script] };
const answers = ({ events }) => ofType(events, "TOOL_CALL_RESULT").map(({ content }) => content);
const turn = (n) => ({ runId: `r${n}`, messages: [user(`u${n}`)] });
const never = () => new Promise(() => {});

test("runs share one lazy connection, which declares the UI extension and has only the configured headers", async () => {
  const [servers, seen] = [[], []];
  const create = () => servers[servers.push(shop()) - 1];
  const { url } = await served(create, { onRequest: ({ headers }) => seen.push(headers) });
  const { play } = await mcpStage([{ id: "shop", url, headers: { authorization: "ours" } }]);
  expect(seen).toEqual([]);
  const headers = { ...visitor("a"), authorization: "theirs", cookie: "theirs" };
  await Promise.all(["t1", "t2"].map((threadId) => play([[]], { threadId }, headers)));
  expect(servers).toHaveLength(1);
  expect(servers[0].server.getClientCapabilities().extensions).toEqual({
    "io.modelcontextprotocol/ui": { mimeTypes: ["text/html;profile=mcp-app"] },
  });
  expect(seen.every(({ authorization }) => authorization === "ours")).toBe(true);
  expect(JSON.stringify(seen)).not.toMatch(/theirs|a{36}/);
});

test("every page of tools is read", async () => {
  const { url } = await served(() => {
    const server = new Server({ name: "paged", version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler("tools/list", ({ params }) => ({
      tools: [{ name: params?.cursor ?? "one", inputSchema: { type: "object" } }],
      nextCursor: params?.cursor ? undefined : "two",
    }));
    return server;
  });
  const { play } = await mcpStage([{ id: "paged", url }]);
  expect(namesOf((await play([[]])).inputs[0])).toEqual(["one", "two"]);
});

test("a tool that is added later reaches apps and the model", async () => {
  const server = shop();
  const { play, ask } = await mcpStage([{ id: "shop", url: (await served(() => server)).url }]);
  await play([call("c1", "cart"), []]);
  server.registerTool("refund", {}, () => says("Refunded."));
  await vi.waitFor(async () => expect(await ask("tools/call", { name: "refund" })).toEqual(says("Refunded.")));
  expect(namesOf((await play([[]], turn(2))).inputs[0])).toContain("refund");
});

test("a server that hangs costs only its own tools, is left alone for a while, and is noted once a turn", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => vi.useRealTimers());
  const attempts = vi.fn();
  const { url } = await serve(attempts);
  const { play, log } = await mcpStage([
    { id: "stuck", url, headers: { key: "secret" }, connectTimeoutMs: 300 },
    { id: "shop", url: (await served(() => shop())).url },
  ]);
  const first = await play([call("c1", "pay"), []]);
  const notice = { activityType: MCP_DOWN_ACTIVITY, content: { serverId: "stuck" }, messageId: "u1-stuck-down" };
  expect(ofType(first.events, "ACTIVITY_SNAPSHOT")).toMatchObject([notice]);
  expect(answers(first)).toEqual(["Paid."]);
  expect(first.inputs[1].context).toMatchObject([{ value: expect.stringContaining('"stuck"') }]);
  expect(JSON.stringify(first)).not.toMatch(/127\.0\.0\.1|secret/);
  expect(log).toMatchObject([{ code: "mcp_error", cause: expect.anything() }]);

  expect(ofType((await play([[]], { runId: "again" })).events, "ACTIVITY_SNAPSHOT")).toMatchObject([notice]);
  expect(attempts).toHaveBeenCalledTimes(1);
  vi.setSystemTime(Date.now() + 60_000);
  expect(ofType((await play([[]], turn(2))).events, "ACTIVITY_SNAPSHOT")[0].messageId).toBe("u2-stuck-down");
  expect(attempts).toHaveBeenCalledTimes(2);
});

test("a server that restarts between runs is connected to again, unnoticed", async () => {
  const { play, mcp, log } = await shopStage();
  await play([[]]);
  await mcp.close();
  await served(() => shop(), { port: Number(new URL(mcp.url).port) });
  expect(answers(await play([call("c1", "pay"), []], turn(2)))).toEqual(["Paid."]);
  expect(log).toEqual([]);
});

test("a call fails, and is not repeated, when its server goes away", async () => {
  const die = vi.fn(() => staged.mcp.close().then(never));
  const staged = await shopStage({ die });
  expect(answers(await staged.play([call("c1", "die"), []]))).toEqual([expect.stringContaining("outcome unknown")]);
  expect(die).toHaveBeenCalledTimes(1);
});

test("a call that outlasts timeoutMs fails, and the server keeps its tools", async () => {
  const { play } = await shopStage({ slow: never }, { timeoutMs: 50 });
  const played = await play([call("c1", "slow"), []]);
  expect(answers(played)).toEqual([expect.stringContaining("within 50 ms")]);
  expect(namesOf(played.inputs[1])).toContain("slow");
});

test("a child process gets its own env and cwd, is restarted after a crash, and ends with the runtime", async () => {
  const cwd = realpathSync(scratchFolder());
  const { play, runtime } = await mcpStage([{ ...child, cwd, env: { GREETING: "Hi" } }]);
  const [before, crash, after] = answers(
    await play([call("c1", "whoami"), call("c2", "crash"), call("c3", "whoami"), []]),
  );
  const { pid, ...rest } = JSON.parse(after);
  expect(rest).toEqual({ cwd, env: { GREETING: "Hi" } });
  expect(crash).toContain("outcome unknown");
  expect(pid).not.toBe(JSON.parse(before).pid);
  await runtime.close();
  expect(() => process.kill(pid, 0)).toThrow("ESRCH");
});

test("a command that does not exist is a server that is down", async () => {
  const { play, log } = await mcpStage([{ id: "gone", command: `${scratchFolder()}/missing` }]);
  expect(ofType((await play([[]])).events, "ACTIVITY_SNAPSHOT")).toMatchObject([{ content: { serverId: "gone" } }]);
  expect(log).toMatchObject([{ code: "mcp_error", cause: { code: "ENOENT" } }]);
});

test.each([
  [{}, "must be an array"],
  [{ servers: [{ command: "x" }] }, "needs an id"],
  [{ servers: [child, child] }, "repeats the id"],
  [{ servers: [{ id: "a" }] }, "either a url or a command"],
  [{ servers: [{ id: "a", url: "/mcp" }] }, "url must be an absolute"],
  [{ servers: [{ ...child, env: { KEY: undefined } }] }, "env must be an object of strings"],
  [{ servers: [{ ...child, timeoutMs: 0 }] }, "timeoutMs must be a positive"],
  [{ servers: [], sandboxOrigin: "sandbox" }, "must be an origin"],
])("options are refused at construction with a reason (%#)", (mcpApps, reason) => {
  expect(() => new CopilotRuntime({ agents: { default: never }, mcpApps })).toThrow(reason);
});
