import { pageSurfaceView } from "../chat/page-surface.tsx";
import type { ClientModel } from "../client/client.ts";
import { renderInto } from "../dom/render.ts";
import { VitrineError } from "../protocol/errors.ts";
import { Base, type VitrineChatElement } from "./chat-element.ts";
import { mountRenderer } from "./renderer.ts";

/**
 * `<vitrine-surface>` shows the A2UI surface with its `id` here instead of in the chat. It belongs to the chat that
 * `for` names, or else to the page's first, as that chat is set up when this is attached.
 *
 * @example <vitrine-surface id="dashboard" description="Beside the inbox"></vitrine-surface>
 */
export class VitrineSurfaceElement extends Base {
  #remove: (() => void) | undefined;

  connectedCallback(): void {
    // The chat may stand later in the page.
    if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", () => this.#draw());
    else queueMicrotask(() => this.#draw());
  }

  disconnectedCallback(): void {
    this.#remove?.();
    this.#remove = undefined;
  }

  #draw(): void {
    if (!this.isConnected || this.#remove) return;
    const target = this.getAttribute("for");
    const chat = (this.getRootNode() as ParentNode).querySelector<VitrineChatElement>(
      target ? `#${CSS.escape(target)}` : "vitrine-chat",
    );
    if (!chat) throw new VitrineError("invalid_config", "A <vitrine-surface> needs a <vitrine-chat> on its page.");
    const { agentId, threadId, labels } = chat.options;
    const settings = {
      id: this.id,
      description: this.getAttribute("description") ?? undefined,
      agentId: chat.getAttribute("agent-id") ?? agentId,
      threadId: chat.getAttribute("thread-id") ?? threadId,
      labels,
    };
    this.#remove = renderInto(
      this,
      pageSurfaceView(chat.client as ClientModel, () => settings),
      mountRenderer,
    );
  }
}
