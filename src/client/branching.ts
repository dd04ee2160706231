import { BRANCHING, type Branching, branch, effectsIn } from "../protocol/branches.ts";
import { hasCode, VitrineError } from "../protocol/errors.ts";
import { isNote } from "../protocol/notes.ts";
import { randomId } from "../protocol/random-id.ts";
import type { ContentPart, Message } from "../protocol/types.ts";
import { closeCalls } from "./handlers.ts";
import type { ThreadModel } from "./thread-model.ts";
import { save, store } from "./writes.ts";

export type BranchRequest =
  | { edit: string; content: string | ContentPart[] }
  | { regenerate: string | undefined }
  | { fork: string; select: number };

/** A reply is made again from after its last call that had an effect, so that the call stands and is not made twice. */
function restartOf(messages: readonly Message[], replyId: string | undefined): string | undefined {
  const within = replyId === undefined ? messages.length - 1 : messages.findIndex(({ id }) => id === replyId);
  const start = messages.findLastIndex(({ role }, index) => role === "user" && index <= within) + 1;
  const end = messages.findIndex(({ role }, index) => role === "user" && index >= start);
  const turn = messages.slice(start, end < 0 ? undefined : end);
  const results = turn.filter(({ role }) => role === "tool");
  const acted = turn.findLastIndex(
    (message) => message.role === "assistant" && effectsIn([message, ...results]).length,
  );
  // An activity may belong to that call.
  const isSpeech = ({ role }: Message) => role === "assistant" || role === "reasoning";
  const next = turn.slice(acted + 1).find((message) => (acted < 0 ? !isNote(message) : isSpeech(message)));
  return (next ?? messages[end])?.id;
}

function planOf(messages: readonly Message[], request: BranchRequest): { branching?: Branching; added: Message[] } {
  if ("fork" in request) return { branching: { at: request.fork, select: request.select }, added: [] };
  const id = "edit" in request ? request.edit : request.regenerate;
  const role = messages.find((message) => message.id === id)?.role;
  if ("edit" in request ? role !== "user" : id !== undefined && !role)
    throw new VitrineError("invalid_request", `The thread has no such message as "${id}".`);
  if ("edit" in request)
    return { branching: { at: request.edit }, added: [{ id: randomId(), role: "user", content: request.content }] };
  const at = restartOf(messages, id);
  return { ...(at !== undefined && { branching: { at } }), added: [] };
}

/** Moves a thread to another branch: in the store first, if it has one, and then here. */
export async function changeBranch(thread: ThreadModel, request: BranchRequest, stop: AbortSignal): Promise<void> {
  const { link, replica } = thread;
  replica.dropRefused();
  await link.exclusive(() => link.sync(stop, true));
  await closeCalls(thread);
  await save(link, stop);
  await link.exclusive(async () => {
    const { branching, added } = planOf(replica.fold.transcript.list, request);
    if (!branching || stop.aborted) return;
    if (link.cursor !== undefined) {
      const input = { ...link.input(), messages: added, forwardedProps: { [BRANCHING]: branching } };
      await store(link, input).catch((error) => {
        if (!hasCode(error, "invalid_request")) link.doubt();
        throw error;
      });
    } else replica.parcel().delivered();
    branch(replica.fold, branching);
    replica.fold.admit({ messages: added });
  });
}
