import { signal } from "@preact/signals-core";
import { messageOf } from "../protocol/errors.ts";
import { h } from "../view/jsx.ts";
import type { Behaviour, ViewNode } from "../view/nodes.ts";
import type { Conversation } from "./conversation.ts";
import { iconButton } from "./icon-button.tsx";
import { ICONS } from "./icons.ts";

/** A recording that was forgotten ends by itself. */
const MAX_MS = 5 * 60_000;

/** The microphone button. What is said joins the draft, for the person to check and send. */
export function dictation(conversation: Conversation): ViewNode {
  const { chat, draft, setDraft, notices } = conversation;
  const state = signal<"idle" | "listening" | "finishing">("idle");
  let session = new AbortController();

  async function dictate(way: "byRuntime" | "byBrowser"): Promise<void> {
    session = new AbortController();
    const stop = AbortSignal.any([session.signal, AbortSignal.timeout(MAX_MS)]);
    let heard = "";
    // The person may type meanwhile, so only what was heard before is replaced.
    const hear = (text: string) => {
      const typed = heard && draft.peek().endsWith(heard) ? draft.peek().slice(0, -heard.length) : draft.peek();
      heard = text.trim();
      setDraft(`${typed}${/\S$/.test(typed) ? " " : ""}${heard}`);
    };
    notices.value = [];
    state.value = "listening";
    await import("./speech-to-text.ts")
      .then((ways) => ways[way](conversation, hear, stop))
      .catch((error) => conversation.notify("dictationFailed", { reason: messageOf(error) }));
    state.value = "idle";
    chat.focusInput();
  }
  const finish = () => {
    if (state.peek() === "listening") state.value = "finishing";
    session.abort();
  };
  const endWithElement: Behaviour = () => finish;

  function Dictation(): ViewNode {
    if (!chat.mounted.value || chat.setting("dictation") === false) return null;
    const way = chat.offers("audioFileTranscriptionEnabled") ? "byRuntime" : "byBrowser";
    if (
      !(way === "byRuntime"
        ? navigator.mediaDevices
        : "SpeechRecognition" in globalThis || "webkitSpeechRecognition" in globalThis)
    )
      return null;
    const toggle = () => (state.peek() === "idle" ? dictate(way) : finish());
    const isFinishing = state.value === "finishing";
    return iconButton(chat.label("dictate"), isFinishing ? ICONS.spinner : ICONS.microphone, toggle, {
      "aria-pressed": state.value === "listening",
      "data-busy": isFinishing || undefined,
      use: endWithElement,
    });
  }
  return <Dictation />;
}
