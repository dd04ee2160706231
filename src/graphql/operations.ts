// Each field of the schema is one route of the runtime. The schema, its resolvers and the client's documents all come from here.

/** By name, with their GraphQL types. */
type Fields = Record<string, string>;

export interface Operation {
  kind: "query" | "mutation" | "subscription";
  route: string;
  about: string;
  /** Those that the route does not name make its query, but for `after`, which is its cursor. */
  args?: Fields;
  /** The arguments that make its body. One that is called `input` is the whole of it. */
  body?: Fields;
  returns: string;
}

const THREAD = {
  id: "ID!",
  agentId: "ID!",
  key: "ID!",
  name: "String!",
  archived: "Boolean!",
  createdAt: "String!",
  updatedAt: "String!",
};

export const TYPES: Record<string, Fields> = {
  Thread: THREAD,
  ThreadList: { threads: "[Thread!]!", nextCursor: "String" },
  WholeThread: {
    ...THREAD,
    format: "Int!",
    messages: "[JSON!]!",
    state: "JSON",
    runs: "[JSON!]!",
    approvals: "[JSON!]!",
  },
  Page: { messages: "[JSON!]!", older: "Int!" },
  File: { data: "String!" },
  Saved: { cursor: "String!" },
  Stopped: { stopped: "Boolean!" },
  Deleted: { deleted: "Boolean!" },
  Transcript: { text: "String!" },
  Batch: { events: "[JSON!]!", cursor: "String" },
};

const agent = { agentId: 'ID! = "default"' };
const thread = { ...agent, threadId: "ID!" };
const write = { args: { ...agent, after: "String" }, body: { input: "JSON!" } };

export const OPERATIONS: Record<string, Operation> = {
  info: { kind: "query", route: "GET /info", about: "The agents, and what is turned on.", returns: "JSON" },
  threads: {
    kind: "query",
    route: "GET /threads",
    about: "The caller's threads, the latest first.",
    args: { ...agent, archived: "Boolean", search: "String", cursor: "String", limit: "Int" },
    returns: "ThreadList",
  },
  thread: {
    kind: "query",
    route: "GET /threads/:threadId/export",
    about: "A thread as it stood after its last run.",
    args: thread,
    returns: "WholeThread",
  },
  history: {
    kind: "query",
    route: "GET /threads/:threadId/history",
    about: "The messages before a position.",
    args: { ...thread, before: "Int!", limit: "Int" },
    returns: "Page",
  },
  file: {
    kind: "query",
    route: "GET /threads/:threadId/files/:hash",
    about: "An attachment, in base64.",
    args: { ...thread, hash: "ID!" },
    returns: "File",
  },
  stop: {
    kind: "mutation",
    route: "POST /agent/:agentId/stop/:threadId",
    about: "Stops a thread's run.",
    args: thread,
    body: { runId: "ID" },
    returns: "Stopped",
  },
  save: {
    kind: "mutation",
    route: "POST /agent/:agentId/save",
    about: "Stores what a RunAgentInput adds to its thread, and runs nothing.",
    ...write,
    returns: "Saved",
  },
  updateThread: {
    kind: "mutation",
    route: "PATCH /threads/:threadId",
    about: "Renames or archives a thread.",
    args: thread,
    body: { name: "String", archived: "Boolean" },
    returns: "Thread",
  },
  deleteThread: {
    kind: "mutation",
    route: "DELETE /threads/:threadId",
    about: "Deletes a thread for good.",
    args: thread,
    returns: "Deleted",
  },
  transcribe: {
    kind: "mutation",
    route: "POST /transcribe",
    about: "Turns speech, in base64, into text.",
    body: { audio: "String!", mimeType: "String!" },
    returns: "Transcript",
  },
  run: {
    kind: "subscription",
    route: "POST /agent/:agentId/run",
    about: "Runs an agent on a RunAgentInput, and gives AG-UI events. A stored run goes on if you leave.",
    ...write,
    returns: "Batch",
  },
  connect: {
    kind: "subscription",
    route: "POST /agent/:agentId/connect",
    about: "Replays a thread as AG-UI events, and follows its live run. With `page`, it speaks to Vitrine's client.",
    args: { ...write.args, page: "Int", wait: "Boolean" },
    body: write.body,
    returns: "Batch",
  },
  suggest: {
    kind: "subscription",
    route: "POST /agent/:agentId/suggest",
    about: "A run that stores nothing, and has none of the server's tools.",
    args: agent,
    body: write.body,
    returns: "Batch",
  },
  follow: {
    kind: "subscription",
    route: "POST /follow",
    about: "Keeps the idle threads of Vitrine's client in step.",
    body: { threads: "JSON!", page: "Int" },
    returns: "Batch",
  },
};

/** What a subscription gives. The first has no events, and says where the stream begins. */
export interface Batch {
  events: unknown[];
  /** Where the stored thread is once these events, and all before them, are applied. */
  cursor: string | null;
}

export function signatureOf({ args, body }: Operation, write: (name: string, type: string) => string): string {
  const list = Object.entries({ ...args, ...body }).map(([name, type]) => write(name, type));
  return list.length ? `(${list.join(", ")})` : "";
}
