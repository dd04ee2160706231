import { APP_METADATA, MCP_DOWN_ACTIVITY } from "../../mcp-apps/wire.ts";
import { Fold, pendingCalls } from "../../protocol/fold.ts";
import { withHistory } from "../../protocol/history.ts";
import { isObject } from "../../protocol/json.ts";
import { MAX_STEPS, stepLimit } from "../../protocol/limits.ts";
import { randomId } from "../../protocol/random-id.ts";
import type { AgentEvent, EventOf, RunInput, ToolCall, Usage } from "../../protocol/types.ts";
import type { AgentContext, Middleware } from "../agent.ts";
import type { Settings } from "../options.ts";
import { sumUsage } from "../usage.ts";
import { type Catalog, catalogOf, withCatalog } from "./catalog.ts";
import type { Connection } from "./connection.ts";
import { untilSettled } from "./linger.ts";
import { runCalls } from "./tool-calls.ts";

type Finished = EventOf<"RUN_FINISHED">;
type Next = Parameters<Middleware>[1];

/** LangGraph's adapter takes the answer to an interrupt here, and must not get it twice. */
function withoutLegacyResume(input: RunInput): RunInput {
  const props = input.forwardedProps;
  if (!isObject(props) || !isObject(props.command) || !("resume" in props.command)) return input;
  const { command: _, ...forwardedProps } = props;
  return { ...input, forwardedProps };
}

function withApp(event: AgentEvent, { offers }: Catalog): AgentEvent {
  const app = event.type === "TOOL_CALL_START" && offers.get(event.toolCallName)?.app;
  return app ? { ...event, metadata: { ...event.metadata, [APP_METADATA]: app } } : event;
}

/** Alternates an agent's runs with the MCP calls that they leave, and shows the whole as one run. */
export class ToolLoop {
  readonly #input: RunInput;
  readonly #context: AgentContext;
  readonly #settings: Settings;
  readonly #fold: Fold;
  readonly #usage: Usage[] = [];
  readonly #down = new Set<string>();
  readonly #notices: AgentEvent[] = [];
  readonly #streamEnds: Promise<unknown>[] = [];
  /** Open calls that are not ours to run: those of a failed run, and those in the input, which a caller may invent. */
  #foreign = new Set<string>();
  #started = false;

  constructor(input: RunInput, context: AgentContext, settings: Settings) {
    this.#input = input;
    this.#context = context;
    this.#settings = settings;
    this.#fold = new Fold({ strict: settings.strict, jsonDepth: settings.limits.jsonDepth });
    this.#fold.admit({ messages: input.messages, state: input.state });
    this.#disownCalls();
  }

  async *run(servers: readonly Connection[], next: Next): AsyncGenerator<AgentEvent> {
    yield* this.#steps(servers, next);
    // Only a run that outlasts its terminal event is aborted, and only that frees a stream that an agent left open.
    await Promise.all(this.#streamEnds);
  }

  async *#steps(servers: readonly Connection[], next: Next): AsyncGenerator<AgentEvent> {
    const { signal, report } = this.#context;
    let input = this.#input;
    for (let step = 1; step <= MAX_STEPS; step++) {
      const catalog = await catalogOf(servers, input);
      if (signal.aborted) return;
      this.#noteOutages(catalog);
      const finished = yield* this.#relay(next(withCatalog(input, catalog)), catalog);
      if (!finished || signal.aborted) return;

      const outcome = finished.outcome?.type ?? "success";
      const pending = outcome === "cancelled" ? [] : this.#pendingCalls();
      const ours = pending.flatMap((call) => {
        const offer = catalog.offers.get(call.function.name);
        return offer ? { call, offer } : [];
      });
      for await (const event of runCalls(ours, this.#context, this.#settings.limits)) yield this.#fold.apply(event);
      if (signal.aborted) return;
      if (outcome !== "success" || !ours.length || ours.length < pending.length) return yield this.#finish(finished);
      input = withHistory({ ...withoutLegacyResume(input), runId: randomId() }, this.#fold);
    }
    const error = stepLimit(MAX_STEPS);
    report(error);
    yield { type: "RUN_ERROR", code: error.code, message: error.message, ...this.#total() };
  }

  /** Passes on one stream of the agent's, but for its RUN_FINISHED, which it returns unless the agent failed. */
  async *#relay(events: AsyncIterable<AgentEvent>, catalog: Catalog): AsyncGenerator<AgentEvent, Finished | undefined> {
    let finished: Finished | undefined;
    for await (const given of untilSettled(events, (end) => this.#streamEnds.push(end))) {
      const event = withApp(given, catalog);
      if (event.type === "RUN_STARTED") {
        if (!this.#started) yield event;
        this.#started = true;
        continue;
      }
      this.#fold.apply(event);
      if (event.type === "TOOL_CALL_START") this.#foreign.delete(event.toolCallId);
      if (event.type === "RUN_FINISHED" || event.type === "RUN_ERROR") this.#usage.push(...(event.usage ?? []));
      if (event.type === "RUN_ERROR") {
        finished = undefined;
        this.#started = false;
        this.#disownCalls();
        yield { ...event, ...this.#total() };
        continue;
      }
      // Not sooner, since any event spends the answers to interrupts, which an agent that fails to start must not lose.
      if (this.#notices.length) yield* this.#notices.splice(0);
      if (event.type === "RUN_FINISHED") finished = event;
      else yield event;
    }
    return finished;
  }

  #noteOutages({ down }: Catalog): void {
    const turn = this.#input.messages.findLast(({ role }) => role === "user")?.id ?? this.#input.threadId;
    for (const [serverId, error] of down) {
      if (this.#down.has(serverId)) continue;
      this.#down.add(serverId);
      this.#context.report(error);
      const messageId = `${turn}-${serverId}-down`;
      this.#notices.push({
        type: "ACTIVITY_SNAPSHOT",
        messageId,
        activityType: MCP_DOWN_ACTIVITY,
        content: { serverId },
      });
    }
  }

  #disownCalls(): void {
    this.#foreign = new Set(this.#fold.transcript.unanswered.map(({ callId }) => callId));
  }

  #pendingCalls(): ToolCall[] {
    const refs = pendingCalls(this.#fold).filter(({ callId }) => !this.#foreign.has(callId));
    return refs.flatMap((ref) => this.#fold.transcript.call(ref) ?? []);
  }

  #finish(last: Finished): Finished {
    const finished = { ...last, runId: this.#input.runId, ...this.#total() };
    if (last.outcome?.type !== "success" || !last.outcome.pendingToolCallIds) return finished;
    const open = new Set(this.#fold.transcript.unanswered.map(({ callId }) => callId));
    const pendingToolCallIds = last.outcome.pendingToolCallIds.filter((id) => open.has(id));
    return { ...finished, outcome: { ...last.outcome, pendingToolCallIds } };
  }

  #total(): { usage?: Usage[] } {
    return this.#usage.length ? { usage: sumUsage(this.#usage) } : {};
  }
}
