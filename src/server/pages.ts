import { OPERATIONS_KEY } from "../a2ui/messages.ts";
import { APP_METADATA } from "../mcp-apps/wire.ts";
import { GENERATED_FILE_ACTIVITY } from "../protocol/media-types.ts";
import { FEEDBACK, forkIn, noteOf } from "../protocol/notes.ts";
import type { Page } from "../protocol/runtime-wire.ts";
import { textOf } from "../protocol/tool-results.ts";
import type { Message } from "../protocol/types.ts";
import { uiIdIn } from "../protocol/ui-ids.ts";
import type { StoredThread, ThreadAddress, ThreadStore } from "../stores/thread-store.ts";

/**
 * Whether the later messages mean the same without the earlier ones. They may not where there is generated UI, which
 * they can edit, or where a call's id is used again, since calls are named by their count.
 */
export function isPageable(messages: readonly Message[]): boolean {
  const callIds = new Set<string>();
  return messages.every((message) => {
    if (message.role === "tool") return !uiIdIn(message) && !textOf(message.content).includes(OPERATIONS_KEY);
    if (message.role !== "assistant")
      return (
        message.role !== "activity" ||
        message.activityType === GENERATED_FILE_ACTIVITY ||
        Boolean(noteOf(FEEDBACK, message) ?? forkIn(message))
      );
    return (message.toolCalls ?? []).every(
      ({ id, metadata }) => !metadata?.[APP_METADATA] && !callIds.has(id) && callIds.add(id),
    );
  });
}

/** A page begins with a person's message, so that no call is parted from its result. One that has none is made longer. */
async function fromTurn(store: ThreadStore, key: string, page: Page): Promise<Page> {
  const { messages, older } = page;
  if (!older) return page;
  // The fork of an edited message stands before it.
  const first = messages.findIndex(
    (message, i) => message.role === "user" || (forkIn(message) && messages[i + 1]?.role === "user"),
  );
  if (first >= 0) return { messages: messages.slice(first), older: older + first };
  const start = Math.max(0, older - messages.length - 1);
  return fromTurn(store, key, { messages: [...(await store.messages(key, start, older)), ...messages], older: start });
}

/** About `size` of the messages before position `end`. */
export async function pageBefore(store: ThreadStore, key: string, end: number, size: number): Promise<Page> {
  const older = Math.max(0, end - size);
  return fromTurn(store, key, { messages: await store.messages(key, older, end), older });
}

/** A thread with about `size` of its latest messages, or with all if they cannot be parted. */
export async function loadLatest(
  store: ThreadStore,
  address: ThreadAddress,
  size?: number,
): Promise<StoredThread | undefined> {
  const thread = await store.load(address, size);
  if (!thread?.snapshot || !thread.older) return thread;
  if (!thread.snapshot.standing.isPageable) return store.load(address);
  const { messages, older } = await fromTurn(store, thread.key, {
    messages: thread.snapshot.messages,
    older: thread.older,
  });
  return { ...thread, snapshot: { ...thread.snapshot, messages }, older };
}
