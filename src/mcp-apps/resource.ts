import { DOMAIN_LISTS, type FrameDomains, isSource } from "../frame/policy.ts";
import { fromBase64 } from "../protocol/base64.ts";
import { VitrineError } from "../protocol/errors.ts";
import { isObject, type JsonObject } from "../protocol/json.ts";
import type { AskServer } from "./app-server.ts";

/** An app's document, and what its server asks of the host for it. */
export interface AppResource {
  html: string;
  csp: FrameDomains;
  permissions: JsonObject;
  /** The same permissions, as an iframe's `allow`. */
  allow: string;
  bordered: boolean;
  displayModes: unknown;
}

const MIME_TYPE = /^text\/html\s*;(.*;)?\s*profile="?mcp-app"?\s*(;|$)/i;
const FEATURES = {
  camera: "camera",
  microphone: "microphone",
  geolocation: "geolocation",
  clipboardWrite: "clipboard-write",
};

const fields = (value: unknown): JsonObject => (isObject(value) ? value : {});
const items = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const decode = (base64: string) => new TextDecoder().decode(fromBase64(base64));

export async function readResource(ask: AskServer, uri: string): Promise<AppResource> {
  const { contents } = await ask("resources/read", { uri });
  const { text, blob, _meta } = fields(items(contents).find((item) => MIME_TYPE.test(String(fields(item).mimeType))));
  const html = typeof blob === "string" ? decode(blob) : text;
  if (typeof html !== "string")
    throw new VitrineError("mcp_error", `${uri} has no text or blob of the type text/html;profile=mcp-app.`);

  const ui = fields(fields(_meta).ui);
  const granted = Object.entries(FEATURES).filter(([name]) => fields(ui.permissions)[name]);
  return {
    html,
    csp: Object.fromEntries(DOMAIN_LISTS.map((name) => [name, items(fields(ui.csp)[name]).filter(isSource)])),
    permissions: Object.fromEntries(granted.map(([name]) => [name, {}])),
    // No origin can be named for an opaque frame. Frames inside the app get a feature only if it passes that on.
    allow: granted.map(([, feature]) => `${feature} *`).join("; "),
    bordered: ui.prefersBorder !== false,
    displayModes: ui.availableDisplayModes,
  };
}
