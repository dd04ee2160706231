import { signal } from "@preact/signals-core";
import { chatView } from "../chat/chat.tsx";
import type { PanelOptions, PartName, Parts } from "../chat/options.ts";
import { type Client, type ClientModel, clientFor } from "../client/client.ts";
import type { ClientOptions } from "../client/options.ts";
import { renderInto } from "../dom/render.ts";
import { mountRenderer, type Renderer } from "./renderer.ts";

export interface ChatElementOptions extends Omit<PanelOptions, "onOpenChange">, ClientOptions {
  /** Replacements, by part. `children` is the standard part, to wrap or to ignore. */
  components?: { [Name in PartName]?: Renderer<Parts[Name] & { children: HTMLElement }> | undefined } | undefined;
}

const ATTRIBUTES = {
  "runtime-url": "runtimeUrl",
  "agent-url": "agentUrl",
  "agent-id": "agentId",
  "thread-id": "threadId",
  theme: "theme",
  locale: "locale",
};

/** A server has no DOM, and may import this all the same. */
export const Base: typeof HTMLElement = globalThis.HTMLElement ?? class {};

/**
 * `<vitrine-chat>`. It draws into the page's own DOM, so the page's styles reach the components inside it. A sidebar or
 * popup dispatches `openchange`, whose `detail` says whether it is open.
 *
 * @example <vitrine-chat runtime-url="/api/copilot" layout="popup"></vitrine-chat>
 */
export class VitrineChatElement extends Base {
  static readonly observedAttributes: string[] = [...Object.keys(ATTRIBUTES), "layout"];

  #options: ChatElementOptions = {};
  #given: Client | undefined;
  #client: ClientModel | undefined;
  readonly #settings = signal<PanelOptions>({});
  #shown: { client: ClientModel; layout: string; remove(): void } | undefined;

  /** Every option of a client and of a chat. An attribute wins over its option. */
  get options(): ChatElementOptions {
    return this.#options;
  }

  set options(options: ChatElementOptions) {
    this.#options = options;
    this.attributeChangedCallback();
  }

  /** The client to add tools to. Another URL makes a new one; set this to share one between elements. */
  get client(): Client {
    this.#client = clientFor({ ...this.#merged, client: this.#given }, this.#client);
    return this.#client;
  }

  set client(client: Client) {
    this.#given = client;
    this.attributeChangedCallback();
  }

  connectedCallback(): void {
    // A property that was set before the element was defined hides the accessor.
    for (const name of ["options", "client"] as const) {
      if (!Object.hasOwn(this, name)) continue;
      const value = this[name];
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
    this.attributeChangedCallback();
  }

  disconnectedCallback(): void {
    this.#shown?.remove();
    this.#shown = undefined;
  }

  attributeChangedCallback(): void {
    // Frameworks set attributes and properties one by one, and some only after they attach the element.
    queueMicrotask(() => this.isConnected && this.#draw());
  }

  get #merged(): ChatElementOptions {
    const set = Object.entries(ATTRIBUTES).filter(([attribute]) => this.hasAttribute(attribute));
    return {
      ...this.#options,
      ...Object.fromEntries(set.map(([attribute, name]) => [name, this.getAttribute(attribute)])),
    };
  }

  #draw(): void {
    const options = this.#merged;
    if (!this.#given && !options.runtimeUrl && !options.agentUrl) return;
    const client = this.client as ClientModel;
    const layout = (["sidebar", "popup"] as const).find((name) => name === this.getAttribute("layout")) ?? "inline";
    this.#settings.value = {
      ...options,
      onOpenChange: (detail) => this.dispatchEvent(new CustomEvent("openchange", { detail })),
    };
    if (this.#shown?.client === client && this.#shown.layout === layout) return;
    this.#shown?.remove();
    this.#shown = {
      client,
      layout,
      remove: renderInto(
        this,
        chatView(client, layout, () => this.#settings.value),
        mountRenderer,
      ),
    };
  }
}
