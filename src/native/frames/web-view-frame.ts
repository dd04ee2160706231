import type { ReadonlySignal } from "@preact/signals-core";
import type { Frame, FrameOptions, Port, Size } from "../../frame/frame.ts";
import { VitrineError } from "../../protocol/errors.ts";
import { randomId } from "../../protocol/random-id.ts";
import { type Palette, RADIUS } from "../styles/palette.ts";
import script from "./bridge.ts?script";
import type { FromPage, ToPage } from "./messages.ts";

export const BRIDGE_PAGE: string = `<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark"><style>html,body,iframe{display:block;width:100%;height:100%;margin:0;border:0}</style><body><script>${script}</script>`;

/** What a frame needs of the view that it is in. */
export interface Place {
  palette: ReadonlySignal<Palette>;
  size: ReadonlySignal<Size>;
  /** Runs a script in the page of the WebView, and in none of its frames. */
  inject(script: string): void;
}

/** A frame in a WebView that has loaded the bridge's page. Its content's origin is always opaque. */
export class WebViewFrame implements Frame {
  readonly device = {
    platform: "mobile",
    locale: Intl.DateTimeFormat().resolvedOptions().locale,
    touch: true,
    hover: false,
    canFillScreen: false,
  } as const;
  readonly #secret = randomId();
  readonly #place: Place;
  #options: FrameOptions | undefined;
  #isInUse = false;
  readonly #port: Port = {
    onmessage: null,
    postMessage: (data) => this.#send({ type: "port", data }),
    close() {
      this.onmessage = null;
    },
  };

  constructor(place: Place, options: FrameOptions) {
    const { html, domains, title, allow } = options;
    this.#place = place;
    this.#options = options;
    this.#send({ type: "open", secret: this.#secret, options: { html, domains, title, allow } });
  }

  /** Takes what was posted from within the WebView, by its page or by anything else. */
  receive(text: string): void {
    if (!text.startsWith(this.#secret)) return;
    const message: FromPage = JSON.parse(text.slice(this.#secret.length));
    if (message.type === "port") this.#port.onmessage?.(message as unknown as MessageEvent);
    else if (message.type === "load") this.#options?.onLoad?.();
    else if (message.type === "error") this.#options?.onError(new VitrineError("frame_failed", message.message));
    else {
      this.#isInUse = message.isInUse;
      this.#options?.onMessage(message.data, message.hasPort ? this.#port : undefined);
    }
  }

  isInUse(): boolean {
    return this.#isInUse;
  }

  post(data: unknown): void {
    this.#send({ type: "post", data });
  }

  watchTheme(listener: Parameters<Frame["watchTheme"]>[0]): () => void {
    return this.#place.palette.subscribe(({ scheme, primary: _, onPrimary: __, ...colors }) =>
      listener({ scheme, values: { ...colors, radius: `${RADIUS}px`, font: "system-ui, sans-serif" } }),
    );
  }

  watchSize(listener: (size: Size) => void): () => void {
    return this.#place.size.subscribe(listener);
  }

  /** A WebView goes with its view, so a farewell races that. */
  async close(farewell?: () => Promise<void>): Promise<void> {
    void farewell?.();
    this.#options = undefined;
  }

  /** As a string to parse, since in an object literal a key `__proto__` would mean something else. */
  #send(message: ToPage): void {
    this.#place.inject(`receive(JSON.parse(${JSON.stringify(JSON.stringify(message))})); true`);
  }
}
