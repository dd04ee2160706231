import { coded, VitrineError } from "../protocol/errors.ts";
import { refusalOf } from "../protocol/refusal.ts";
import { parseEvent, readSse } from "../protocol/sse.ts";
import { runAgUiAgent } from "./ag-ui-agent.ts";
import type { Agent, AgentFunction, Middleware, RemoteAgent, Source } from "./agent.ts";
import { drainOnAbort, endOnAbort, readToTerminal } from "./middleware.ts";
import type { Settings } from "./options.ts";

function remote({ url, headers: configured, forwardHeaders = [] }: RemoteAgent, settings: Settings): Source {
  return async function* (input, context) {
    const headers = new Headers({ "content-type": "application/json", accept: "text/event-stream" });
    const forwarded = forwardHeaders.map((name) => [name, context.headers.get(name)] as const);
    const own = typeof configured === "function" ? await configured(context) : configured;
    for (const [name, value] of [...forwarded, ...Object.entries(own ?? {})])
      if (value !== null) headers.set(name, value);

    const response = await fetch(url, {
      method: "POST",
      headers,
      body: JSON.stringify(input),
      signal: context.signal,
    }).catch((error) => {
      throw coded(error, "connection_failed", "The agent cannot be reached.");
    });
    const refusal = refusalOf(response, "The agent");
    if (refusal) throw refusal;
    const onWarning = settings.strict ? undefined : (context.warn ?? settings.onWarning);
    for await (const { values } of readSse(response, settings.limits, { onWarning })) yield values;
  };
}

/** Code in this process gets copies and gives copies, so that what it changes later cannot change the thread. */
function local(run: AgentFunction, { limits }: Settings): Source {
  return async function* (input, context) {
    for await (const event of run(structuredClone(input), context))
      yield [parseEvent(JSON.stringify(event) ?? "null", limits)];
  };
}

function bare(id: string, agent: Agent, settings: Settings): Source {
  if (typeof agent === "function") return local(agent, settings);
  if (typeof agent === "object" && agent !== null) {
    if ("runAgent" in agent) return local((input, { signal }) => runAgUiAgent(agent, input, signal), settings);
    if ("run" in agent) return local((input, context) => agent.run(input, context), settings);
    if (URL.canParse(agent.url)) return remote(agent, settings);
  }
  const kinds = "a BuiltInAgent, an async generator function, { url } with an absolute URL, or an @ag-ui/client agent";
  throw new VitrineError("invalid_config", `The agent "${id}" must be ${kinds}.`);
}

export function sourceOf(id: string, agent: Agent, settings: Settings, innermost: readonly Middleware[]): Source {
  const middleware = [...settings.middleware, ...innermost];
  const source = bare(id, agent, settings);
  if (!middleware.length) return source;
  const wrap = (inner: Source, outer: Middleware) =>
    local(
      (input, context) => outer(input, (next) => readToTerminal(inner, next, context, settings), context),
      settings,
    );
  return drainOnAbort(middleware.reduceRight(wrap, endOnAbort(source)));
}
