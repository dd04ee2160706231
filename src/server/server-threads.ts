import { VitrineError } from "../protocol/errors.ts";
import type { RunRecord } from "../protocol/fold.ts";
import { randomId } from "../protocol/random-id.ts";
import type { ThreadList } from "../protocol/runtime-wire.ts";
import type { ThreadExport } from "../protocol/thread-export.ts";
import type { ContentPart, ContextEntry, Message } from "../protocol/types.ts";
import type { ThreadAddress } from "../stores/thread-store.ts";
import { ownerOf } from "./access.ts";
import type { User } from "./agent.ts";
import { noThread } from "./library.ts";
import { checkId, toRunInput } from "./request.ts";
import { checkAgent } from "./routes/route.ts";
import type { Services } from "./services.ts";
import { isStale } from "./thread-log.ts";

/** With a `user`, that user's thread of this id. With none, the thread whose agent sees this id. */
export interface ThreadTarget {
  threadId: string;
  user?: User | undefined;
  /** Default: `"default"`. */
  agentId?: string | undefined;
}

export interface ServerRun extends ThreadTarget {
  /** Added to the thread as a user message first. */
  message?: string | ContentPart[] | undefined;
  context?: ContextEntry[] | undefined;
  forwardedProps?: Record<string, unknown> | undefined;
  /** How long to wait for a thread that is running, or that waits for an approval or a tool. Default: 60 seconds. */
  waitMs?: number | undefined;
}

const POLL_MS = 250;

/** Threads, for your own server code. Nothing here asks `identifyUser` or `authorize`. */
export class ServerThreads {
  readonly #open: () => Promise<Services>;

  constructor(open: () => Promise<Services>) {
    this.#open = open;
  }

  /**
   * Runs the agent on a thread, which every tab that shows it sees. Resolves at the run's end, also if that is a failure.
   *
   * @example await runtime.threads.run({ user, threadId, message: "Your order has shipped. Tell me." });
   */
  async run({
    message,
    context,
    forwardedProps,
    waitMs = 60_000,
    ...target
  }: ServerRun): Promise<RunRecord & { messages: readonly Message[] }> {
    const { instance, runner, launcher } = await this.#open();
    const address = await this.#address(target);
    const { user } = target;
    const messages = message === undefined ? [] : [{ id: randomId(), role: "user", content: message }];
    const input = toRunInput({ threadId: address.threadId, runId: randomId(), messages, context, forwardedProps });
    const launch = launcher(address.agentId, { owner: address.owner, user }, new Headers());

    for (const deadline = Date.now() + waitMs; ;) {
      const { fold, cursor, isRunning } = await instance.open(address);
      // A run would cancel what a person has yet to answer.
      const isWaited =
        fold.openInterrupts.length || (fold.standing.run?.status === "success" && fold.transcript.unanswered.length);
      const started =
        !isRunning &&
        !isWaited &&
        (await runner
          .start({ address, input, user, cursor }, launch)
          .catch((error) => (isStale(error) ? undefined : Promise.reject(error))));
      const ended = started && (await started.done)?.fold;
      if (ended && ended.standing.run?.status === "running")
        throw new VitrineError("store_failed", "The run could not be stored.");
      if (ended) return { ...(ended.standing.run as RunRecord), messages: ended.transcript.list };
      if (Date.now() >= deadline)
        throw new VitrineError(
          "thread_busy",
          `The thread was running, or waiting for a person, for all of ${waitMs} ms (waitMs).`,
        );
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  }

  async list(
    user: User,
    query: { agentId?: string; archived?: boolean; search?: string; cursor?: string; limit?: number } = {},
  ): Promise<ThreadList> {
    const { agentId = "default", archived = false, search = "", cursor, limit = 50 } = query;
    return (await this.#open()).library.list({
      owner: ownerOf(user),
      agentId,
      archived: [archived],
      search,
      cursor,
      limit,
    });
  }

  async export(target: ThreadTarget): Promise<ThreadExport> {
    return (await this.#open()).library.export(await this.#address(target));
  }

  async delete(target: ThreadTarget): Promise<void> {
    return (await this.#open()).library.delete(await this.#address(target));
  }

  async #address({ threadId, user, agentId = "default" }: ThreadTarget): Promise<ThreadAddress> {
    const services = await this.#open();
    checkId("threadId", threadId);
    if (user) return { owner: ownerOf(user), agentId: checkAgent({ services }, agentId), threadId };
    const head = await services.instance.store.find(threadId);
    if (!head) throw noThread();
    return { owner: head.owner, agentId: checkAgent({ services }, head.agentId), threadId: head.threadId };
  }
}
