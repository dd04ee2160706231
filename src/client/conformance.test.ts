import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { sse } from "../protocol/fixtures/events.ts";
import { noOutsideData, outsideSet } from "../protocol/fixtures/outside-data.ts";
import { serveAgent, stage, watchedClient } from "../server/fixtures/stage.ts";

const at = (value, path) => path.split(".").reduce((parent, key) => parent?.[key], value);
const replies = (thread) => thread.messages.get().filter(({ content }) => content !== "Go");

describe.skipIf(noOutsideData)("AG-UI conformance", () => {
  const streams = outsideSet("ag-ui-conformance");
  const nonFatal = streams.filter(([, fixture]) => fixture.expect.outcome !== "failed");

  async function verify({ stream, expect: wanted }, strict) {
    const agent = await serveAgent(stream);
    const events = [];
    const { thread, errors, warnings } = watchedClient({
      agentUrl: agent.url,
      strict,
      onEvent: (event) => events.push(event),
    });
    await thread.send("Go");

    expect(thread.error.get()?.code === "invalid_event").toBe(wanted.outcome === "failed");
    if (wanted.runError) expect(errors.map(({ message }) => message)).toEqual([wanted.runError]);
    else if (wanted.outcome === "completed") expect(thread.error.get()).toBeUndefined();
    if (wanted.messageCount !== undefined) expect(replies(thread)).toHaveLength(wanted.messageCount);
    if (wanted.messages) expect(replies(thread)).toMatchObject(wanted.messages);
    if ("state" in wanted) expect(thread.state.get()).toEqual(wanted.state);
    if (wanted.request) expect(agent.requests[0].input).toMatchObject(wanted.request);
    if (wanted.eventTypes) expect(events.map(({ type }) => type)).toEqual(wanted.eventTypes);
    for (const [path, value] of Object.entries(wanted.eventPaths ?? {})) expect(at(events, path)).toEqual(value);
    for (const path of wanted.eventAbsentPaths ?? []) expect(at(events, path)).toBeUndefined();
    const said = [...warnings, ...errors.filter(({ code }) => code === "invalid_patch")]
      .map(({ message }) => message)
      .join("\n");
    if (wanted.noWarnings) expect(said).toBe("");
    for (const words of wanted.warnings ?? []) expect(said).toContain(words);
  }

  test("has 62 streams, 43 of them not fatal", () => expect([streams.length, nonFatal.length]).toEqual([62, 43]));
  test.for(streams)("%s, under strict", ([, fixture]) => verify(fixture, true));
  test.for(nonFatal)("%s, by default", ([, fixture]) => verify(fixture, false));

  test.for(nonFatal)("%s ends the same through the runtime", async ([, { stream }]) => {
    const { url } = await serveAgent(stream, stream);
    const runtime = await stage({ agents: { default: { url } } });
    const [direct, relayed] = [watchedClient({ agentUrl: url }).thread, runtime.tab().thread];
    await Promise.all([direct.send("Go"), relayed.send("Go")]);
    const reloaded = runtime.tab().thread;
    await reloaded.ready;
    const view = (thread) => [
      replies(thread).map(({ id: _, ...message }) => message),
      thread.state.get(),
      thread.status.get(),
    ];
    expect(view(relayed)).toEqual(view(direct));
    expect(view(reloaded)).toEqual(view(direct));
  });
});

/** Reads a stream that arrives as exactly these chunks, which a socket would be free to join. */
async function read(chunks, options) {
  const watched = watchedClient({
    agentUrl: "http://agent.invalid",
    fetch: async () => new Response(ReadableStream.from(chunks)),
    ...options,
  });
  await watched.thread.send("Go");
  return watched;
}
const bytewise = (bytes) => [...bytes].map((byte) => Uint8Array.of(byte));

describe("field streams", () => {
  const folder = new URL("../protocol/fixtures/field-streams/", import.meta.url);
  const names = readdirSync(folder).filter((name) => name.endsWith(".sse"));

  test("there are 16", () => expect(names).toHaveLength(16));

  test.for(names)("%s reads the same at every byte split", async (name) => {
    const bytes = readFileSync(new URL(name, folder));
    const {
      messages,
      state,
      outcome,
      interrupts = [],
    } = JSON.parse(readFileSync(new URL(name.replace("sse", "expected.json"), folder), "utf8"));
    const expected = messages.map((message) => (message.id === "*" ? { ...message, id: expect.any(String) } : message));
    for (const chunks of [bytewise(bytes), ...Array.from(bytes, (_, i) => [bytes.subarray(0, i), bytes.subarray(i)])]) {
      const { thread } = await read(chunks);
      expect([replies(thread), thread.state.get(), thread.status.get()]).toEqual([
        expected,
        state,
        { error: "error", interrupt: "waiting" }[outcome] ?? "idle",
      ]);
      expect(thread.interrupts.get()).toMatchObject(interrupts);
    }
  });

  test.for(["missing-end", "text-after-tool-same-id", "duplicate-tool-call-id", "state-replace-missing-path"])(
    "%s is repaired with a warning, but not under strict",
    async (name) => {
      const bytes = readFileSync(new URL(`${name}.sse`, folder));
      const [lenient, strict] = [await read([bytes]), await read([bytes], { strict: true })];
      expect([lenient.errors, lenient.warnings[0].code]).toEqual([[], "stream_repaired"]);
      expect(strict.errors[0].code).toMatch(/^invalid_(event|patch)$/);
    },
  );
});

describe("framing", () => {
  const clean = sse([
    { type: "RUN_STARTED", threadId: "t", runId: "r" },
    { type: "TEXT_MESSAGE_CHUNK", messageId: "m", delta: "出航 🚢" },
    { type: "RUN_FINISHED", threadId: "t", runId: "r" },
  ]);

  test.for([
    ["CRLF", clean.replaceAll("\n", "\r\n")],
    ["bare CR", clean.replaceAll("\n", "\r")],
    ["comments and named events", clean.replaceAll("data:", ": ping\n\nevent: message\nid: 7\ndata:")],
    ["multi-line data", clean.replaceAll(',"', ',\ndata: "')],
    ["no space after the colon", clean.replaceAll("data: ", "data:")],
    ["a byte order mark", `\ufeff${clean}`],
    ["no last blank line", clean.trimEnd()],
    ["empty frames and a [DONE]", `data:\n\n${clean}data: [DONE]\n\n`],
  ])("%s, a byte at a time, reads as a clean stream does", async ([, body]) => {
    const { thread, errors } = await read(bytewise(Buffer.from(body)));
    expect([replies(thread), errors]).toEqual([[{ id: "m", role: "assistant", content: "出航 🚢" }], []]);
  });

  test.for([
    ["is cut inside an event", clean.slice(0, -20), "stream_truncated"],
    ["has an event that is not JSON", clean.replace('{"type":"RUN_FINISHED"', "{oops"), "invalid_event"],
    [
      "has an event over the size limit",
      clean.replace('RUN_FINISHED"', `RUN_FINISHED","result":"${"x".repeat(900)}"`),
      "limit_exceeded",
    ],
    [
      "has an event nested too deeply",
      clean.replace('RUN_FINISHED"', `RUN_FINISHED","result":${"[".repeat(300)}${"]".repeat(300)}`),
      "limit_exceeded",
    ],
  ])("a stream that %s fails with a code, and keeps what came before", async ([, body, code]) => {
    const { thread } = await read([Buffer.from(body)], { limits: { eventSize: 800 } });
    expect([thread.error.get().code, replies(thread)[0].content]).toEqual([code, "出航 🚢"]);
  });
});
