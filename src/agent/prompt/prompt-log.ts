import { cached } from "../../protocol/cached.ts";
import type { AgentRecords } from "../../server/agent.ts";
import type { ContextChange, ContextSnapshot } from "./app-context.ts";
import type { OmissionRecord } from "./omissions.ts";
import type { AssistantPart } from "./provider-state.ts";

/** The type of the records of each kind. */
interface RecordTypes {
  snapshots: ContextSnapshot;
  [changesOfSnapshot: `changes:${string}`]: ContextChange;
  omissions: OmissionRecord;
  /** The parts of replies that only their provider needs, by the empty reasoning message that marks each position. */
  parts: { readonly messageId: string; readonly part: AssistantPart };
}

const FORMAT_PREFIX = "prompt:v1:";

/**
 * What a thread's requests held beyond its messages, so that later requests can repeat them exactly. It stays on the
 * server, because middleware may add context that the user must not read, and a provider's summary may quote it.
 */
export class PromptLog {
  readonly #records: AgentRecords;
  readonly #lists = new Map<string, Promise<object[]>>();

  constructor(records: AgentRecords) {
    this.#records = records;
  }

  /** Includes what this run has appended. */
  list<Kind extends keyof RecordTypes>(kind: Kind): Promise<RecordTypes[Kind][]> {
    return cached(this.#lists, kind, () => this.#records.list(FORMAT_PREFIX + kind)) as Promise<RecordTypes[Kind][]>;
  }

  async append<Kind extends keyof RecordTypes>(kind: Kind, record: RecordTypes[Kind]): Promise<void> {
    (await this.list(kind)).push(record);
    this.#records.append(FORMAT_PREFIX + kind, { ...record });
  }
}
