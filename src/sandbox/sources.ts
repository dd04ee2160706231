import { computed } from "@preact/signals-core";
import { Gallery } from "../client/edits/gallery.ts";
import type { ThreadModel } from "../client/thread-model.ts";
import { readArguments } from "../protocol/arguments.ts";
import { PartialJson } from "../protocol/partial-json.ts";
import type { CallRef } from "../protocol/transcript.ts";
import { activityIdOf, fromActivity, fromArguments } from "./content.ts";
import { replaceIn } from "./replace.ts";
import type { Source } from "./sandbox-model.ts";

export function callSource(thread: ThreadModel, ref: CallRef): Source {
  const { replica } = thread;
  const key = replica.fold.transcript.nameOf(ref);
  const edited = Gallery.of(thread).folding(key, replaceIn);
  const partial = new PartialJson();
  const read = computed(() => {
    const { transcript, streams } = replica.watch("call", ref.callId);
    const text = transcript.call(ref)?.function.arguments ?? "";
    const isOpen = streams.isCallOpen(ref);
    const args = isOpen ? undefined : readArguments(text);
    if (args !== undefined) return { content: fromArguments(args), progress: "whole" as const };
    return {
      content: fromArguments(partial.read(text), partial.finished),
      progress: isOpen ? ("streaming" as const) : ("cut" as const),
    };
  });
  return { key, id: ref.callId, content: () => edited(read.value.content), progress: () => read.value.progress };
}

export function activitySource(thread: ThreadModel, id: string): Source {
  const { replica } = thread;
  // It is the same UI as the call that it was made from, whose result has its id.
  const key = id.endsWith(activityIdOf("")) ? id.slice(0, -activityIdOf("").length) : id;
  const edited = Gallery.of(thread).folding(key, replaceIn);
  const fields = () => {
    const message = replica.watch("message", id).transcript.get(id);
    return message?.role === "activity" ? message.content : {};
  };
  const original = computed(() => fromActivity(fields()));
  return {
    key,
    id,
    content: () => edited(original.value),
    progress() {
      const { generating, html, htmlComplete } = fields();
      // A server may close the activity of a stopped call, which leaves only the missing flag to tell by.
      if (generating !== true) return generating === false && html && !htmlComplete ? "cut" : "whole";
      return replica.watch("run").isInLiveTurn(id) ? "streaming" : "cut";
    },
  };
}
