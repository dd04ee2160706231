import { VitrineError } from "../../protocol/errors.ts";
import { type JsonObject, own } from "../../protocol/json.ts";
import type { ThreadAddress } from "../../stores/thread-store.ts";
import type { Caller } from "../access.ts";
import type { ThreadAction } from "../options.ts";
import { checkId } from "../request.ts";
import type { Services } from "../services.ts";
import { resolveThread } from "../sharing.ts";

/** One request that has been identified and read. */
export interface Call {
  request: Request;
  query: URLSearchParams;
  /** The parts of the path that its pattern names. */
  params: Record<string, string>;
  body: JsonObject;
  /** Where the caller says that its copy of the thread is. */
  cursor: number | undefined;
  caller: Caller;
  services: Services;
}

/** By method and path, such as `GET /threads/:threadId`. */
export type Routes = Record<string, (call: Call) => Promise<Response>>;

export function checkAgent({ services }: Pick<Call, "services">, agentId: unknown): string {
  const { agents } = services.options;
  if (typeof agentId === "string" && own(agents, agentId)) return agentId;
  throw new VitrineError("unknown_agent", `No agent "${agentId}". The runtime has: ${Object.keys(agents).join(", ")}.`);
}

/** The thread that the caller means, if they may do `actions` to it. Reading needs none. */
export function threadOf(
  call: Call,
  agentId: unknown,
  threadId: unknown,
  ...actions: ThreadAction[]
): Promise<ThreadAddress | undefined> {
  const { instance, options } = call.services;
  const ids = { agentId: checkAgent(call, agentId), threadId: checkId("threadId", threadId) };
  return resolveThread(instance.store, options.authorize, call.caller, ids, actions);
}
