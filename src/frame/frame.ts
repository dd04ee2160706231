import type { VitrineError } from "../protocol/errors.ts";
import type { FrameDomains } from "./policy.ts";
import type { Theme } from "./theme.ts";

/** What the content of a frame talks through once it has one. */
export interface Port {
  onmessage: ((event: MessageEvent) => void) | null;
  postMessage(message: unknown): void;
  close(): void;
}

export interface FrameOptions {
  /** The content's whole document. */
  html: string;
  domains: FrameDomains;
  /** The frame's accessible name. */
  title: string;
  /** Where the outer page is served. Without it the page is a `srcdoc`, which inherits the host's own policy. */
  url?: string | undefined;
  /** Lets the content keep the origin of `url`, which must not be the host's. Default: an opaque origin. */
  keepOrigin?: boolean | undefined;
  /** A permissions policy, as for an iframe's `allow`. */
  allow?: string | undefined;
  /** Hears what the content posts to its parent. No other window's messages get here. */
  onMessage(data: unknown, port: Port | undefined): void;
  onLoad?(): void;
  /** The outer page did not start. */
  onError(error: VitrineError): void;
}

export interface Size {
  width: number;
  height: number;
}

/** Untrusted content on screen: in a page or, on React Native, in a WebView. Each `watch` returns how to stop it. */
export interface Frame {
  readonly device: {
    platform: "web" | "mobile";
    locale: string;
    touch: boolean;
    hover: boolean;
    canFillScreen: boolean;
  };
  /** Whether a person has just clicked or typed in it. */
  isInUse(): boolean;
  post(message: unknown): void;
  watchTheme(listener: (theme: Theme) => void): () => void;
  watchSize(listener: (size: Size) => void): () => void;
  /** Call it before its place leaves the screen. The content lasts, where it can, until `farewell` has settled. */
  close(farewell?: () => Promise<void>): Promise<void>;
}

/** Uses one place for frames, until the returned function is called. */
export type WithFrame = (open: (options: FrameOptions) => Frame) => () => void;
