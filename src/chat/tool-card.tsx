import type { RenderProps } from "../client/definitions.ts";
import { tryParse } from "../protocol/json.ts";
import { getMediaParts } from "../protocol/media-types.ts";
import { NOT_APPROVED, OUTCOME_UNKNOWN } from "../protocol/tool-results.ts";
import { keyOfCall } from "../protocol/transcript.ts";
import { h } from "../view/jsx.ts";
import type { ViewNode } from "../view/nodes.ts";
import { renderOutputMedia } from "./attachments/output-media.tsx";
import type { CallModel } from "./call-model.ts";
import type { ChatModel } from "./chat-model.ts";
import type { Conversation } from "./conversation.ts";
import { EditChip } from "./edit-chip.tsx";
import { ICONS } from "./icons.ts";

interface CallProps {
  chat: ChatModel;
  call: CallModel;
}

const LOOKS = {
  toolRunning: ICONS.spinner,
  toolWaiting: ICONS.pause,
  toolDone: ICONS.check,
  toolDeclined: ICONS.skip,
  toolInterrupted: ICONS.skip,
  toolFailed: ICONS.alert,
};

function lookOf(call: CallModel, { status, error }: RenderProps): keyof typeof LOOKS {
  if (status === "complete") return "toolDone";
  if (status !== "error") return call.needsApproval ? "toolWaiting" : "toolRunning";
  return error === NOT_APPROVED ? "toolDeclined" : error === OUTCOME_UNKNOWN ? "toolInterrupted" : "toolFailed";
}

/** A labelled text, indented if it is JSON. */
export function detail(label: string, text: string): ViewNode {
  const value = tryParse(text);
  let shown = text;
  try {
    if (typeof value === "object") shown = JSON.stringify(value, null, 2);
  } catch {
    // Nested too deeply to indent.
  }
  return (
    <div class="vt-detail">
      <div class="vt-detail-label">{label}</div>
      <pre class="vt-detail-text" tabIndex={0}>
        {shown}
      </pre>
    </div>
  );
}

/** The card of a call that has no renderer, or whose renderer `threw`. */
function DefaultCard({ chat, call, threw }: CallProps & { threw?: boolean }): ViewNode {
  const { invalid: _, ...current } = call.view.value;
  const broken = threw && current.status !== "inProgress" && current.status !== "error";
  const props = broken ? ({ ...current, status: "error", error: chat.label("renderFailed") } as const) : current;
  const look = lookOf(call, props);
  const expanded = call.expanded.value;
  return chat.part(
    "toolCall",
    () => props,
    <div class="vt-tool" data-status={props.status} data-look={look}>
      <button class="vt-tool-summary" type="button" aria-expanded={expanded} onClick={call.toggle}>
        <span class="vt-tool-icon">{LOOKS[look]}</span>
        <span class="vt-tool-name">{props.name}</span>
        <span class="vt-tool-status">{chat.label(look)}</span>
        <span class="vt-chevron">{ICONS.chevron}</span>
      </button>
      {look === "toolFailed" && <div class="vt-tool-error">{props.error}</div>}
      {expanded && detail(chat.label("toolArguments"), call.text || "{}")}
      {expanded && props.status === "complete" && detail(chat.label("toolResult"), props.result)}
    </div>,
  );
}

/** For a call of a mode's that has nothing of its own to show, as when it changed a UI that stands elsewhere. */
function Fallback({ conversation, call }: { conversation: Conversation; call: CallModel }): ViewNode {
  if (conversation.gallery.ledger.value.edits.has(call.key))
    return <EditChip conversation={conversation} editKey={call.key} />;
  return <DefaultCard chat={conversation.chat} call={call} />;
}

/** The node of the mode that draws a call, if one does. */
function byMode(conversation: Conversation, call: CallModel): ViewNode {
  const { chat, thread } = conversation;
  const { ref, key } = call;
  // A call's name and metadata come with its start, so its arguments need not be watched.
  const stated = thread.replica.fold.transcript.call(ref);
  const mode = stated && chat.modes.forCall(stated, call.result.value);
  const stage = () => ({
    ...conversation.stage,
    ref,
    key,
    props: () => call.view.value,
    fallback: <Fallback conversation={conversation} call={call} />,
  });
  return mode && conversation.once(`mode ${keyOfCall(ref)}`, () => mode.drawCall(stage()));
}

function ResultMedia({ conversation, call }: { conversation: Conversation; call: CallModel }): ViewNode {
  const parts = getMediaParts(call.resultContent.value);
  return (
    parts.length > 0 && conversation.once(`media ${keyOfCall(call.ref)}`, () => renderOutputMedia(conversation, parts))
  );
}

/** A call, drawn by the first there is of: its own renderer, a mode, the renderer for `"*"`, the default card. */
export function ToolCall({ conversation, call }: { conversation: Conversation; call: CallModel }): ViewNode {
  const modeNode = call.drawer.value.catchAll && byMode(conversation, call);
  return (
    modeNode || [
      <CallCard chat={conversation.chat} call={call} />,
      <ResultMedia conversation={conversation} call={call} />,
    ]
  );
}

function CallCard({ chat, call }: CallProps): ViewNode {
  const { component, display, asks } = call.drawer.value;
  if (!component) return <DefaultCard chat={chat} call={call} />;
  const { invalid, ...props } = call.view.value;
  if (invalid || (display && props.status === "error")) return <DefaultCard chat={chat} call={call} />;
  // A component that has only its arguments to go by has nothing to show before the first.
  if (display && props.status === "inProgress" && !Object.keys(props.args).length) return null;
  return (
    <div class="vt-card" use={call.show}>
      {{
        kind: "outlet",
        component,
        props: display ? props.args : asks ? { ...props, respond: call.respond } : props,
        fallback: <DefaultCard chat={chat} call={call} threw />,
        onError(error: unknown) {
          // A renderer may not be able to draw half of its arguments. It gets another try with the rest.
          if (props.status === "inProgress") return;
          call.threw(error);
          chat.renderFailed(`The renderer of "${props.name}"`, error);
        },
      }}
    </div>
  );
}
