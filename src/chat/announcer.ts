import type { ThreadModel } from "../client/thread-model.ts";
import { markdownModule } from "../markdown/lazy-markdown.ts";
import type { Behaviour } from "../view/nodes.ts";
import { purposeful } from "../view/purpose.ts";

/** Long enough for a screen reader to take the text, after which browsing the page should not find it twice. */
const CLEAR_MS = 5000;

/** Says each reply once, when it is finished. Tokens as they come would be noise. */
function watchReplies(thread: ThreadModel, say: (text: string) => void): () => void {
  const announced = new Set<string>();
  let wasRunning = thread.status.get() === "running";
  return thread.status.subscribe((status) => {
    const finished = wasRunning && status !== "running";
    wasRunning = status === "running";
    if (!finished) return;
    const messages = thread.messages.get();
    const turn = messages.slice(messages.findLastIndex(({ role }) => role === "user") + 1);
    const replies = turn.flatMap(({ id, role, content }) => {
      if (role !== "assistant" || !content || announced.has(id)) return [];
      announced.add(id);
      return markdownModule.get()?.plainText(content) ?? content;
    });
    say(replies.join("\n"));
  });
}

/** Makes an element the live region for a thread's replies. */
export function announceReplies(thread: ThreadModel): Behaviour {
  const announce = (say: (text: string) => void) => watchReplies(thread, say);
  const fill: Behaviour = (region) => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const stop = announce((text) => {
      // A new node, so that a reply with the same words as the last is heard too.
      region.replaceChildren(text);
      clearTimeout(timer);
      timer = setTimeout(() => region.replaceChildren(), CLEAR_MS);
    });
    return () => {
      stop();
      clearTimeout(timer);
    };
  };
  return purposeful(fill, { announce });
}
