import { VitrineError } from "../protocol/errors.ts";
import type { ThreadAddress, ThreadStore } from "../stores/thread-store.ts";
import { type Caller, userIdOf } from "./access.ts";
import type { RuntimeOptions, ThreadAction } from "./options.ts";

/**
 * The thread that a caller means by an id: their own, unless they have none and `authorize` lets them read another's.
 * One that they may not read does not exist for them. A caller with no identity has no thread at all.
 */
export async function resolveThread(
  store: ThreadStore,
  authorize: RuntimeOptions["authorize"],
  { owner, user }: Caller,
  { agentId, threadId }: Omit<ThreadAddress, "owner">,
  actions: readonly ThreadAction[],
): Promise<ThreadAddress | undefined> {
  if (owner === undefined) return undefined;
  const own = { owner, agentId, threadId };
  if (!authorize || (await store.heads([own])).length) return own;
  const other = await store.find(threadId);
  if (other?.agentId !== agentId) return own;
  const thread = { id: other.key, agentId, ownerId: userIdOf(other.owner) };
  const may = async (action: ThreadAction) => (await authorize({ user, thread, action })) === true;
  if (!(await may("read"))) return own;
  for (const action of actions)
    if (!(await may(action))) throw new VitrineError("forbidden", `You may read this thread, but not ${action} in it.`);
  return { owner: other.owner, agentId, threadId: other.threadId };
}
