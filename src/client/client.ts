import { signal } from "@preact/signals-core";
import { cached } from "../protocol/cached.ts";
import { randomId } from "../protocol/random-id.ts";
import type { JsonSchema, Schema } from "../protocol/schema.ts";
import { Connection } from "./connection.ts";
import {
  type Address,
  type AppContext,
  Definitions,
  type InterruptRenderer,
  type Renderer,
  type SuggestionSource,
  type Tool,
} from "./definitions.ts";
import type { ClientOptions } from "./options.ts";
import type { Live } from "./registry.ts";
import type { Thread } from "./thread.ts";
import { type StoredThreads, storedThreads } from "./thread-list.ts";
import { ThreadModel } from "./thread-model.ts";

export interface ThreadIds {
  /** Default: `"default"`. */
  agentId?: string | undefined;
  /** Default: the agent's current thread, which the browser remembers. */
  threadId?: string | undefined;
}

export interface Client {
  /** The same ids give the same thread. */
  thread<State = unknown>(ids?: ThreadIds): Thread<State>;
  /** Makes a thread the current one of its agent: the one with `threadId`, or else a new one. */
  switchThread<State = unknown>(ids?: ThreadIds): Thread<State>;
  readonly threads: StoredThreads;
  /** Offers the model a tool, until the returned function is called. The latest tool of a name is the one. */
  addTool<const S extends Schema = JsonSchema>(tool: Live<Tool<S>>): () => void;
  /** Has the chat draw the calls of a tool that the agent runs. */
  addRenderer(renderer: Live<Renderer>): () => void;
  /** Has the chat draw interrupts in place of its default card. */
  addInterruptRenderer(renderer: Live<InterruptRenderer>): () => void;
  /** Tells the model something in every run, until the returned function is called. */
  addContext(context: Live<AppContext>): () => void;
  /** Has the chat suggest messages. */
  addSuggestions(source: Live<SuggestionSource>): () => void;
}

/** A client. Adapters and views may use more of it than the public `Client`. */
export class ClientModel implements Client {
  readonly connection: Connection;
  readonly definitions = new Definitions();
  readonly threads: StoredThreads;
  readonly #models = new Map<string, ThreadModel>();
  /** By agent id, the current threads that have no id yet. */
  readonly #deferredModels = new Map<string, ThreadModel>();
  readonly #switches = signal(0);

  constructor(options: ClientOptions) {
    this.connection = new Connection(options);
    this.threads = storedThreads(this);
  }

  /** Reading the current thread subscribes the reader to a switch. */
  model({ agentId = "default", threadId }: ThreadIds = {}): ThreadModel {
    if (threadId === undefined) this.#switches.value;
    const readCurrentId = () => this.connection.readId(`thread:${agentId}`);
    const deferred = this.#deferredModels.get(agentId);
    if (deferred && (threadId === undefined || threadId === readCurrentId())) return deferred;
    const ids = { agentId, threadId: threadId ?? readCurrentId() };
    if (ids.threadId === undefined) return this.#createDeferredModel(agentId);
    const createModel = () => new ThreadModel(this.connection, this.definitions, ids as Address);
    return cached(this.#models, JSON.stringify(ids), createModel);
  }

  /**
   * Creates an agent's first thread, whose id is generated when it is first read. A server render never reads it:
   * prerendered HTML is shared by all visitors, and Next.js fails a build that uses randomness in a render.
   */
  #createDeferredModel(agentId: string): ThreadModel {
    let threadId: string | undefined;
    const assignId = () => {
      const ids = { agentId, threadId: this.connection.ensureId(`thread:${agentId}`) };
      this.#deferredModels.delete(agentId);
      this.#models.set(JSON.stringify(ids), model);
      return ids.threadId;
    };
    const model = new ThreadModel(this.connection, this.definitions, {
      agentId,
      get threadId() {
        threadId ??= assignId();
        return threadId;
      },
    });
    this.#deferredModels.set(agentId, model);
    return model;
  }

  thread<State>(ids?: ThreadIds): Thread<State> {
    return this.model(ids) as Thread as Thread<State>;
  }

  switchThread<State>({ agentId = "default", threadId = randomId() }: ThreadIds = {}): Thread<State> {
    // A deferred id is assigned now, or its thread would later take the id of the new one.
    void this.#deferredModels.get(agentId)?.threadId;
    this.connection.writeId(`thread:${agentId}`, threadId);
    this.#switches.value = this.#switches.peek() + 1;
    return this.thread({ agentId, threadId });
  }

  /** Empties this client's copy of a thread that has been deleted, and leaves it if it is the current one. */
  async forget({ agentId = "default", threadId }: ThreadIds): Promise<void> {
    if (this.model({ agentId }).threadId === threadId) this.switchThread({ agentId });
    const model = this.#models.get(JSON.stringify({ agentId, threadId }));
    if (model) await (await import("./news.ts")).refresh(model);
  }

  addTool<const S extends Schema>(tool: Live<Tool<S>>): () => void {
    return this.definitions.tools.add(tool as Live<Tool<Schema>>);
  }

  addRenderer(renderer: Live<Renderer>): () => void {
    return this.definitions.renderers.add(renderer);
  }

  addInterruptRenderer(renderer: Live<InterruptRenderer>): () => void {
    return this.definitions.interruptRenderers.add(renderer);
  }

  addContext(context: Live<AppContext>): () => void {
    return this.definitions.context.add(context);
  }

  addSuggestions(source: Live<SuggestionSource>): () => void {
    return this.definitions.suggestions.add(source);
  }
}

/** What a framework's provider takes. */
export interface ProviderOptions extends ClientOptions {
  /** A client from `createClient`, instead of the options to make one. */
  client?: Client | undefined;
}

const provided = new WeakSet<ClientModel>();

/** The client for a provider's options. The one from `before` takes the new options, unless they have another URL. */
export function clientFor({ client, ...options }: ProviderOptions, before?: ClientModel): ClientModel {
  if (client) return client as ClientModel;
  const { runtimeUrl, agentUrl } = before?.connection.options ?? {};
  const fits = before && provided.has(before) && runtimeUrl === options.runtimeUrl && agentUrl === options.agentUrl;
  const model = fits ? before : new ClientModel(options);
  model.connection.options = options;
  provided.add(model);
  return model;
}

/**
 * Makes a client, which needs no DOM and no framework. It contacts nothing until a thread is used.
 *
 * @example
 * const thread = createClient({ runtimeUrl: "/api/copilot" }).thread();
 * await thread.send("Hello");
 * console.log(thread.messages.get());
 */
export function createClient(options: ClientOptions): Client {
  return new ClientModel(options);
}
