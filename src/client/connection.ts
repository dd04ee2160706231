import { coded, messageOf, type Report, VitrineError } from "../protocol/errors.ts";
import { isObject } from "../protocol/json.ts";
import { randomId } from "../protocol/random-id.ts";
import { refusalOf } from "../protocol/refusal.ts";
import { VISITOR_HEADER } from "../protocol/runtime-wire.ts";
import type { AgentEvent, RunInput } from "../protocol/types.ts";
import type { ClientOptions } from "./options.ts";

/** The cause as the server words it, where it does. */
async function explain(response: Response, refusal: VitrineError): Promise<VitrineError> {
  const body: unknown = await response.json().catch(() => undefined);
  const { code, message = isObject(body) && (body.error ?? body.detail) } = isObject(body) ? body : {};
  if (typeof message !== "string") return refusal;
  return typeof code === "string"
    ? new VitrineError(code, message)
    : new VitrineError(refusal.code, `${refusal.message} ${message}`);
}

type IdStorage = NonNullable<ClientOptions["storage"]>;

export interface Happening {
  agentId?: string;
  threadId?: string;
  input?: RunInput;
  event?: AgentEvent;
  error?: VitrineError;
  warning?: VitrineError;
}

/** A client's dealings with the world outside it: the server, the browser's storage and the developer's callbacks. */
export class Connection {
  options: ClientOptions;
  /** Set where there is no browser, as on React Native. A2UI then has its basic catalog. */
  declare platform: { openLink(href: string): void } | undefined;
  /** Set by the inspector. */
  tap: ((happening: Happening) => void) | undefined;
  readonly #ids = new Map<string, string>();

  constructor(options: ClientOptions) {
    if (!options.runtimeUrl === !options.agentUrl) {
      throw new VitrineError("invalid_config", "Give the client either a runtimeUrl or an agentUrl.");
    }
    this.options = options;
  }

  get hasRuntime(): boolean {
    return Boolean(this.options.runtimeUrl);
  }

  readonly report: Report = (error) => {
    this.tap?.({ error });
    this.notify(this.options.onError ?? console.error, error);
  };

  readonly warn: Report = (warning) => {
    this.tap?.({ warning });
    this.notify(this.options.onWarning ?? (({ message }) => console.warn(`Vitrine: ${message}`)), warning);
  };

  /** Calls one of the developer's callbacks, which must not be able to break a run. */
  notify<T>(callback: ((value: T) => void) | undefined, value: T): void {
    try {
      callback?.(value);
    } catch (error) {
      console.error(error);
    }
  }

  /** Returns the id stored under `name`, if there is one. The first id found is cached, so another tab cannot change it. */
  readId(name: string): string | undefined {
    const id = this.#ids.get(name) || this.#accessStorage(name, (storage, key) => storage.getItem(key)) || undefined;
    if (id) this.#ids.set(name, id);
    return id;
  }

  /** Stores `id` under `name`, across reloads where the browser allows, and returns it. */
  writeId(name: string, id: string): string {
    this.#ids.set(name, id);
    this.#accessStorage(name, (storage, key) => storage.setItem(key, id));
    return id;
  }

  /** Returns the id stored under `name`, after storing a random one if there is none. */
  ensureId(name: string): string {
    return this.readId(name) ?? this.writeId(name, randomId());
  }

  #accessStorage<T>(name: string, access: (storage: IdStorage, key: string) => T): T | undefined {
    try {
      // Without a runtime no thread is stored, so an id is useless after a reload.
      const storage = this.hasRuntime ? (this.options.storage ?? globalThis.window?.localStorage) : undefined;
      return storage && access(storage, `vitrine:v1:${this.options.runtimeUrl}:${name}`);
    } catch {
      // Storage is blocked or full.
      return undefined;
    }
  }

  /** A route of the runtime, or else the agent. */
  urlOf(route: string): string {
    return this.options.agentUrl || `${this.options.runtimeUrl?.replace(/\/$/, "")}${route}`;
  }

  /** Asks a route of the runtime that answers in JSON. */
  async ask<Answer>(route: string, query: object, method = "GET", body?: object): Promise<Answer> {
    if (!this.hasRuntime)
      throw new VitrineError("invalid_config", "Only a runtime stores threads. Give the client a runtimeUrl.");
    const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value != null));
    return (await this.request(`${route}?${search}`, body, { json: true, method })).json();
  }

  /** By default a POST, or with no `body` a GET. Rejects with a coded error unless the answer is a success. */
  async request(
    route: string,
    body: unknown,
    extra: { headers?: Record<string, string> | undefined; signal?: AbortSignal; json?: true; method?: string } = {},
  ): Promise<Response> {
    const { runtimeUrl, credentials, headers: given, fetch: send = fetch } = this.options;
    const headers = new Headers({
      "content-type": "application/json",
      accept: extra.json ? "application/json" : "text/event-stream",
      ...extra.headers,
    });
    for (const [name, value] of Object.entries((typeof given === "function" ? await given() : given) ?? {}))
      headers.set(name, value);
    if (runtimeUrl) headers.set(VISITOR_HEADER, this.ensureId("visitor"));

    let json: string;
    try {
      json = JSON.stringify(body);
    } catch (error) {
      throw coded(error, "invalid_request", `The request cannot be written as JSON: ${messageOf(error)}`);
    }
    const response = await send(this.urlOf(route), {
      method: extra.method ?? (body ? "POST" : "GET"),
      headers,
      body: json,
      credentials,
      signal: extra.signal,
    }).catch((error) => {
      throw coded(error, "connection_failed", "The server cannot be reached.");
    });
    const refusal = response.ok && extra.json ? undefined : refusalOf(response, "The server");
    if (refusal) throw await explain(response, refusal);
    return response;
  }
}
