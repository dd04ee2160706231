import { coded, VitrineError } from "../protocol/errors.ts";
import { own } from "../protocol/json.ts";
import { type RouteRequest, router } from "../protocol/router.ts";
import { CURSOR_HEADER } from "../protocol/runtime-wire.ts";
import { VERSION } from "../protocol/version.ts";
import { corsHeaders, identify } from "./access.ts";
import type { Source } from "./agent.ts";
import { moveLegacyStore, openDefaultStore } from "./default-store.ts";
import { type Endpoint, SINGLE_ROUTE } from "./endpoint.ts";
import { framePage } from "./frame-page.ts";
import { Instance } from "./instance.ts";
import { Library } from "./library.ts";
import { Modes } from "./modes.ts";
import { type RuntimeOptions, type Settings, settingsOf } from "./options.ts";
import { readBody, wholeNumber } from "./request.ts";
import { AGENT_ROUTES } from "./routes/agent-routes.ts";
import type { Call, Routes } from "./routes/route.ts";
import { SIDE_ROUTES } from "./routes/side-routes.ts";
import { THREAD_ROUTES } from "./routes/thread-routes.ts";
import { Runner, shuttingDown } from "./runner.ts";
import { ServerThreads } from "./server-threads.ts";
import type { Services } from "./services.ts";
import { sourceOf } from "./sources.ts";
import { trimmed } from "./trim.ts";

const STATUS: Record<string, number> = {
  invalid_request: 400,
  interrupt_expired: 400,
  unauthorized: 401,
  forbidden: 403,
  forbidden_origin: 403,
  not_found: 404,
  unknown_agent: 404,
  method_not_allowed: 405,
  already_answered: 409,
  stale_thread: 409,
  limit_exceeded: 413,
  too_many_runs: 429,
  shutting_down: 503,
};

type Route = Routes[string] | "info";

export const ROUTES: Record<string, Route> = { "GET /info": "info", ...AGENT_ROUTES, ...THREAD_ROUTES, ...SIDE_ROUTES };

const findRoute = router("", ROUTES);

/** What CopilotKit's client may do with threads. */
const threadEndpoints = { list: true, inspect: false, mutations: true, realtimeMetadata: false };

/** Docker waits ten seconds before it kills. */
const DRAIN_MS = 8000;

/**
 * Serves agents over AG-UI, and keeps their threads.
 *
 * @example
 * const runtime = new CopilotRuntime({ agents: { default: new BuiltInAgent({ model: "openai/gpt-4o" }) } });
 * export const { fetch } = runtime;
 */
export class CopilotRuntime {
  readonly threads: ServerThreads = new ServerThreads(() => this.#open());
  readonly #options: RuntimeOptions;
  readonly #settings: Settings;
  readonly #findEntrance;
  readonly #modes: Modes;
  /** The agents without the modes. Making them checks the options at once. */
  readonly #asides: Map<string, Source>;
  #services: Promise<Services> | undefined;
  #closing: Promise<void> | undefined;
  #isClosed = false;

  constructor(options: RuntimeOptions) {
    const agents = Object.entries(options.agents ?? {});
    if (!agents.length)
      throw new VitrineError("invalid_config", "A runtime needs an agent: pass `agents: { default: … }`.");
    this.#options = options;
    this.#settings = settingsOf(options);
    const basePath = `/${options.basePath ?? "api/copilot"}/`.replace(/\/+/g, "/").slice(0, -1);
    const endpoints = [SINGLE_ROUTE, ...(options.endpoints ?? [])].map((endpoint) => [
      `POST ${endpoint.path}`,
      endpoint,
    ]);
    this.#findEntrance = router<Route | Endpoint | "frame">(basePath, {
      ...Object.fromEntries(endpoints),
      ...ROUTES,
      "GET /frame": "frame",
    });
    this.#modes = new Modes(options, this.#settings);
    this.#asides = new Map(agents.map(([id, agent]) => [id, sourceOf(id, agent, this.#settings, [])]));
    if (!options.store) moveLegacyStore().catch((error) => this.#settings.onError(coded(error, "store_failed")));
  }

