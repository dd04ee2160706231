// The one-file build for a <script> tag: the element, its stylesheet, and the client as the global `Vitrine`.
export * from "../client/index.ts";
export * from "./index.ts";

/** The build puts the stylesheet here. */
declare const STYLES: string;

// First in the head, so that the page's own rules win.
document.head.prepend(Object.assign(document.createElement("style"), { textContent: STYLES }));
