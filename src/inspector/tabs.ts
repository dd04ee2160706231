import { Gallery } from "../client/edits/gallery.ts";
import type { ThreadModel } from "../client/thread-model.ts";
import { textOf } from "../protocol/tool-results.ts";
import { callsIn } from "../protocol/transcript.ts";
import type { Message } from "../protocol/types.ts";
import type { Log } from "./log.ts";

/** One line of a tab, which opens to show `value`. */
export interface Row {
  key: string | number;
  title: string;
  preview?: string | undefined;
  aside?: string | undefined;
  value: unknown;
}

const seconds = (at: number) => `${(at / 1000).toFixed(2)} s`;
const bytesOf = (value: unknown) => new Blob([JSON.stringify(value)]).size;
const sizeOf = (value: unknown) => `${bytesOf(value).toLocaleString("en")} bytes`;

function previewOf(message: Message): string {
  if (message.role === "activity") return message.activityType;
  const calls = callsIn(message);
  return [textOf(message.content ?? ""), ...calls.map((call) => `${call.function.name}()`)].join(" ");
}

function events(log: Log, thread: ThreadModel, only = /./): Row[] {
  return log
    .of(thread)
    .entries.filter(({ event }) => only.test(event.type))
    .map(({ id, at, event, count }) => {
      const gist = ["delta", "toolCallName", "stepName", "activityType", "message", "name", "content"]
        .map((name) => Reflect.get(event, name))
        .find(Boolean);
      const preview = typeof gist === "object" ? JSON.stringify(gist) : gist;
      return {
        key: id,
        title: count > 1 ? `${event.type} ×${count}` : event.type,
        preview,
        aside: seconds(at),
        value: event,
      };
    });
}

function problems(list: Log["errors"]): Row[] {
  return list.map(({ id, at, code, message }) => ({
    key: id,
    title: code,
    preview: message,
    aside: seconds(at),
    value: message,
  }));
}

/** Each tab's rows. They read signals. */
export const TABS = {
  Events: events,
  Messages: (_, thread) =>
    thread.messages
      .get()
      .map((message) => ({ key: message.id, title: message.role, preview: previewOf(message), value: message })),
  State(log, thread) {
    const state = thread.state.get();
    return [
      { key: "now", title: "Now", preview: JSON.stringify(state), aside: sizeOf(state), value: state },
      ...events(log, thread, /^STATE_/),
    ];
  },
  Tools: (log, thread) =>
    (log.of(thread).input?.tools ?? []).map((tool) => ({
      key: tool.name,
      title: tool.name,
      preview: tool.description,
      aside: sizeOf(tool),
      value: tool,
    })),
  Context: (log, thread) =>
    (log.of(thread).input?.context ?? []).map((entry, key) => ({
      key,
      title: entry.description,
      aside: sizeOf(entry),
      value: entry.value,
    })),
  Edits(_, thread) {
    const { edits, undone } = Gallery.of(thread).ledger.value;
    return [...edits].map(([key, edit]) => ({
      key,
      title: edit.ui,
      preview: JSON.stringify(edit),
      aside: undone.has(key) ? "undone" : "applied",
      value: edit,
    }));
  },
  Repairs: (log) => problems(log.repairs),
  Errors: (log) => problems(log.errors),
  Timings: (log, thread) =>
    log.of(thread).timings.map(({ sent, events, ...marks }) => {
      const after = (at: number | undefined) => (at === undefined ? "–" : `${Math.round(at - sent)} ms`);
      const value = {
        "first event": after(marks.firstEvent),
        "first content": after(marks.firstContent),
        end: after(marks.ended),
        events,
      };
      return {
        key: sent,
        title: "Run",
        preview: Object.entries(value)
          .map((pair) => pair.join(" "))
          .join(" · "),
        aside: seconds(sent),
        value,
      };
    }),
} satisfies Record<string, (log: Log, thread: ThreadModel) => Row[]>;
