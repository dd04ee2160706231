import type { Signal } from "@preact/signals-core";
import type { Behaviour } from "../view/nodes.ts";
import type { DisplayMode } from "./host-context.ts";

export const ESCAPE_PRESSED = "vitrine/escape-pressed";

/** Goes after an app's document, since keys that are pressed in a frame never reach the page. */
export const ESCAPE_RELAY: string = `<script>addEventListener("keydown", (event) => event.key === "Escape" && setTimeout(() =>
  event.defaultPrevented || parent.postMessage({ jsonrpc: "2.0", method: "${ESCAPE_PRESSED}" }, "*")))</script>`;

/** Lifts a dialog into the top layer, which no ancestor clips. It stays where it is in the DOM, so no frame reloads. */
export function fullscreen(mode: Signal<DisplayMode>): Behaviour<HTMLDialogElement> {
  return (dialog) => {
    const onClose = () => {
      if (!dialog.open) mode.value = "inline";
    };
    const onKeyDown = (event: KeyboardEvent) => {
      if (event.key !== "Escape" || !dialog.open) return;
      // Claimed, or the panel around the app would close too.
      event.preventDefault();
      mode.value = "inline";
    };
    dialog.addEventListener("close", onClose);
    dialog.addEventListener("keydown", onKeyDown);
    const stop = mode.subscribe((now) => {
      if (now === "fullscreen") return dialog.showModal();
      if (!dialog.open) return;
      dialog.close();
      // With the focus back in its frame, an app could take the person's leaving for a gesture, and return.
      dialog.focus({ preventScroll: true });
    });
    return () => {
      stop();
      dialog.removeEventListener("close", onClose);
      dialog.removeEventListener("keydown", onKeyDown);
    };
  };
}
