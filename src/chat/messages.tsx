import { h } from "../view/jsx.ts";
import type { ViewNode } from "../view/nodes.ts";
import type { Conversation } from "./conversation.ts";
import { message } from "./message.tsx";
import { replyActions } from "./reply-actions.tsx";
import { Steps } from "./steps.tsx";
import { pager, type Turn, turnsOf } from "./turn-pages.ts";

interface TurnProps {
  conversation: Conversation;
  /** Those of its messages that are drawn, as JSON, so that a turn that has not changed is skipped. */
  ids: string;
  isLatest: boolean;
}

/** A user's message and what follows it, with its steps, its marks and, once it is over, the reply's actions. */
function TurnView({ conversation, ids, isLatest }: TurnProps): ViewNode {
  const { chat, thread } = conversation;
  const { transcript } = thread.replica.fold;
  const nodes: ViewNode[] = [];
  let reply: string | undefined;
  for (const id of JSON.parse(ids) as string[]) {
    const role = transcript.get(id)?.role;
    const mark = conversation.marks.value.get(id);
    if (role === "assistant") reply = id;
    if (role !== "tool") nodes.push(message(conversation, id));
    if (role === "user" && isLatest) nodes.push(<Steps key="steps" conversation={conversation} />);
    if (mark)
      nodes.push(
        chat.part(
          "marker",
          () => ({ mark }),
          <div key={`${id} mark`} class="vt-marker">
            {chat.label(mark)}
          </div>,
        ),
      );
  }
  const last = isLatest && !conversation.isSettled.value ? undefined : reply;
  // One box, so that the browser's layout passes over a finished turn in one step.
  return (
    <div class="vt-turn" data-latest={isLatest || undefined}>
      {nodes}
      {last !== undefined && conversation.once(`actions ${last}`, () => replyActions(conversation, last))}
    </div>
  );
}

interface PageProps {
  conversation: Conversation;
  /** As JSON, likewise. */
  turns: string;
  isLast: boolean;
  /** Whether the browser may skip it while it is out of sight. */
  mayRest: boolean;
}

function Page({ conversation, turns, isLast, mayRest }: PageProps): ViewNode {
  return (
    <div class="vt-page" data-rests={mayRest || undefined}>
      {(JSON.parse(turns) as Turn[]).map(({ key, ids }, index, all) => (
        <TurnView
          key={key}
          conversation={conversation}
          ids={JSON.stringify(ids)}
          isLatest={isLast && index === all.length - 1}
        />
      ))}
    </div>
  );
}

/** The pages at either end, where more is added, are laid out, so that the browser knows their heights when they rest. */
const AWAKE = 3;

/** The part of the transcript that is drawn. */
export function messages(conversation: Conversation): ViewNode {
  const { chat, thread, history } = conversation;
  const group = pager();
  function Messages(): ViewNode {
    const pages = [...group(turnsOf(thread.replica.watch("order").transcript.list, history.start.value))];
    return pages.map(([key, turns], index) => (
      <Page
        key={key}
        conversation={conversation}
        turns={JSON.stringify(turns)}
        isLast={index === pages.length - 1}
        mayRest={index >= AWAKE && index < pages.length - AWAKE && !chat.hasReplacements}
      />
    ));
  }
  return <Messages />;
}
