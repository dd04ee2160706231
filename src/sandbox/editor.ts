import { badEdit } from "../client/edits/change.ts";
import { brief, type Editable, type Editor } from "../client/edits/editor.ts";
import { Gallery } from "../client/edits/gallery.ts";
import type { SandboxOptions } from "../client/mode.ts";
import type { ThreadModel } from "../client/thread-model.ts";
import { ACTIVITY_TYPE, MAX_SIZE, sizeOf, TOOL_NAME } from "./content.ts";
import { replaceIn } from "./replace.ts";
import type { Source } from "./sandbox-model.ts";
import { activitySource, callSource } from "./sources.ts";
import { tooLarge } from "./tool.ts";

const HELP = `For generated HTML, \`replace\` edits its source as it now stands. Each \`find\` must match exactly one place, so keep \
it short but unique. Changed functions apply from their next call, and nothing runs again: to restyle what a script has \
drawn, edit the css.`;

function sourcesIn(thread: ThreadModel): Source[] {
  const { transcript } = thread.replica.fold;
  const { calls } = Gallery.of(thread).ledger.peek();
  const fromCalls = [...calls.values()].flatMap(({ ref, call }) => {
    const result = call.function.name === TOOL_NAME && transcript.result(ref);
    return result && result.error === undefined ? callSource(thread, ref) : [];
  });
  const fromActivities = transcript.list.flatMap((message) =>
    message.role === "activity" && message.activityType === ACTIVITY_TYPE ? activitySource(thread, message.id) : [],
  );
  return [...fromCalls, ...fromActivities.filter(({ key, progress }) => !calls.has(key) && progress() === "whole")];
}

/** Edits a generated UI's source as text. */
export function sourceEditor(options: () => SandboxOptions): Editor {
  return {
    fields: ["replace"],
    help: HELP,
    list: (thread) =>
      sourcesIn(thread).map(
        ({ key, content }): Editable => ({
          key,
          title: () => brief(`Generated HTML: ${content().html}`),
          prepare(change) {
            const { maxSize = MAX_SIZE } = options();
            if (sizeOf(replaceIn(content(), change)) > maxSize) throw badEdit(tooLarge(maxSize));
            return undefined;
          },
        }),
      ),
  };
}
