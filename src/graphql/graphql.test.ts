import { buildClientSchema, getIntrospectionQuery, parse, printSchema, validate } from "graphql";
import { createClient } from "graphql-sse";
import { expect, test } from "vitest";
import * as e from "../protocol/fixtures/events.ts";
import { stage } from "../server/fixtures/stage.ts";
import { ROUTES } from "../server/runtime.ts";
import { documents } from "./documents.ts";
import { graphqlEndpoint, graphqlSchema } from "./index.ts";
import { OPERATIONS } from "./operations.ts";

const RUN = "subscription ($input: JSON!) { run(input: $input) { events } }";
const input = { threadId: "t", runId: "r", protocolVersion: "1.0", messages: [e.user("u", "Hi")] };
const identifyUser = ({ headers }) => headers.get("x-user") && { id: headers.get("x-user") };

/** The endpoint, as people who bring a GraphQL client of their own use it. */
async function endpoint(options = { identifyUser }) {
  const staged = await stage({ endpoints: [graphqlEndpoint()], ...options });
  const url = `${staged.runtimeUrl}/graphql`;
  const post = (body, headers = { "x-user": "ann" }) =>
    fetch(url, { method: "POST", headers, body: JSON.stringify(body) });
  return {
    ...staged,
    post,
    ask: async (query, user = "ann") => (await post({ query }, { "x-user": user })).json(),
    subscribe: (query, variables) => createClient({ url, headers: { "x-user": "ann" } }).iterate({ query, variables }),
  };
}

const codes = ({ errors }) => errors.map(({ extensions }) => extensions.code);

test("graphql-sse's client runs, stops and lists, and only its own threads", async () => {
  const { subscribe, ask, next } = await endpoint();
  const events = [];
  const listening = (async () => {
    for await (const { data } of subscribe(RUN, { input })) events.push(...data.run.events);
  })();
  (await next()).emit(e.textStart("m"), e.textDelta("m", "Half"));
  await expect.poll(() => events.at(-1)?.delta).toBe("Half");

  const stop = 'mutation { stop(threadId: "t") { stopped } }';
  expect(await ask(stop, "bob")).toEqual({ data: { stop: { stopped: false } } });
  expect(await ask(stop)).toEqual({ data: { stop: { stopped: true } } });
  await listening;
  expect(events.at(-1).outcome).toEqual({ type: "cancelled" });

  const read = '{ threads { threads { id name } } thread(threadId: "t") { messages } }';
  const { data } = await ask(read);
  expect(data.threads.threads).toEqual([{ id: "t", name: "Hi" }]);
  expect(e.brief(data.thread.messages)).toEqual(["user: Hi", "assistant: Half"]);
  expect(codes(await ask(read, "bob"))).toEqual(["not_found"]);
});

test("leaving a subscription ends a run that nobody could come back to", async () => {
  const { subscribe, next } = await endpoint({});
  const results = subscribe(RUN, { input });
  await results.next();
  const { context } = await next();
  await results.return();
  await expect.poll(() => context.signal.aborted).toBe(true);
});

test("the runtime's checks come before the document is read", async () => {
  const { post } = await endpoint({ identifyUser, limits: { requestBody: 100 } });
  const query = "{ info }";
  const answers = [
    post({ query }, {}),
    post({ query }, { "x-user": "ann", origin: "https://other.example" }),
    post({ query: query.padEnd(200) }),
  ];
  expect((await Promise.all(answers)).map(({ status }) => status)).toEqual([401, 403, 413]);
});

test.each([
  ["no document", {}, "The body must be"],
  ["bad syntax", { query: "{ info" }, "Syntax Error"],
  ["an unknown field", { query: "{ secrets }" }, 'Cannot query field "secrets"'],
  ["a huge document", { query: `{ ${"info ".repeat(2000)} }` }, "1000 tokens"],
  ["many aliases", { query: `{ ${[..."abcdefghijk"].map((alias) => `${alias}: info`)} }` }, "at most 10 root fields"],
  ["a subscription that cannot stream", { query: RUN, variables: { input } }, "Accept: text/event-stream"],
  ["an input of the wrong kind", { query: "mutation { save(input: 1) { cursor } }" }, "RunAgentInput"],
  ["an unknown agent", { query: '{ threads(agentId: "x") { nextCursor } }' }, 'No agent "x"'],
])("%s gets an error that names the cause", async (_, body, cause) => {
  const { post, log } = await endpoint();
  expect((await (await post(body)).json()).errors[0].message).toContain(cause);
  expect(log).toEqual([]);
});

test("what the server throws stays in its log", async () => {
  const { ask, log } = await endpoint({ identifyUser, transcribe: () => Promise.reject(new Error("key sk-1")) });
  const answer = await ask('mutation { transcribe(audio: "AA==", mimeType: "audio/webm") { text } }');
  expect([codes(answer), JSON.stringify(answer).includes("sk-1")]).toEqual([["internal_error"], false]);
  expect(log[0].cause.message).toBe("key sk-1");
});

test("introspection gives the schema, in which each route has a field and each of the client's documents is valid", async () => {
  const schema = buildClientSchema((await (await endpoint()).ask(getIntrospectionQuery())).data);
  expect(printSchema(schema)).toBe(printSchema(graphqlSchema()));
  const routes = Object.values(OPERATIONS).map(({ route }) => route);
  expect(Object.keys(ROUTES).filter((route) => !routes.includes(route))).toEqual(["POST /threads/:threadId/archive"]);
  for (const [method, path] of routes.map((route) => route.split(" ")))
    expect(validate(schema, parse(documents()({ method, path }).query))).toEqual([]);
});
