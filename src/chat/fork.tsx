import { forkIn } from "../protocol/notes.ts";
import { h } from "../view/jsx.ts";
import type { ViewNode } from "../view/nodes.ts";
import type { Conversation } from "./conversation.ts";
import { iconButton } from "./icon-button.tsx";
import { ICONS } from "./icons.ts";

/** Stands where a thread's branches part, and moves between them. */
export function ForkSwitcher({ conversation, id }: { conversation: Conversation; id: string }): ViewNode {
  const { chat, thread } = conversation;
  const fork = forkIn(conversation.read(id).message);
  if (!fork) return null;
  const [index, count] = [fork.index, fork.branches.length];
  const select = (index: number) => thread.selectBranch(id, index);
  // It goes round, since a button that became disabled would lose the focus.
  const step = (by: number) => () => select((index + by + count) % count);
  return chat.part(
    "branches",
    () => ({ index, count, select }),
    <div class="vt-fork">
      {iconButton(chat.label("previousBranch"), ICONS.chevron, step(-1))}
      <span role="status" dir="ltr">{`${index + 1} / ${count}`}</span>
      {iconButton(chat.label("nextBranch"), ICONS.chevron, step(1))}
    </div>,
  );
}
