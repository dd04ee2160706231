import { createChunkExpander } from "./chunks.ts";
import { messageOf, type Report, VitrineError } from "./errors.ts";
import { createFieldRepairer } from "./event-fields.ts";
import { EventOrder, type RunIds } from "./event-order.ts";
import { isObject, type JsonObject, own } from "./json.ts";
import { createUpgrade } from "./legacy.ts";
import { type AgentEvent, PROTOCOL_VERSION } from "./types.ts";
import { EVENTS } from "./wire-shapes.ts";

export interface CheckOptions {
  /** Repair nothing: a fault ends the run even where it has only one reading. */
  strict?: boolean | undefined;
  /** Hears once of each thing that was dropped, translated or repaired. */
  onWarning: Report;
  /** The ids for a run whose events state none. Default: empty strings. */
  runIds?: RunIds;
}

/** A stream that repeats its faults should not flood a log. */
const MAX_WARNINGS = 20;

/** Turns one stream of untrusted values into well-formed, well-ordered AG-UI 1.0 events, with chunks expanded. */
export class EventCheck {
  readonly order: EventOrder;
  readonly #options: CheckOptions;
  readonly #warned = new Set<string>();
  readonly #upgrade = createUpgrade((message) => this.warn(message));
  readonly #repairFields: ((event: JsonObject) => JsonObject) | undefined;
  readonly #expand: (event: AgentEvent) => void;
  #type = "";
  readonly #walk = { path: [], dropped: (at: string) => this.warn(`Dropped the unknown ${at} of ${this.#type}.`) };

  constructor(emit: (event: AgentEvent) => void, options: CheckOptions) {
    this.#options = options;
    const repair = (fault: string) => {
      if (options.strict) throw new VitrineError("invalid_event", fault);
      this.warn(`Repaired: ${fault}`);
    };
    this.order = new EventOrder(emit, repair, options.runIds);
    this.#expand = createChunkExpander((event) => this.order.push(event), repair);
    // Under `strict` the shape check reports these faults, with the type that it expected.
    this.#repairFields = options.strict ? undefined : createFieldRepairer(this.order, repair);
  }

  /** Whether the stream may end here. */
  get ended(): boolean {
    return this.order.phase === "finished" || this.order.phase === "failed";
  }

  /** Takes the next value, and throws if the stream cannot go on. */
  push(value: unknown): void {
    if (!isObject(value) || typeof value.type !== "string") {
      throw new VitrineError("invalid_event", 'An event must be an object with a "type".');
    }
    const event = this.#shaped(this.#upgrade(this.#repairFields?.(value) ?? value));
    if (event?.type === "RUN_STARTED") this.#checkVersion(event.protocolVersion);
    if (event) this.#expand(event);
  }

  /** Throws unless the stream had a terminal event. */
  end(): void {
    if (!this.ended) throw new VitrineError("stream_truncated", "The agent's reply ended before it was finished.");
  }

  #shaped(value: Record<string, unknown>): AgentEvent | undefined {
    this.#type = value.type as string;
    const shape = own(EVENTS, this.#type);
    if (!shape) this.warn(`Dropped the unknown event ${this.#type}.`);
    try {
      return shape?.(value, this.#walk) as AgentEvent | undefined;
    } catch (error) {
      throw new VitrineError("invalid_event", `${this.#type} is malformed at ${messageOf(error)}.`);
    }
  }

  #checkVersion(version = PROTOCOL_VERSION): void {
    const [, major, minor] = /^(\d+)\.(\d+)/.exec(version) ?? [];
    if (!major) this.warn(`The agent states the AG-UI version "${version}", which we cannot interpret.`);
    else if (Number(major) + Math.sign(Number(minor)) > 1)
      this.warn(`The agent speaks AG-UI ${version}, and was read as ${PROTOCOL_VERSION}.`);
  }

  warn(message: string): void {
    if (this.#warned.size >= MAX_WARNINGS || this.#warned.has(message)) return;
    this.#warned.add(message);
    this.#options.onWarning(new VitrineError("stream_repaired", message));
  }
}
