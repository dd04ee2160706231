// Stored threads to open, and an agent that does what a message says.
import { setTimeout as sleep } from "node:timers/promises";

export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

const REPLY =
  "Here is **one** reply, with a [link](https://example.com) and `code`.\n\n- First point\n- Second point\n\n".repeat(
    3,
  );

/** Its last reply ends in the heading `name`. */
export const history = (count, name) =>
  times(count, (i) => ({
    id: `m${i}`,
    role: i % 2 ? "assistant" : "user",
    content: i % 2 ? REPLY + (i === count - 1 ? `# ${name}` : "") : `Question ${i}.`,
  }));

/** A turn of one call, with its result. */
export const called = (id, name, args, result) => [
  { id: `u-${id}`, role: "user", content: "Go on" },
  {
    id: `a-${id}`,
    role: "assistant",
    toolCalls: [{ id, type: "function", function: { name, arguments: JSON.stringify(args) } }],
  },
  { id: `r-${id}`, role: "tool", toolCallId: id, content: JSON.stringify(result) },
];

/** To "stream 200 10" it says 200 words, 10 ms apart, and then the heading "Done". To anything else but a seed, just that. */
export async function* agent({ threadId, runId, messages }) {
  yield { type: "RUN_STARTED", threadId, runId };
  const [, count = 0, everyMs] = /^stream (\d+) (\d+)/.exec(messages.at(-1).content)?.map(Number) ?? [];
  const say = (delta) => ({ type: "TEXT_MESSAGE_CHUNK", messageId: runId, delta });
  for (let n = 0; n < count; n++) {
    if (everyMs) await sleep(everyMs);
    yield say(n % 40 === 39 ? "**end**.\n\n" : "word ");
  }
  if (runId !== "seed") yield say("\n\n## Done");
  yield { type: "RUN_FINISHED", threadId, runId };
}
