import { spelledOut, suggestionsOf } from "../client/suggestions.ts";
import { h } from "../view/jsx.ts";
import type { ViewNode } from "../view/nodes.ts";
import type { Conversation } from "./conversation.ts";

/** How many of the given suggestions stand under a reply. An empty thread shows them all. */
const FOLLOW_UPS = 3;

export function Suggestions({ conversation }: { conversation: Conversation }): ViewNode {
  const { chat, thread } = conversation;
  // A closed panel must not have the agent make any.
  if ((chat.layout !== "inline" && !chat.isOpen) || !thread.loaded.value || thread.status.get() !== "idle") return null;
  const registered = suggestionsOf(thread).suggestions;
  const given = (chat.setting("suggestions") ?? []).map(spelledOut);
  const all = [...registered, ...given.filter(({ message }) => !registered.some((other) => other.message === message))];
  if (!all.length) return null;
  const said = new Set<unknown>(thread.messages.get().map(({ role, content }) => role === "user" && content));
  const unsaid = all.filter(({ message }) => !said.has(message));
  const suggestions = said.size ? unsaid.slice(0, Math.max(FOLLOW_UPS, registered.length)) : all;
  const send = (text: string) => {
    conversation.say(text);
    chat.focusInput();
  };
  const buttons = suggestions.map(({ title, message }) => (
    <button
      class="vt-suggestion"
      type="button"
      dir="auto"
      title={title === message ? undefined : message}
      onClick={() => send(message)}
    >
      {title}
    </button>
  ));
  return (
    buttons.length > 0 &&
    chat.part("suggestions", () => ({ suggestions, send }), <div class="vt-suggestions">{buttons}</div>)
  );
}
