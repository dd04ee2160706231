import { createServer as basic } from "@modelcontextprotocol/server-basic-vanillajs";
import { createServer as monitor } from "@modelcontextprotocol/server-system-monitor";
import { expect, test, vi } from "vitest";
import { APP_METADATA, MCP_ACTIVITY, RECALL } from "../../mcp-apps/wire.ts";
import { call, callStart, user } from "../../protocol/fixtures/events.ts";
import { mcpStage, namesOf, ofType, served, shopStage, visitor } from "./fixtures/mcp-stage.ts";
import { says, shop, VIEW } from "./fixtures/shop.ts";

const refused = { error: expect.any(String) };
const openCart = [call("c1", "cart"), []];

test("an official app runs, loads its view and calls its tool", async () => {
  const { play, ask } = await mcpStage([{ id: "basic", url: (await served(basic)).url }]);
  const { events } = await play([call("c1", "get-time"), []]);
  const { serverHash, resourceUri } = ofType(events, "ACTIVITY_SNAPSHOT")[0].content;
  const view = await ask("resources/read", { uri: resourceUri }, { serverHash, serverId: undefined });
  expect(view.contents[0].text).toContain("<html");
  expect(await ask("tools/call", { name: "get-time" })).toHaveProperty("structuredContent.time");
  expect(await ask("ping")).toEqual({});
  expect(await ask("notifications/message", { level: "info", data: "Hello" })).toEqual({});
});

test("the official monitor's polling tool is hidden from the model", async () => {
  const { play } = await mcpStage([{ id: "monitor", url: (await served(monitor)).url }]);
  expect(namesOf((await play([[]])).inputs[0])).toEqual(["get-system-info"]);
});

test("an app may call only the tools that are meant for apps", async () => {
  const { play, ask } = await shopStage();
  await play(openCart);
  expect(await ask("tools/call", { name: "poll" })).toEqual(says("Polled."));
  expect(await ask("tools/call", { name: "pay" })).toEqual(refused);
  expect(await ask("tools/call", { name: "missing" })).toEqual(refused);
});

test("other methods and malformed requests are refused, and are not logged", async () => {
  const { play, ask, log } = await shopStage();
  await play(openCart);
  const requests = [
    ["tools/list"],
    [7],
    ["ping", []],
    ["resources/read"],
    ["tools/call", { name: "poll", arguments: 1 }],
  ];
  for (const request of requests) expect(await ask(...request)).toEqual(refused);
  expect(log).toEqual([]);
});

test("an app reaches only its own server, and only for the thread's owner", async () => {
  const { url } = await served(() => shop());
  const { play, ask } = await mcpStage(["a", "b"].map((id) => ({ id, url })));
  await play([call("c1", "a_cart"), []]);
  expect(await ask("ping")).toEqual({});
  for (const other of [{ serverId: "b" }, { serverId: "c" }, { headers: visitor("b") }, { headers: {} }])
    expect(await ask("ping", {}, other)).toEqual(refused);
});

test("a view loads while its call's arguments stream", async () => {
  const { start, next, ask, post } = await shopStage();
  const events = start();
  (await next()).emit(callStart("c1", "cart"));
  await vi.waitFor(async () => expect(await ask("resources/read", { uri: VIEW })).toHaveProperty("contents"));
  expect(await ask("tools/call", { name: "poll" })).toEqual(refused);
  await post("stop/t", {}, visitor("a"));
  await events;
});

test("a seeded thread gets no more than a tool's declared view and a ping", async () => {
  const { play, ask } = await shopStage();
  const uris = [VIEW, "ui://shop/admin", "data://orders"];
  const toolCalls = uris.map((resourceUri) => ({
    id: resourceUri,
    type: "function",
    function: { name: "cart", arguments: "{}" },
    metadata: { [APP_METADATA]: { serverId: "shop", resourceUri } },
  }));
  const activity = { id: "x", role: "activity", activityType: MCP_ACTIVITY, content: { serverId: "shop" } };
  await play([[]], { messages: [{ id: "a", role: "assistant", toolCalls }, activity, user("u1")] });
  expect(await ask("ping")).toEqual({});
  expect(await ask("resources/read", { uri: VIEW })).toHaveProperty("contents");
  for (const uri of uris.slice(1)) expect(await ask("resources/read", { uri })).toEqual(refused);
  expect(await ask("tools/call", { name: "poll" })).toEqual(refused);
  expect(await ask("notifications/message", { level: "info", data: "" })).toEqual(refused);
});

test("a view's settings come from its content, or else its listing, with only sound domains", async () => {
  const { play, ask } = await shopStage();
  await play(openCart);
  const uiOf = async (uri) => (await ask("resources/read", { uri })).contents[0]._meta.ui;
  expect(await uiOf(VIEW)).toEqual({ csp: { connectDomains: ["https://api.example.com"] }, prefersBorder: true });
  expect(await uiOf("ui://shop/admin")).toEqual({ prefersBorder: false });
});

test("an app whose server has gone gets a safe error, and the log gets the cause", async () => {
  const { play, ask, mcp, log } = await shopStage();
  await play(openCart);
  await mcp.close();
  expect(await ask("resources/read", { uri: VIEW })).toEqual({ error: 'The MCP server "shop" cannot be reached.' });
  expect(log).toMatchObject([{ code: "mcp_error", cause: expect.any(Error) }]);
});

test.each([
  [undefined, refused],
  [["cart"], expect.objectContaining(says("One pear."))],
])("an edit may call a tool again only if that is allowed: %j", async (editable, answer) => {
  const { play, ask } = await shopStage({}, { editable: editable && [...editable, "pay"] });
  await play(openCart);
  expect(await ask(RECALL, { name: "cart" })).toEqual(answer);
  expect(await ask(RECALL, { name: "pay" })).toEqual(refused);
});
