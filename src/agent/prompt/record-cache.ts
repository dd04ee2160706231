import type { AgentRecords } from "../../server/agent.ts";

const MAX_TOTAL_LENGTH = 16 * 1024 * 1024;

type Entry = { readonly jsonByKind: Map<string, string[]>; length: number };

/** Holds the records of threads that are not stored, and evicts the least recently written thread when it is full. */
export class RecordCache {
  readonly #entries = new Map<string, Entry>();
  #totalLength = 0;

  /** `threadKey` must be one that no other caller can guess. */
  open(threadKey: string): AgentRecords {
    return {
      list: async (kind) =>
        this.#entries
          .get(threadKey)
          ?.jsonByKind.get(kind)
          ?.map((json) => JSON.parse(json)) ?? [],
      append: (kind, record) => this.#append(threadKey, kind, JSON.stringify(record)),
    };
  }

  #append(threadKey: string, kind: string, json: string): void {
    const entry = this.#entries.get(threadKey) ?? { jsonByKind: new Map(), length: 0 };
    entry.jsonByKind.getOrInsert(kind, []).push(json);
    entry.length += threadKey.length + json.length;
    this.#totalLength += threadKey.length + json.length;
    this.#entries.delete(threadKey);
    this.#entries.set(threadKey, entry);
    for (const [key, { length }] of this.#entries) {
      if (this.#totalLength <= MAX_TOTAL_LENGTH) break;
      this.#entries.delete(key);
      this.#totalLength -= length;
    }
  }
}