  /** Answers one request. It never rejects: a failure is a response with `{ code, message }`. */
  readonly fetch = async (request: Request): Promise<Response> => {
    let cors = {};
    const response = await this.#safely(async () => {
      cors = corsHeaders(request, this.#options.cors);
      return request.method === "OPTIONS" ? new Response(null, { status: 204 }) : this.#route(request);
    });
    for (const [name, value] of Object.entries<string>(cors)) response.headers.set(name, value);
    return response;
  };

  /**
   * Shuts down. New runs are refused at once, with 503. Those that are live get `drainMs` to finish (default: 8 seconds),
   * and are then marked interrupted, so that they can be retried. Then the store and any MCP servers are closed.
   */
  close({ drainMs = DRAIN_MS }: { drainMs?: number } = {}): Promise<void> {
    const close = async () => {
      const services = await this.#services?.catch(() => undefined);
      await services?.runner.drain(drainMs);
      this.#isClosed = true;
      await Promise.all([(services?.instance ?? this.#options.store)?.close(), this.#modes.close()]);
    };
    this.#closing ??= close();
    return this.#closing;
  }

  async #safely(answer: () => Promise<Response>): Promise<Response> {
    try {
      return await answer();
    } catch (error) {
      const failure = coded(error, "internal_error", "The server failed. Its log has the details.");
      const status = own(STATUS, failure.code) ?? 500;
      if (status === 500 || failure.code === "forbidden_origin") this.#settings.onError(failure);
      return Response.json({ code: failure.code, message: failure.message }, { status });
    }
  }

  async #route(request: Request): Promise<Response> {
    const { pathname, search } = new URL(request.url);
    const { route, ...target } = this.#findEntrance(request.method, pathname + search);
    // A frame's request carries none of the app's headers.
    if (route === "frame") return framePage(request, this.#options.mcpApps?.sandboxOrigin);
    const caller = await identify(request, this.#options.identifyUser);
    const body = await readBody(request, this.#settings.limits);
    const stated = request.headers.get(CURSOR_HEADER);

    const call = async (route: Route, parts: Pick<Call, "params" | "query" | "body">, cursor = stated) =>
      route === "info"
        ? this.#info()
        : route({
            ...parts,
            request,
            caller,
            cursor: wholeNumber(CURSOR_HEADER, cursor),
            services: await this.#open(),
          });
    if (typeof route !== "object") return call(route, { ...target, body });

    const ask = ({ method, path, body = {}, cursor }: RouteRequest) =>
      this.#safely(async () => {
        const { route, ...target } = findRoute(method, path);
        return call(route, { ...target, body }, cursor);
      });
    return route.handle({ request, body, ask, heartbeatMs: this.#settings.heartbeatMs });
  }

  #info(): Response {
    const agents = Object.entries(this.#options.agents).map(([name, agent]) => {
      const description = ("description" in agent && agent.description) || "";
      return [name, { name, description, className: "VitrineAgent" }];
    });
    return Response.json({
      version: VERSION,
      agents: Object.fromEntries(agents),
      mode: "sse",
      telemetryDisabled: true,
      suggestions: true,
      threads: true,
      threadEndpoints,
      singleRoute: { resourceOperations: true, threadEndpoints },
      feedback: Boolean(this.#options.onFeedback),
      audioFileTranscriptionEnabled: Boolean(this.#options.transcribe),
      ...this.#modes.info,
    });
  }

  #open(): Promise<Services> {
    if (this.#isClosed) return Promise.reject(shuttingDown());
    this.#services ??= this.#assemble().catch((error) => {
      this.#services = undefined;
      throw error;
    });
    return this.#services;
  }

  async #assemble(): Promise<Services> {
    const { tracer, onError: report } = this.#settings;
    const { agents, trimHistory } = this.#options;
    await this.#modes.load();
    const store = this.#options.store ?? (await openDefaultStore());
    const sources = new Map(
      Object.entries(agents).map(([id, agent]) => [
        id,
        trimmed(sourceOf(id, agent, this.#settings, this.#modes.middlewareFor(id)), trimHistory),
      ]),
    );
    const instance = new Instance(store, this.#settings);
    const runner = new Runner(instance);
    return {
      options: this.#options,
      modes: this.#modes,
      instance,
      runner,
      library: new Library(instance, runner),
      launcher: (agentId, { owner, user }, headers, purpose) => {
        const isAside = purpose === "aside";
        const source = (isAside ? this.#asides : sources).get(agentId);
        const context = { agentId, stored: owner !== undefined, user, headers, report, tracer, isAside };
        return (input, more) => (source as Source)(input, { ...context, ...more });
      },
    };
  }
}
