import { type BaseMessage, RemoveMessage } from "@langchain/core/messages";
import { BinaryOperatorAggregate, Command, Overwrite, REMOVE_ALL_MESSAGES } from "@langchain/langgraph";
import { VitrineError } from "../protocol/errors.ts";
import { isObject, type JsonObject, jsonEqual } from "../protocol/json.ts";
import type { AgentEvent, Interrupt, RunInput } from "../protocol/types.ts";
import type { AgentObject } from "../server/agent.ts";
import { APP } from "./in-nodes.ts";
import { toLangChain } from "./messages.ts";
import { UnreadableCallCollector } from "./tool-calls.ts";
import { Translator } from "./translator.ts";

/** A compiled graph whose state has `messages`. */
export interface Graph {
  readonly checkpointer?: unknown;
  readonly channels: object;
  getState(config: object): Promise<{ values: unknown; tasks: readonly { interrupts: readonly Paused[] }[] }>;
  stream(input: never, options: never): Promise<AsyncIterable<unknown>>;
}

interface Paused {
  id?: string;
  value?: unknown;
}

export interface LangGraphOptions {
  description?: string;
  /** The keys of the graph's state that the app can read and write. Default: none. */
  sharedState?: readonly string[];
}

type Chunk = [namespace: string[], mode: string, payload: unknown];

const pick = (values: unknown, keys: readonly string[]): JsonObject =>
  Object.fromEntries(Object.entries(isObject(values) ? values : {}).filter(([key]) => keys.includes(key)));

/** What to give the graph: the answers to where it has paused, or else the thread, in place of what it remembers. */
async function inputFor(
  graph: Graph,
  config: object,
  { messages, state, resume = [] }: RunInput,
  shared: readonly string[],
): Promise<unknown> {
  const saved = graph.checkpointer ? await graph.getState(config) : undefined;
  const values = isObject(saved?.values) ? saved.values : {};
  const changes = Object.entries(pick(state, shared)).filter(([key, value]) => !jsonEqual(value, values[key]));
  // A reducer would add the app's value to the old one.
  const hasReducer = (key: string) => Reflect.get(graph.channels, key) instanceof BinaryOperatorAggregate;
  const update = Object.fromEntries(
    changes.map(([key, value]) => [key, hasReducer(key) ? new Overwrite(value) : value]),
  );

  if (!resume.length || resume.some(({ status }) => status !== "resolved")) {
    const known = (values.messages ?? []) as BaseMessage[];
    return { ...update, messages: [new RemoveMessage({ id: REMOVE_ALL_MESSAGES }), ...toLangChain(messages, known)] };
  }
  const paused = saved?.tasks.flatMap(({ interrupts }) => interrupts.map(({ id }) => id)) ?? [];
  if (!resume.every(({ interruptId }) => paused.includes(interruptId)))
    throw new VitrineError(
      "agent_error",
      "The graph is no longer waiting for this answer. Its checkpointer must outlast the process.",
    );
  return new Command({
    update,
    resume: Object.fromEntries(resume.map(({ interruptId, payload }) => [interruptId, payload ?? null])),
  });
}

function interruptOf({ id = "", value }: Paused, toolCallId: string | undefined): Interrupt {
  const message = isObject(value) ? value.message : value;
  return {
    id,
    reason: "langgraph",
    metadata: { value },
    ...(typeof message === "string" && { message }),
    ...(toolCallId && { toolCallId }),
  };
}

/**
 * Serves a compiled LangGraph graph as an agent. `interrupt()` needs it to have a checkpointer.
 *
 * @example new CopilotRuntime({ agents: { default: langGraphAgent(graph, { sharedState: ["todos"] }) } });
 */
export function langGraphAgent(graph: Graph, { description, sharedState = [] }: LangGraphOptions = {}): AgentObject {
  if (!("messages" in graph.channels) || sharedState.includes("messages"))
    throw new VitrineError("invalid_config", 'The graph\'s state must have "messages", and sharedState must not.');
  return {
    description,
    async *run(input, { signal, user, isAside, warn }): AsyncGenerator<AgentEvent> {
      const { threadId, runId, tools, context } = input;
      const collector = new UnreadableCallCollector();
      const app = { tools, context, warn, unreadableCallIds: collector.callIds };
      const config = { configurable: { thread_id: threadId, user, isAside, [APP]: app } };
      const options = {
        ...config,
        callbacks: [collector],
        signal,
        subgraphs: true,
        streamMode: ["messages", "values", "custom"],
      };
      const translator = new Translator();
      const paused = new Map<string | undefined, Paused>();
      let state = isObject(input.state) ? input.state : {};
      function* share(values: unknown): Generator<AgentEvent> {
        const next = { ...state, ...pick(values, sharedState) };
        if (!jsonEqual(next, state)) yield { type: "STATE_SNAPSHOT", snapshot: next };
        state = next;
      }

      yield { type: "RUN_STARTED", threadId, runId };
      const stream = await graph.stream((await inputFor(graph, config, input, sharedState)) as never, options as never);
      for await (const [namespace, mode, payload] of stream as AsyncIterable<Chunk>) {
        if (mode === "messages") yield* translator.message((payload as [BaseMessage])[0]);
        else if (mode === "custom") yield* share(isObject(payload) && payload[APP]);
        else if (!namespace.length && isObject(payload)) {
          for (const pause of (payload.__interrupt__ ?? []) as Paused[]) paused.set(pause.id, pause);
          if (!payload.__interrupt__) yield* translator.closeAll();
          yield* share(payload);
        }
      }
      yield* translator.closeAll();
      // With several, which is about which would be a guess, and a person must not approve by a guess.
      const [about] = paused.size === 1 && translator.unanswered.size === 1 ? translator.unanswered : [];
      const interrupts = [...paused.values()].map((pause) => interruptOf(pause, about));
      yield {
        type: "RUN_FINISHED",
        threadId,
        runId,
        ...(interrupts.length > 0 && { outcome: { type: "interrupt", interrupts } }),
      };
    },
  };
}
