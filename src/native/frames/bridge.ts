// Runs in a WebView, as the page around the same two frames that a browser gets. It passes messages both ways.
import type { Frame, Port } from "../../frame/frame.ts";
import { openFrame } from "../../frame/iframe.ts";
import type { FromPage, ToPage } from "./messages.ts";

declare const ReactNativeWebView: { postMessage(text: string): void };

let frame: Frame | undefined;
let port: Port | undefined;

function open({ secret, options }: ToPage & { type: "open" }): Frame {
  // A WebView lets every frame post to the app. Only this page knows the secret.
  const tell = (message: FromPage) => ReactNativeWebView.postMessage(secret + JSON.stringify(message));
  return openFrame(document.body, {
    ...options,
    onMessage(data, given) {
      const hasPort = given !== undefined && !port;
      if (hasPort) port = Object.assign(given, { onmessage: ({ data }: MessageEvent) => tell({ type: "port", data }) });
      tell({ type: "message", data, hasPort, isInUse: frame?.isInUse() === true });
    },
    onLoad: () => tell({ type: "load" }),
    onError: ({ message }) => tell({ type: "error", message }),
  });
}

function receive(message: ToPage): void {
  if (message.type === "open") frame ??= open(message);
  else if (message.type === "post") frame?.post(message.data);
  else port?.postMessage(message.data);
}

Object.assign(window, { receive });
