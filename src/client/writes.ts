import { hasCode } from "../protocol/errors.ts";
import { withHistory } from "../protocol/history.ts";
import { randomId } from "../protocol/random-id.ts";
import { CURSOR_HEADER } from "../protocol/runtime-wire.ts";
import type { AgentEvent, RunInput } from "../protocol/types.ts";
import type { Exchange } from "./exchange.ts";
import { isPassing, type Link, pause, truncated } from "./link.ts";
import type { Parcel } from "./replica.ts";

/** What a run offers the agent beside the thread. */
export type Offer = Pick<RunInput, "tools" | "context" | "forwardedProps">;

const MAX_CONFLICTS = 3;
/** The pauses before a request that got no answer is sent again, in milliseconds. Its run id keeps it to one run. */
const RESEND_DELAYS = [0, 250, 750];

function inputWith(link: Link, { messages, state, resume }: Parcel, runId?: string): RunInput {
  return { ...link.input(runId), messages: [...messages], state, ...(resume.length && { resume: [...resume] }) };
}

/** If the thread has moved on, as it does in another tab, catches up and writes what is still `wanted` after that. */
async function write(
  link: Link,
  stop: AbortSignal,
  wanted: () => boolean,
  send: (parcel: Parcel) => Promise<void>,
): Promise<void> {
  for (let conflicts = 0; ; conflicts++) {
    const before = link.cursor;
    await link.sync(stop, true);
    if (stop.aborted || (link.cursor !== before && !wanted())) return;
    const parcel = link.replica.parcel();
    try {
      return await send(parcel);
    } catch (error) {
      if (hasCode(error, "limit_exceeded", "invalid_request", "interrupt_expired", "forbidden")) parcel.refused();
      if (!hasCode(error, "stale_thread") || conflicts === MAX_CONFLICTS) throw error;
      link.doubt();
    }
  }
}

async function sendRun(link: Link, input: RunInput, parcel: Parcel, stop: AbortSignal): Promise<void> {
  const { replica, connection } = link;
  const { runId } = input;
  const isStored = link.cursor !== undefined;
  const body = isStored ? input : { ...withHistory(input, replica.fold), state: replica.state };
  let hasStarted = false;
  const onEvent = (event: AgentEvent) => {
    if (!hasStarted && event.type === "RUN_STARTED") {
      hasStarted = true;
      parcel.delivered();
    }
    link.witness(event);
  };
  const read: Exchange["read"] = async (response, { readEvents, readAppends }, signal) => {
    if (!response.headers.has(CURSOR_HEADER)) return readEvents(response, onEvent, signal, connection);
    await readAppends(response, (events, cursor) => {
      for (const event of events) onEvent(event);
      if (cursor === undefined) link.standing = "astray";
      else link.cursor = cursor;
    });
    if (replica.liveRun || !(hasStarted || link.standing === "astray")) throw truncated();
  };

  link.ownRun = runId;
  connection.tap?.({ ...link.ids, input });
  for (const delay of [...RESEND_DELAYS, undefined]) {
    try {
      return void (await link.exchange({ route: `${link.route}/run`, input: body, stop, read }, runId));
    } catch (error) {
      if (!isStored || !isPassing(error) || stop.aborted || (!hasStarted && delay === undefined))
        throw link.fail(error);
      if (hasStarted) return link.sync(stop, true);
      await pause(delay as number);
      if (stop.aborted) return;
    }
  }
}

/** Runs the agent. Resolves to whether the run that the thread now ends with is this one. */
export function run(link: Link, offer: Offer, stop: AbortSignal): Promise<boolean> {
  const { replica } = link;
  const runId = randomId();
  // What a save has taken along still needs its run, whatever else another tab stores meanwhile.
  const unanswered = replica.hasNews ? undefined : replica.fold.standing.run?.id;
  const wanted = () => {
    const { transcript, standing } = replica.fold;
    return (
      replica.hasNews ||
      (unanswered !== undefined && standing.run?.id === unanswered) ||
      standing.run?.status === "error" ||
      (transcript.lastSaid?.role === "user" && standing.run?.status !== "cancelled")
    );
  };
  return link.exclusive(async () => {
    await write(link, stop, wanted, (parcel) =>
      sendRun(link, { ...inputWith(link, parcel, runId), ...offer }, parcel, stop),
    );
    return replica.fold.standing.run?.id === runId;
  });
}

/** One write that runs nothing. It is refused if the thread has moved on. */
export async function store(link: Link, input: RunInput): Promise<void> {
  const response = await link.connection.request(`${link.route}/save`, input, { headers: link.headers });
  link.cursor = Number(response.headers.get(CURSOR_HEADER));
}

/** Stores what is unsent without running the agent, where the server can. */
export function save(link: Link, stop: AbortSignal): Promise<void> {
  const wanted = () => link.replica.hasUnsent;
  const send = async (parcel: Parcel) => {
    if (link.cursor === undefined) return;
    await store(link, inputWith(link, parcel));
    parcel.delivered();
  };
  return link.exclusive(async () => (wanted() ? write(link, stop, wanted, send) : undefined));
}
