// All that a thread needs only once it writes. No page needs it to paint, so it loads beside the history.
import { MAX_STEPS, stepLimit } from "../protocol/limits.ts";
import { toJsonSchema } from "../protocol/schema.ts";
import type { ContextEntry } from "../protocol/types.ts";
import type { AppContext } from "./definitions.ts";
import { closeCalls, isAvailable, runCalls } from "./handlers.ts";
import type { ThreadModel } from "./thread-model.ts";
import { flush } from "./ticks.ts";
import { untilAborted } from "./until-aborted.ts";
import { type Offer, run } from "./writes.ts";

export { changeBranch } from "./branching.ts";
export { closeCalls } from "./handlers.ts";
export { loadOlder } from "./older.ts";
export { save } from "./writes.ts";

/** What the app tells the model. */
export function contextOf({ definitions, context, agentId }: ThreadModel, more: AppContext[] = []): ContextEntry[] {
  const entries = [definitions.context, context].flatMap((registry) => registry.all(agentId).map((entry) => entry()));
  return [...entries, ...more]
    .filter(({ value }) => value !== undefined)
    .map(({ description, value }) => ({
      description,
      value: typeof value === "string" ? value : JSON.stringify(value),
    }));
}

function offerFor(thread: ThreadModel): Offer {
  const { agentId, definitions, link } = thread;
  const forwardedProps = { ...link.connection.options.forwardedProps, ...thread.forwardedByAct };
  const forUis = definitions.presenter?.offer(thread);
  const tools = definitions.tools.current(agentId).filter((tool) => isAvailable(tool, agentId));
  // They register in the order that scripts happen to load, and a provider's prompt cache holds only for the same one.
  tools.sort((a, b) => (a.name < b.name ? -1 : 1));
  return {
    tools: [...tools, ...(forUis?.tools ?? [])].map(({ name, description = "", parameters }) => ({
      name,
      description,
      parameters: toJsonSchema(name, parameters),
    })),
    context: contextOf(thread, forUis?.context),
    forwardedProps,
  };
}

/** Runs the agent, and again for as long as its calls are answered at once. */
export async function converse(thread: ThreadModel, stop: AbortSignal): Promise<void> {
  const { link, calls, replica, definitions } = thread;
  const { maxSteps = MAX_STEPS } = link.connection.options;
  // Judged within one exchange, since a save of this tab's may take the news along too, and that starts no run.
  const catchUp = link.exclusive(async () => {
    const hadNews = replica.hasNews;
    await link.sync(stop, true);
    return hadNews && !replica.hasNews;
  });
  const [wasSaidElsewhere] = await Promise.all([catchUp, untilAborted(definitions.prepare?.(), stop)]);
  if (stop.aborted) return;
  thread.markLoaded();
  if (wasSaidElsewhere && replica.fold.standing.run?.status !== "error") return;
  for (let step = 0; !stop.aborted; step++) {
    if (step === maxSteps) throw stepLimit(maxSteps);
    thread.declineInterrupts();
    await closeCalls(thread);
    calls.owed = false;
    const ours = await run(link, offerFor(thread), stop);
    const status = replica.fold.standing.run?.status;
    if (!ours || stop.aborted || (status !== "success" && status !== "interrupt")) break;
    flush();
    await runCalls(thread, stop);
    if (thread.isWaiting || !(calls.owed || replica.fold.isUnheard)) break;
  }
}
