import { VitrineChatElement } from "./chat-element.ts";
import { VitrineSurfaceElement } from "./surface-element.ts";

export type { InterruptProps, RenderProps, ResponseProps } from "../client/definitions.ts";
export type { ChatElementOptions } from "./chat-element.ts";
export type { Renderer, RendererPlace } from "./renderer.ts";
export { VitrineChatElement, VitrineSurfaceElement };

declare global {
  interface HTMLElementTagNameMap {
    "vitrine-chat": VitrineChatElement;
    "vitrine-surface": VitrineSurfaceElement;
  }
}

for (const [name, element] of Object.entries({
  "vitrine-chat": VitrineChatElement,
  "vitrine-surface": VitrineSurfaceElement,
})) {
  if (globalThis.customElements && !customElements.get(name)) customElements.define(name, element);
}
