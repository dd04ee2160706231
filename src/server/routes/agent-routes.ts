import { PROXIED_REQUEST } from "../../mcp-apps/wire.ts";
import { hasCode, VitrineError } from "../../protocol/errors.ts";
import { isObject } from "../../protocol/json.ts";
import { overLimit } from "../../protocol/limits.ts";
import { CURSOR_HEADER, MAX_FOLLOWED, VISITOR_HEADER } from "../../protocol/runtime-wire.ts";
import type { AgentEvent, RunInput } from "../../protocol/types.ts";
import { downgrade } from "../downgrade.ts";
import { Feed } from "../feed.ts";
import { toRunInput, wholeNumber } from "../request.ts";
import { BUSY, startOf, type Write } from "../runner.ts";
import { type Derive, eventSink, toLines, updateSink } from "../sinks.ts";
import { type Call, checkAgent, type Routes, threadOf } from "./route.ts";

/** A stream of idle threads ends after this long, so that its caller is identified and authorised again. */
const FOLLOW_MS = 60_000;

function feedFor({ services }: Call, cursor?: number): Feed {
  return new Feed(
    services.instance.settings.heartbeatMs,
    cursor === undefined ? {} : { [CURSOR_HEADER]: String(cursor) },
  );
}

/** Our own client, which always has a visitor's secret, reads the log as it is, so that its HTML travels once. */
function deriveFor({ request, body, services }: Call, agentId: string, replays: boolean): Derive | undefined {
  if (request.headers.has(VISITOR_HEADER)) return undefined;
  const steps = [...services.modes.derivationsFor(agentId, replays), ...(body.protocolVersion ? [] : [downgrade])];
  return steps.length ? (event) => steps.reduce((events, step) => events.flatMap(step), [event]) : undefined;
}

function answer(call: Call, events: AgentEvent[]): Response {
  const feed = feedFor(call);
  if (events.length) eventSink(feed).append(toLines(events));
  feed.close();
  return feed.response;
}

async function writeOf(call: Call, input: RunInput): Promise<Write | undefined> {
  const decides = input.resume?.some(({ status }) => status === "resolved");
  const address = await threadOf(
    call,
    call.params.agentId,
    input.threadId,
    "write",
    ...(decides ? ["approve" as const] : []),
  );
  return address && { address, input, user: call.caller.user, cursor: call.cursor };
}

/** Answers an MCP App's request as a run, without the agent and without changing the thread, which may be busy. */
async function proxied(call: Call, input: RunInput): Promise<Response | undefined> {
  const { agentId = "" } = call.params;
  const { modes, library } = call.services;
  const [mcp, request] = [
    modes.mcpFor(agentId),
    isObject(input.forwardedProps) && input.forwardedProps[PROXIED_REQUEST],
  ];
  if (!mcp || !request) return undefined;
  const onlyReads = isObject(request) && (request.method === "resources/read" || request.method === "ping");
  const address = await threadOf(call, agentId, input.threadId, ...(onlyReads ? [] : ["write" as const]));
  const result = await mcp.answer(request, address ? await library.messages(address) : [], call.request.signal);
  return answer(call, [startOf(input), { type: "RUN_FINISHED", threadId: input.threadId, runId: input.runId, result }]);
}

async function run(call: Call, input: RunInput): Promise<Response> {
  const { runner, instance, launcher } = call.services;
  const agentId = checkAgent(call, call.params.agentId);
  const write = await writeOf(call, input);
  const launch = launcher(agentId, call.caller, call.request.headers);
  const open = (cursor?: number) => eventSink(feedFor(call, cursor), deriveFor(call, agentId, false));
  if (!write) return (await runner.runStateless(agentId, input, launch, open)).feed.response;
  try {
    const cursor = (await runner.start(write, launch)).cursor - 1;
    const sink = open(cursor);
    instance.audience.add({ address: write.address, sink, cursor, until: "run-end" }).catchUp();
    return sink.feed.response;
  } catch (error) {
    if (!hasCode(error, BUSY)) throw error;
    return answer(call, [{ type: "RUN_ERROR", code: error.code, message: error.message }]);
  }
}

/** The routes that stream: AG-UI's, and the one that follows idle threads. */
export const AGENT_ROUTES: Routes = {
  async "POST /agent/:agentId/run"(call) {
    const input = toRunInput(call.body);
    return (await proxied(call, input)) ?? run(call, input);
  },

  async "POST /agent/:agentId/connect"(call) {
    const { instance } = call.services;
    const address = await threadOf(call, call.params.agentId, toRunInput(call.body).threadId);
    if (!address) return answer(call, []);
    const [head] = await instance.store.heads([address]);
    const pageSize = wholeNumber("page", call.query.get("page"));
    const cursor = pageSize === undefined ? undefined : call.cursor;
    const feed = feedFor(call, head?.cursor ?? 0);
    const sink = pageSize === undefined ? eventSink(feed, deriveFor(call, address.agentId, true)) : updateSink(feed);
    const until = pageSize === undefined || call.query.has("wait") ? "run-end" : "now";
    instance.audience.add({ address, sink, cursor, pageSize, until }).catchUp();
    return feed.response;
  },

  async "POST /agent/:agentId/save"(call) {
    const write = await writeOf(call, toRunInput(call.body));
    if (!write) throw new VitrineError("unauthorized", "A caller with no identity has no thread to save to.");
    return new Response(null, {
      status: 204,
      headers: { [CURSOR_HEADER]: String(await call.services.runner.save(write)) },
    });
  },

  async "POST /agent/:agentId/stop/:threadId"(call) {
    const address = await threadOf(call, call.params.agentId, call.params.threadId, "write");
    return Response.json({ stopped: address ? await call.services.runner.stop(address, call.body.runId) : false });
  },

  async "POST /follow"(call) {
    const { threads, page } = call.body;
    if (!Array.isArray(threads) || !threads.every(isObject))
      throw new VitrineError(
        "invalid_request",
        "The body must be { threads: [{ agentId, threadId, cursor? }], page? }.",
      );
    if (threads.length > MAX_FOLLOWED) throw overLimit("The number of threads in one stream", "followed", MAX_FOLLOWED);
    if (call.caller.owner === undefined)
      throw new VitrineError("unauthorized", "A caller with no identity has no thread to follow.");
    const pageSize = wholeNumber("page", page) ?? Infinity;
    const cursors = threads.map(({ cursor }) => wholeNumber("cursor", cursor));
    const addresses = await Promise.all(threads.map(({ agentId, threadId }) => threadOf(call, agentId, threadId)));
    const feed = feedFor(call);
    const timer = setTimeout(() => feed.close(), FOLLOW_MS);
    feed.onClose(() => clearTimeout(timer));
    for (const [index, address] of addresses.entries()) {
      const following = { sink: updateSink(feed, index), cursor: cursors[index], pageSize, until: "closed" as const };
      if (address) call.services.instance.audience.add({ ...following, address }).catchUp();
    }
    return feed.response;
  },
};
