import { UPDATE_TOOL } from "../client/edits/change.ts";
import { REPAIRS, UPDATE } from "../client/edits/presenter.ts";
import { steady } from "../client/steady.ts";
import { type CallRef, keyOfCall } from "../protocol/transcript.ts";
import { h } from "../view/jsx.ts";
import type { ViewNode } from "../view/nodes.ts";
import { CallModel } from "./call-model.ts";
import type { Conversation } from "./conversation.ts";
import { EditChip } from "./edit-chip.tsx";
import { ICONS } from "./icons.ts";
import { ToolCall } from "./tool-card.tsx";

interface Occupant {
  ref: CallRef;
  key: string;
  isEdit: boolean;
  /** How often it has been tried, if the latest try failed too. */
  failures: number;
}

function Failure({ conversation, occupant }: { conversation: Conversation; occupant: Occupant }): ViewNode {
  const { chat, thread, running } = conversation;
  const { ref, isEdit, failures } = occupant;
  const { transcript } = thread.replica.watch("order");
  const repairing = failures <= REPAIRS && !transcript.isFromEarlierTurn(ref.messageId) && running.value;
  return chat.part(
    "uiFailure",
    () => ({ reason: transcript.result(ref)?.error ?? "", repairing }),
    <div class="vt-ui-failure" role="status" data-repairing={repairing || undefined}>
      {repairing ? ICONS.spinner : ICONS.alert}
      {chat.label(repairing ? "repairing" : isEdit ? "editFailed" : "renderFailed")}
    </div>,
  );
}

/** Where a call stands in the conversation. If it fails, its repairs show here and not where they were made. */
export function callPlace(conversation: Conversation, ref: CallRef): ViewNode {
  const { chat, thread, gallery } = conversation;
  const { definitions } = chat.client;
  const current = steady((): Occupant | undefined => {
    const { attempts, failed, edits } = gallery.ledger.value;
    const { transcript } = thread.replica.fold;
    const own = transcript.nameOf(ref);
    const tries = attempts.get(own) ?? [{ ref, key: own }];
    if (tries[0]?.key !== own) return undefined;
    const { ref: latest, key } = tries.at(-1) as (typeof tries)[number];
    const isOurs =
      transcript.call(latest)?.function.name === UPDATE_TOOL &&
      definitions.tools.find(thread.agentId, UPDATE_TOOL)?.() === UPDATE;
    const isEdit = isOurs && (edits.has(key) || failed.has(key) || !transcript.result(latest));
    return { ref: latest, key, isEdit, failures: failed.has(key) ? tries.length : 0 };
  });

  function Place(): ViewNode {
    const occupant = current.value;
    if (!occupant) return null;
    if (occupant.failures) return <Failure conversation={conversation} occupant={occupant} />;
    if (occupant.isEdit) return <EditChip conversation={conversation} editKey={occupant.key} />;
    return conversation.once(`card ${keyOfCall(occupant.ref)}`, () => (
      <ToolCall
        key={occupant.key}
        conversation={conversation}
        call={new CallModel(occupant.ref, thread, definitions)}
      />
    ));
  }
  return <Place key={ref.callId} />;
}
