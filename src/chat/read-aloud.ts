import { type ReadonlySignal, signal } from "@preact/signals-core";
import type { Behaviour } from "../view/nodes.ts";
import type { ChatModel } from "./chat-model.ts";

interface Reading {
  isOn: ReadonlySignal<boolean>;
  toggle(): void;
  /** For the button, without which nobody could stop it. */
  endWithElement: Behaviour;
}

/** Speaks a text in the browser's voice, if it has one. */
export function readAloud(text: () => string, chat: ChatModel): Reading | undefined {
  if (!globalThis.speechSynthesis) return undefined;
  const isOn = signal(false);
  const end = () => {
    isOn.value = false;
  };
  function toggle(): void {
    speechSynthesis.cancel();
    isOn.value = !isOn.peek();
    if (isOn.peek())
      speechSynthesis.speak(
        Object.assign(new SpeechSynthesisUtterance(text()), { lang: chat.locale, onend: end, onerror: end }),
      );
  }
  return { isOn, toggle, endWithElement: () => () => isOn.peek() && toggle() };
}
