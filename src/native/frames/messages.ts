// What the app and the page in its WebView say to each other, as JSON.
import type { FrameOptions } from "../../frame/frame.ts";

export type ToPage =
  | { type: "open"; secret: string; options: Pick<FrameOptions, "html" | "domains" | "title" | "allow"> }
  | { type: "post" | "port"; data: unknown };

export type FromPage =
  | { type: "message"; data: unknown; hasPort: boolean; isInUse: boolean }
  | { type: "port"; data: unknown }
  | { type: "load" }
  | { type: "error"; message: string };
