import type { AgentEvent, RunInput } from "../protocol/types.ts";
import type { AgUiAgent } from "./agent.ts";

/** The public members of `AbstractAgent` that a run uses. */
interface Instance {
  threadId: string;
  messages: unknown[];
  state: unknown;
  runAgent(parameters: object, subscriber: { onEvent(params: { event: AgentEvent }): void }): Promise<unknown>;
  abortRun(): void;
}

/** Runs a clone through `runAgent`, so that the middleware it was given with `use` applies. */
export async function* runAgUiAgent(
  agent: AgUiAgent,
  input: RunInput,
  signal: AbortSignal,
): AsyncGenerator<AgentEvent> {
  const { threadId, messages, state, ...parameters } = input;
  const instance = Object.assign(agent.clone() as Instance, { threadId, messages, state });
  const events: AgentEvent[] = [];
  let wake = () => {};
  let running = true;
  const onEvent = ({ event }: { event: AgentEvent }) => {
    events.push(event);
    wake();
  };
  const end = () => {
    running = false;
    wake();
  };
  const run = instance.runAgent(parameters, { onEvent });
  run.then(end, end);
  signal.addEventListener("abort", () => running && instance.abortRun());

  while (running || events.length) {
    if (events.length) yield* events.splice(0);
    else {
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
    }
  }
  await run;
}
