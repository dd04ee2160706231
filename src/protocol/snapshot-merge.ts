import { jsonEqual } from "./json.ts";
import { isNote } from "./notes.ts";
import type { Message } from "./types.ts";

/**
 * The messages after a MESSAGES_SNAPSHOT. Its order wins, and what it lacks is dropped, with two exceptions: messages
 * that are still `open` stay as streamed, and reasoning and activities stay unless the snapshot has some of its own.
 * Notes always stay, since no agent knows of them.
 */
export function mergeSnapshot(
  current: readonly Message[],
  snapshot: readonly Message[],
  open: ReadonlySet<string>,
): Message[] {
  const listed = new Set(snapshot.map(({ id }) => id));
  const roles = new Set(snapshot.map(({ role }) => role));
  const streaming = new Map<string, Message>();
  const following = new Map<string, Message[]>();
  const leading: Message[] = [];
  let survivors = leading;

  for (const message of current) {
    const { id, role } = message;
    if (open.has(id)) streaming.set(id, message);
    if (listed.has(id)) {
      survivors = [];
      following.set(id, survivors);
    } else if (isNote(message) || (!open.has(id) && (role === "reasoning" || role === "activity") && !roles.has(role)))
      survivors.push(message);
  }

  // A survivor stays behind the message that it followed; those that followed none stay ahead of the next one kept.
  const [firstKept] = following.keys();
  return [
    ...snapshot.flatMap((message) => [
      ...(message.id === firstKept ? leading : []),
      streaming.get(message.id) ?? message,
      ...(following.get(message.id) ?? []),
    ]),
    ...(firstKept === undefined ? leading : []),
    ...[...streaming.values()].filter(({ id }) => !listed.has(id)),
  ];
}

/** Whether a snapshot lacks a person's latest message, also under another id. */
export function lacks(snapshot: readonly Message[], message: Message | undefined): boolean {
  if (message?.role !== "user" || snapshot.some(({ id }) => id === message.id)) return false;
  return !jsonEqual(snapshot.findLast(({ role }) => role === "user")?.content, message.content);
}
