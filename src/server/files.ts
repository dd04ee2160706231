import { STORED_FILE } from "../protocol/runtime-wire.ts";
import type { ContentPart, Message } from "../protocol/types.ts";
import type { ThreadRecord, ThreadStore } from "../stores/thread-store.ts";
import { sha256 } from "./access.ts";

type Source = Exclude<ContentPart, { type: "text" }>["source"];

const recordId = (hash: string) => JSON.stringify(["file", hash]);

async function mapSources(
  messages: readonly Message[],
  change: (source: Source) => Promise<Source>,
): Promise<Message[]> {
  const changed = [...messages];
  for (const [index, message] of messages.entries()) {
    if (message.role !== "user" || typeof message.content === "string") continue;
    const content: ContentPart[] = [];
    for (const part of message.content)
      content.push(part.type === "text" ? part : { ...part, source: await change(part.source) });
    changed[index] = { ...message, content };
  }
  return changed;
}

/** A file's base64, if the thread has it. */
export async function readFile(store: ThreadStore, key: string | undefined, hash: string): Promise<string | undefined> {
  const [record] = key === undefined ? [] : await store.records(key, recordId(hash));
  return record?.fields.data as string | undefined;
}

/**
 * Takes attachments out of messages, and leaves their hashes. The log, the snapshot and each branch hold a message, and
 * a file is then stored once for all of them, and sent only to whoever looks at it.
 */
export async function withoutFiles(store: ThreadStore, key: string | undefined, given: readonly Message[]) {
  const files = new Map<string, ThreadRecord>();
  const messages = await mapSources(given, async (source) => {
    if (source.type !== "data") return source;
    const hash = await sha256(source.value);
    if ((await readFile(store, key, hash)) === undefined)
      files.set(hash, { id: recordId(hash), fields: { data: source.value } });
    return { type: "file", provider: STORED_FILE, value: hash, mimeType: source.mimeType };
  });
  return { messages, files: [...files.values()] };
}

export function withFiles(store: ThreadStore, key: string, messages: readonly Message[]): Promise<Message[]> {
  return mapSources(messages, async (source) => {
    const value =
      source.type === "file" && source.provider === STORED_FILE && (await readFile(store, key, source.value));
    return typeof value === "string" ? { type: "data", value, mimeType: source.mimeType ?? "" } : source;
  });
}
