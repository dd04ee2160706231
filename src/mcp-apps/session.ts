import { effect, signal } from "@preact/signals-core";
import type { Frame, FrameOptions, Size } from "../frame/frame.ts";
import { linkUrl } from "../markdown/url-policy.ts";
import type { JsonObject } from "../protocol/json.ts";
import { VERSION } from "../protocol/version.ts";
import type { AppModel } from "./app-model.ts";
import { ESCAPE_PRESSED, ESCAPE_RELAY } from "./fullscreen.ts";
import { changesIn, deviceContext, layoutContext, themeContext } from "./host-context.ts";
import { narrate } from "./progress.ts";
import type { AppResource } from "./resource.ts";
import { type Methods, Rpc } from "./rpc.ts";

const APPS_VERSION = "2026-01-26";
/** How long an app gets to answer `ui/resource-teardown`. */
const TEARDOWN_MS = 1000;

const outcome = (done: boolean) => (done ? {} : { isError: true });

/** One showing of an app: its frame, and the protocol from `ui/initialize` to teardown. */
export class Session {
  readonly #app: AppModel;
  readonly #resource: AppResource;
  readonly #frame: Frame;
  readonly #rpc: Rpc;
  readonly #context = signal<JsonObject>({});
  readonly #stops: (() => void)[];
  /** The context as the app knows it, from `ui/initialize` on. */
  #told: JsonObject | undefined;
  #mayFillScreen = false;
  #closed = false;
  #stopTelling: (() => void) | undefined;
  #stopInforming: (() => void) | undefined;

  constructor(app: AppModel, resource: AppResource, open: (options: FrameOptions) => Frame) {
    this.#app = app;
    this.#resource = resource;
    this.#rpc = new Rpc((message) => this.#frame.post(message), this.#methods());
    this.#frame = open({
      ...app.source.placement,
      html: resource.html + ESCAPE_RELAY,
      domains: resource.csp,
      allow: resource.allow,
      title: app.source.title,
      onMessage: (data) => void this.#rpc.receive(data),
      onLoad: app.loaded,
      onError: app.fail,
    });
    this.#update(deviceContext(this.#frame.device));
    const size = signal<Size | undefined>(undefined);
    this.#stops = [
      this.#frame.watchTheme((theme) => this.#update(themeContext(theme))),
      this.#frame.watchSize((now) => {
        size.value = now;
        // A dialog that is hidden with its panel would leave the page inert, with no way out.
        if (!now.width) app.exitFullscreen();
      }),
      effect(() => void (size.value?.width && this.#update(layoutContext(app.displayMode.value, size.value)))),
    ];
  }

  /** Call it before its place leaves the screen, which would end the app unwarned. */
  close(): Promise<void> {
    this.#closed = true;
    for (const stop of [...this.#stops, this.#stopTelling, this.#stopInforming]) stop?.();
    return this.#frame.close(this.#stopTelling && (() => this.#rpc.request("ui/resource-teardown", TEARDOWN_MS)));
  }

  #methods(): Methods {
    const { ask, height, displayMode, source } = this.#app;
    const { voice } = source;
    return {
      ping() {},
      "ui/initialize": (params) => this.#initialize(params),
      "ui/notifications/initialized": () => this.#startTelling(),
      "tools/call": ({ name, arguments: args }) => ask("tools/call", { name, arguments: args }),
      "resources/read": ({ uri }) => ask("resources/read", { uri }),
      "notifications/message": (params) => ask("notifications/message", params),
      "ui/message": (params) => outcome(!this.#closed && voice.send(params, this.#frame.isInUse())),
      "ui/open-link": ({ url }) => {
        const href = this.#frame.isInUse() && typeof url === "string" && linkUrl(url);
        if (href) source.openLink(href);
        return outcome(Boolean(href));
      },
      "ui/update-model-context": (params) => {
        if (this.#closed) return;
        const stop = voice.inform(params);
        this.#stopInforming?.();
        this.#stopInforming = stop;
      },
      "ui/request-display-mode": ({ mode }) => {
        const granted = mode === "inline" || (mode === "fullscreen" && this.#mayFillScreen && this.#frame.isInUse());
        if (granted && !this.#closed) displayMode.value = mode;
        return { mode: displayMode.peek() };
      },
      "ui/notifications/size-changed": (size) => {
        if (!this.#closed && displayMode.peek() === "inline") height.report(size.height);
      },
      [ESCAPE_PRESSED]: this.#app.exitFullscreen,
    };
  }

  #initialize({ appCapabilities }: { appCapabilities?: { availableDisplayModes?: unknown } }): JsonObject {
    const { csp, permissions, displayModes } = this.#resource;
    const declared = appCapabilities?.availableDisplayModes ?? displayModes;
    this.#mayFillScreen =
      this.#frame.device.canFillScreen && Array.isArray(declared) && declared.includes("fullscreen");
    // An app that reloads itself starts over.
    this.#stopTelling?.();
    this.#stopTelling = undefined;
    this.#told = this.#context.peek();
    return {
      protocolVersion: APPS_VERSION,
      hostInfo: { name: "Vitrine", version: VERSION },
      hostCapabilities: {
        openLinks: {},
        serverTools: {},
        serverResources: {},
        logging: {},
        message: { text: {} },
        updateModelContext: { text: {}, structuredContent: {} },
        sandbox: { csp, permissions },
      },
      hostContext: this.#told,
    };
  }

  #startTelling(): void {
    if (!this.#told || this.#stopTelling || this.#closed) return;
    const tell = (name: string, params: JsonObject) => this.#rpc.notify(`ui/notifications/${name}`, params);
    const stopContext = this.#context.subscribe((context) => {
      const changes = changesIn(context, this.#told ?? {});
      this.#told = context;
      if (changes) tell("host-context-changed", changes);
    });
    const stopCall = narrate(this.#app.source.progress, tell);
    this.#stopTelling = () => {
      stopContext();
      stopCall();
    };
  }

  #update(changes: JsonObject): void {
    this.#context.value = { ...this.#context.peek(), ...changes };
  }
}
