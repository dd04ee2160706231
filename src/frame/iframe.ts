import { VitrineError } from "../protocol/errors.ts";
import type { Frame, FrameOptions } from "./frame.ts";
import { OPAQUE, PROXY_READY, RESOURCE_READY } from "./handshake.ts";
import { OUTER_PAGE } from "./outer-page.ts";
import { contentPolicy } from "./policy.ts";
import { watchTheme } from "./theme.ts";

/** How long the outer page gets to speak once it has loaded. */
const START_MS = 5000;

/** Shows untrusted content in `host`, inside two nested frames, until it is closed. */
export function openFrame(host: HTMLElement, options: FrameOptions): Frame {
  const { html, domains, title, url, keepOrigin, allow = "" } = options;
  const origin = keepOrigin ? new URL(url ?? "", location.href).origin : "null";
  if (origin === location.origin && keepOrigin) {
    throw new VitrineError("invalid_config", "A frame may keep its origin only if that is not the page's own.");
  }
  const sandbox = keepOrigin ? `${OPAQUE} allow-same-origin` : OPAQUE;
  const element = document.createElement("iframe");
  Object.assign(
    element,
    { className: "vt-iframe", sandbox, allow, title },
    url ? { src: url } : { srcdoc: OUTER_PAGE },
  );
  const post = (message: unknown) => element.contentWindow?.postMessage(message, keepOrigin ? origin : "*");

  let started = false;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const fail = () => {
    const cause = url
      ? `Check that ${url} loads, and that the page's frame-src allows it.`
      : "A page that forbids inline scripts needs a runtime, or a frameUrl.";
    if (!started) options.onError(new VitrineError("frame_failed", `The frame did not start. ${cause}`));
  };
  const onMessage = (event: MessageEvent) => {
    if (!event.source || event.source !== element.contentWindow || event.origin !== origin) return;
    if (event.data?.method !== PROXY_READY) return options.onMessage(event.data, event.ports[0]);
    started = true;
    post({
      jsonrpc: "2.0",
      method: RESOURCE_READY,
      params: { html, sandbox, csp: domains, policy: contentPolicy(domains), allow },
    });
  };
  element.addEventListener("load", () => {
    timer ??= setTimeout(fail, START_MS);
    options.onLoad?.();
  });
  addEventListener("message", onMessage);
  host.append(element);

  return {
    get device() {
      const [touch, hover] = [navigator.maxTouchPoints > 0, matchMedia("(hover: hover)").matches];
      return { platform: "web" as const, locale: navigator.language, touch, hover, canFillScreen: true };
    },
    // A gesture in a frame activates the page around it too.
    isInUse: () =>
      (host.getRootNode() as Document | ShadowRoot).activeElement === element && navigator.userActivation.isActive,
    post,
    watchTheme: (listener) =>
      watchTheme(host, (theme) => {
        // This is what `prefers-color-scheme` means inside, for content that goes by that alone.
        element.style.colorScheme = theme.scheme;
        listener(theme);
      }),
    watchSize(listener) {
      const measure = () => listener({ width: host.clientWidth, height: host.clientHeight });
      const observer = new ResizeObserver(measure);
      observer.observe(host);
      measure();
      return () => observer.disconnect();
    },
    async close(farewell) {
      const holder = Object.assign(document.createElement("div"), { hidden: true });
      if (farewell && element.isConnected) {
        // Any other way to move a frame reloads it. Where a browser lacks this one, the farewell races the removal.
        document.body.appendChild(holder).moveBefore?.(element, null);
        await farewell();
      }
      clearTimeout(timer);
      removeEventListener("message", onMessage);
      element.remove();
      holder.remove();
    },
  };
}
