// Runs in the inner frame, before any generated code. It feeds streamed HTML to the browser's own parser.
import { nextTask } from "../../protocol/next-task.ts";
import type { FromFrame, ToFrame } from "../messages.ts";
import { noticeInput, readFields, writeFields } from "./fields.ts";
import { Functions } from "./functions.ts";
import { followHeight } from "./height.ts";
import { Morph } from "./morph.ts";
import { Scripts } from "./scripts.ts";

/** How long a check waits for expressions that are still running. Some never end. */
const GRACE_MS = 500;

const BASE_STYLE = `*{box-sizing:border-box}html,body{height:auto!important}
html{background:var(--vitrine-background);color:var(--vitrine-foreground);font:15px/1.5 var(--vitrine-font);accent-color:var(--vitrine-accent)}
body{display:flow-root;margin:0;padding:16px}button,input,select,textarea{font:inherit}img,svg,canvas,video{max-width:100%}`;

const { port1: port, port2 } = new MessageChannel();
const tell = (message: FromFrame) => port.postMessage(message);
const replies = new Map<number, (reply: { value?: unknown; error?: string }) => void>();
const stylesheet = document.createElement("style");
const scripts = new Scripts((error) => tell({ type: "error", ...error }));
let calls = 0;
let afterInput = false;
let html = "";
let isStale = false;
let ours = new Set<Node>();
/** Resolves once the page is parsed and its functions are declared. */
let started: Promise<{ morph: Morph; functions: Functions }>;
let measure = () => {};
/** Each piece of script waits for the one before it. */
let queue: Promise<unknown>;

function call(name: string, args: unknown): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const id = calls++;
    tell({ type: "call", id, name, json: JSON.stringify(args ?? {}), afterInput });
    replies.set(id, ({ value, error }) => (error === undefined ? resolve(value) : reject(new Error(error))));
  });
}

/** Following a link would only replace the UI with the browser's error page. */
function onClick(event: MouseEvent): void {
  const href = (event.target as Element).closest?.("a[href]")?.getAttribute("href");
  if (href == null || event.defaultPrevented) return;
  event.preventDefault();
  if (href.startsWith("#")) document.getElementById(href.slice(1))?.scrollIntoView({ block: "nearest" });
  else tell({ type: "link", href });
}

function open(libraries: string[]): void {
  // This removes every listener of the window and the document, so ours come after it.
  document.open();
  document.write(`<!doctype html><head><style>${BASE_STYLE}</style>`);
  document.head.append(stylesheet);
  for (const type of ["pointerdown", "keydown", "click"]) {
    addEventListener(
      type,
      ({ isTrusted }) => {
        afterInput ||= isTrusted;
      },
      true,
    );
  }
  addEventListener("click", onClick);
  addEventListener(
    "submit",
    (event) => (event.target as HTMLFormElement).method === "dialog" || event.preventDefault(),
  );
  addEventListener("input", noticeInput, true);
  addEventListener("error", scripts.onError);
  addEventListener("unhandledrejection", ({ reason }) => scripts.onThrown(reason));
  addEventListener("pagehide", () => tell({ type: "left" }));
  queue = new Promise((resolve) => addEventListener("load", resolve));
  measure = followHeight((pixels) => tell({ type: "height", pixels }));
  for (const library of libraries) scripts.add(library, "library");
  ours = new Set(document.head.childNodes);
}

function then(step: () => unknown): void {
  queue = queue.then(step).catch(scripts.onThrown).then(measure);
}

function close(jsFunctions: string): void {
  started = new Promise((resolve) => {
    // At this moment the DOM is whole and DOMContentLoaded is still to come, so code that waits for it works too.
    const start = () => resolve({ morph: new Morph(html, ours), functions: new Functions(scripts, jsFunctions) });
    document.addEventListener("readystatechange", start, { once: true });
  });
  then(async () => (await started).functions.done);
  document.close();
}

async function edit(source: { html: string; jsFunctions: string }): Promise<void> {
  const { morph, functions } = await started;
  if (isStale) return;
  const change = morph.plan(source.html);
  // A new declaration may look for new markup, but markup must not change for code that does not even parse.
  const outcome = change ? functions.redefine(source.jsFunctions, change) : "stale";
  isStale = outcome === "stale";
  if (isStale) tell({ type: "stale", fields: readFields() });
  else measure();
}

/** Answers once all that has been sent has had its chance to throw. */
async function check(): Promise<void> {
  await started;
  await Promise.race([queue, new Promise((resolve) => setTimeout(resolve, GRACE_MS))]);
  // A rejection that nobody handles is reported in a task of its own.
  await nextTask();
  if (!isStale) tell({ type: "checked" });
}

port.onmessage = ({ data }: MessageEvent<ToFrame>) => {
  switch (data.type) {
    case "open":
      return open(data.libraries);
    case "html":
      html += data.text;
      return document.write(data.text);
    case "css":
      stylesheet.textContent = data.text;
      return;
    case "close":
      return close(data.jsFunctions);
    case "run":
      return then(() => scripts.run(data.code, `jsExpressions.${data.index}`).done);
    case "fill":
      return then(() => writeFields(data.fields));
    case "edit":
      return edit(data);
    case "check":
      return check();
    case "theme":
      for (const entry of Object.entries(data.properties)) document.documentElement.style.setProperty(...entry);
      return;
    case "reply":
      replies.get(data.id)?.(data);
      replies.delete(data.id);
  }
};

// A `then` would make the object look like a promise to whatever awaits it.
const remote = new Proxy(
  {},
  { get: (_, name) => (typeof name === "string" && name !== "then" ? (args: unknown) => call(name, args) : undefined) },
);
// No content policy covers WebRTC.
Object.assign(window, {
  Websandbox: { connection: { remote } },
  RTCPeerConnection: undefined,
  webkitRTCPeerConnection: undefined,
});
addEventListener("load", () => parent.postMessage("ready", "*", [port2]), { once: true });
