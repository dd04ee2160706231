type Read = { done: true; value?: undefined } | { done: false; value: Uint8Array };

function headersOf(request: XMLHttpRequest): Headers {
  const lines = [...request.getAllResponseHeaders().matchAll(/^([^:\r\n]+): ?(.*)$/gm)];
  return new Headers(lines.map(([, name = "", value = ""]): [string, string] => [name, value]));
}

/**
 * A `fetch` whose event streams can be read as they arrive. React Native's own holds a response back until it has ended,
 * and has no `ReadableStream`, so the `body` of such a response has only a reader. Any other response comes whole.
 */
export function streamingFetch(url: string, init: RequestInit): Promise<Response> {
  const { method = "GET", credentials, signal } = init;
  return new Promise((resolve, reject) => {
    if (signal?.aborted) return reject(new Error("The request was aborted."));
    const request = new XMLHttpRequest();
    const encoder = new TextEncoder();
    const abort = () => request.abort();
    let offset = 0;
    let end: { failure?: Error } | undefined;
    let wake = () => {};

    async function read(): Promise<Read> {
      while (!end && request.responseText.length === offset)
        await new Promise<void>((resume) => {
          wake = resume;
        });
      // After a failure, React Native puts its message where the response was.
      if (end?.failure) throw end.failure;
      const text = request.responseText.slice(offset);
      offset += text.length;
      return text ? { done: false, value: encoder.encode(text) } : { done: true };
    }

    async function cancel(): Promise<void> {
      end ??= {};
      abort();
    }

    const respond = (text: string) =>
      new Response(text || null, { status: request.status, headers: headersOf(request) });
    const finish = (failure?: Error) => {
      end ??= { failure };
      signal?.removeEventListener("abort", abort);
      if (failure) reject(failure);
      else resolve(respond(request.responseText));
      wake();
    };

    // React Native reports a response bit by bit only if these are there before it is sent.
    request.onprogress = () => wake();
    request.onreadystatechange = () => {
      const isStream = () => request.getResponseHeader("content-type")?.includes("text/event-stream");
      if (request.readyState !== request.HEADERS_RECEIVED || !isStream()) return;
      resolve(Object.defineProperty(respond(""), "body", { value: { getReader: () => ({ read, cancel }) } }));
    };
    request.onload = () => finish();
    request.onerror = () => finish(new TypeError("The request failed."));
    request.ontimeout = () => finish(new TypeError("The request timed out."));
    request.onabort = () => finish(new Error("The request was aborted."));

    signal?.addEventListener("abort", abort);
    request.open(method, url);
    if (credentials === "include" || credentials === "omit") request.withCredentials = credentials === "include";
    new Headers(init.headers).forEach((value, name) => void request.setRequestHeader(name, value));
    request.send(init.body as string | undefined);
  });
}
