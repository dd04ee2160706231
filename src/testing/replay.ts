import { cached } from "../protocol/cached.ts";
import { VitrineError } from "../protocol/errors.ts";
import type { Fixture } from "../protocol/fixture.ts";
import { isObject } from "../protocol/json.ts";
import { snapshotEvents } from "../protocol/runtime-wire.ts";
import { callsIn } from "../protocol/transcript.ts";
import type { Message, RunInput } from "../protocol/types.ts";
import { memoryStore } from "../stores/memory.ts";
import type { ThreadAddress, ThreadStore } from "../stores/thread-store.ts";
import { eventsOf } from "./message-events.ts";
import type { ScriptOptions } from "./script.ts";
import { type ScriptedAgent, scriptedAgent } from "./scripted-agent.ts";

function checked(fixture: unknown): Fixture {
  if (
    isObject(fixture) &&
    fixture.vitrineFixture === 1 &&
    Array.isArray(fixture.messages) &&
    isObject(fixture.standing)
  )
    return fixture as unknown as Fixture;
  throw new VitrineError(
    "invalid_config",
    "This is not a fixture of format 1. Export one from the inspector, and parse it as JSON.",
  );
}

/**
 * A store in memory, in which the first thread that each caller opens is the fixture's: its edits, undos and branches
 * too. No tool runs.
 *
 * @example new CopilotRuntime({ agents, store: fixtureStore(JSON.parse(readFileSync("thread.fixture.json", "utf8"))) });
 */
export function fixtureStore(fixture: unknown): ThreadStore {
  const snapshot = checked(fixture);
  const store = memoryStore();
  const seeded = new Map<string, Promise<void>>();
  async function seed(address: ThreadAddress): Promise<void> {
    const key = `fixture-${seeded.size}`;
    const events = snapshotEvents(address.threadId, snapshot).map((event) => JSON.stringify(event));
    const { messages, state, standing } = snapshot;
    await store.create(address, key, 0);
    await store.append(key, {
      cursor: 1,
      events: events.join("\n"),
      title: "Fixture",
      checkpoint: { keep: 0, messages, state, standing },
    });
  }
  const seeding = (address: ThreadAddress) => cached(seeded, address.owner, () => seed(address));
  const [load, heads] = [store.load.bind(store), store.heads.bind(store)];
  store.load = (address, last) => seeding(address).then(() => load(address, last));
  store.heads = (addresses) => Promise.all(addresses.map(seeding)).then(() => heads(addresses));
  return store;
}

/** What the agent said next, from where `input` stands up to where it had to wait for the app or the person. */
function nextOf(recorded: readonly Message[], { messages, tools = [] }: RunInput): Message[] {
  const turn = messages.filter(({ role }) => role === "user").length;
  const starts = recorded.flatMap(({ role }, index) => (role === "user" ? index : []));
  if (turn > starts.length)
    throw new VitrineError("agent_error", `The fixture has no turn ${turn}: it has ${starts.length}.`);
  const own = recorded.slice((starts[turn - 1] ?? -1) + 1, starts[turn]);
  const known = new Set(messages.map(({ id }) => id));
  const calls = own.flatMap(callsIn);
  const byApp = new Set(
    calls.filter((call) => tools.some(({ name }) => name === call.function.name)).map(({ id }) => id),
  );
  const rest = own
    .slice(own.findLastIndex(({ id }) => known.has(id)) + 1)
    .filter((message) => message.role !== "tool" || !byApp.has(message.toolCallId));
  const asks = rest.findIndex(
    (message) => message.role === "assistant" && message.toolCalls?.some(({ id }) => byApp.has(id)),
  );
  const next = rest.findIndex(
    ({ role }, index) => asks >= 0 && index > asks && (role === "assistant" || role === "reasoning"),
  );
  return next < 0 ? rest : rest.slice(0, next);
}

/** An agent that gives a fixture's replies again, turn by turn, whatever it is asked. The app's own tools run for real. */
export function replayAgent(fixture: unknown, options: ScriptOptions = {}): ScriptedAgent {
  const { messages } = checked(fixture);
  return scriptedAgent(
    (input) => nextOf(messages, input).flatMap((message) => eventsOf(message, options.chunkSize ?? 8)),
    options,
  );
}
