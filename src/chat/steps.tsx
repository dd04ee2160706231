import { NOTE_PREFIX } from "../protocol/notes.ts";
import { h } from "../view/jsx.ts";
import type { ViewNode } from "../view/nodes.ts";
import type { Conversation } from "./conversation.ts";
import { disclosure } from "./disclosure.tsx";
import { ICONS } from "./icons.ts";

/** The steps of the latest run: the one that is going, or else how many there were. */
export function Steps({ conversation: { chat, thread } }: { conversation: Conversation }): ViewNode {
  const { run } = thread.replica.watch("run").standing;
  const steps = run?.steps?.filter(({ name }) => !name.startsWith(NOTE_PREFIX)) ?? [];
  const isRunning = run?.status === "running";
  const current = isRunning ? steps.findLast(({ isDone }) => !isDone) : undefined;
  if (!current && steps.length < 2) return null;
  const rows = steps.map(({ name, isDone }) => (
    <li class="vt-step" data-busy={(!isDone && isRunning) || undefined}>
      {isDone ? ICONS.check : isRunning ? ICONS.spinner : ICONS.skip}
      {name}
    </li>
  ));
  const summary = current?.name ?? chat.label("steps", { count: steps.length });
  return chat.part(
    "steps",
    () => ({ steps }),
    disclosure("steps", summary, Boolean(current), <ol class="vt-step-list">{rows}</ol>),
  );
}
