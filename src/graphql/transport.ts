import { createClient, type ExecutionResult, NetworkError } from "graphql-sse";
import { type Fetch, type Transport, transport } from "../client/transport.ts";
import { CURSOR_HEADER } from "../protocol/runtime-wire.ts";
import { documents } from "./documents.ts";
import type { Batch } from "./operations.ts";

type Result = ExecutionResult<{ result: Partial<Batch> }, unknown>;

const HEARTBEAT = ":\n\n";

const framesOf = ({ events, cursor }: Batch) =>
  `${events.map((event) => `data: ${JSON.stringify(event)}`).join("\n\n")}${cursor === null ? "" : `\nid: ${cursor}`}\n\n`;

/** What the route would have answered, by an operation's first result. `stream` has the rest of a subscription. */
function responseOf({ data, errors: [error] = [] }: Result, stream: ReadableStream<string>): Response {
  if (!data) return Response.json({ code: error?.extensions?.code, message: error?.message }, { status: 400 });
  const { events, cursor } = data.result;
  if (cursor === undefined) return Response.json(data.result);
  const headers = new Headers(cursor === null ? {} : { [CURSOR_HEADER]: cursor });
  return new Response(events ? stream.pipeThrough(new TextEncoderStream()) : null, { headers });
}

function operate(url: string, operation: ReturnType<ReturnType<typeof documents>>, init: RequestInit, send: Fetch) {
  return new Promise<Response>((resolve, reject) => {
    const { readable, writable } = new TransformStream<string, string>();
    const writer = writable.getWriter();
    const write = (text: string) => void writer.write(text).catch(() => {});
    let isOpen = false;

    const fetchFn: Fetch = async (_, { body, signal }) => {
      const headers = new Headers(init.headers);
      headers.set("accept", "text/event-stream");
      const response = await send(url, { ...init, method: "POST", headers, body, signal });
      if (!response.ok) return response;
      // The client takes silence for a cut, and graphql-sse keeps the server's heartbeats to itself.
      const heard = new TransformStream({
        transform(bytes, controller) {
          if (isOpen) write(HEARTBEAT);
          controller.enqueue(bytes);
        },
      });
      return new Response(response.body?.pipeThrough(heard));
    };
    const fail = (error: unknown) => {
      if (error instanceof NetworkError && error.response) resolve(error.response as Response);
      reject(error);
      writer.abort(error).catch(() => {});
    };

    // The client knows how to resume. A second try from here would start a run again.
    const leave = createClient({ url, fetchFn, retryAttempts: 0 }).subscribe(operation, {
      next(result: Result) {
        if (isOpen) return write(framesOf(result.data?.result as Batch));
        isOpen = true;
        resolve(responseOf(result, readable));
      },
      error: fail,
      complete() {
        reject(new Error("The operation ended with no result."));
        writer.close().catch(() => {});
      },
    });
    writer.closed.catch(leave);
    if (init.signal?.aborted) fail(init.signal.reason);
    init.signal?.addEventListener("abort", () => {
      fail(init.signal?.reason);
      leave();
    });
  });
}

/**
 * The options for a client that talks GraphQL to a runtime with `graphqlEndpoint()`.
 *
 * @example <CopilotProvider {...overGraphql("/api/copilot")}>
 */
export function overGraphql(runtimeUrl: string, send: Fetch = fetch): Transport {
  const operationFor = documents();
  return transport(runtimeUrl, (request, init, base) => operate(`${base}/graphql`, operationFor(request), init, send));
}
