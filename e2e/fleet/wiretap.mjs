import { createParser } from "eventsource-parser";

/** A client's `fetch` that can be cut, and keeps each append that it delivers as `[cursor, events]`, by stream. */
export function wiretap(connections) {
  const streams = [];

  async function tapped(url, init) {
    const cut = new AbortController();
    const response = await fetch(url, { ...init, signal: AbortSignal.any([cut.signal, init.signal ?? cut.signal]) });
    if (!response.headers.get("content-type")?.includes("event-stream")) return response;
    const stream = {
      from: init.headers.get("vitrine-cursor") ?? JSON.parse(init.body).threads?.[0].cursor,
      appends: [],
    };
    streams.push(stream);
    const events = [];
    const parser = createParser({
      onEvent({ data, id }) {
        const frame = JSON.parse(data);
        if (frame.type) events.push(frame);
        if (id) stream.appends.push([Number(id), events.splice(0)]);
        else if (frame.history) stream.appends.push([frame.cursor]);
        else if (frame.cursor) stream.appends.push([frame.cursor, frame.events]);
      },
    });
    const decoder = new TextDecoder();
    const tap = new TransformStream({
      transform(chunk, next) {
        parser.feed(decoder.decode(chunk, { stream: true }));
        next.enqueue(chunk);
      },
    });
    connections.add(cut);
    const forget = () => connections.delete(cut);
    response.body.pipeTo(tap.writable).then(forget, forget);
    return new Response(tap.readable, response);
  }
  return { fetch: tapped, streams };
}
