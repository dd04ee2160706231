import type { Signal } from "@preact/signals-core";
import { icon } from "../view/icon.tsx";
import { h } from "../view/jsx.ts";
import { listen } from "../view/listen.ts";
import type { ViewNode } from "../view/nodes.ts";
import type { MarkdownOptions } from "./options.ts";
import { blockedHost } from "./url-policy.ts";

interface ImageProps {
  src: string;
  alt: string;
  title: string | undefined;
  /** The addresses that the person has asked for. */
  consented: Signal<readonly string[]>;
  options: MarkdownOptions;
}

const PICTURE = "M4 5h16v14H4zM4 16l5-5 4 4 2-2 5 5M15 9h.01";

/** A badge is an image in a link, and asking for the image must not follow the link. */
const stayOnPage = listen({ click: (event) => event.preventDefault() });

/** An image, or a button in its place: an address can carry the conversation to whoever serves it. */
export function Image({ src, alt, title, consented, options }: ImageProps): ViewNode {
  const host = blockedHost(src, options.allowOrigins);
  if (!host || consented.value.includes(src))
    return <img class="vt-md-image" referrerPolicy="no-referrer" loading="lazy" src={src} alt={alt} title={title} />;
  const load = () => {
    consented.value = [...consented.value, src];
  };
  return (
    <button type="button" class="vt-md-blocked" title={alt || undefined} use={stayOnPage} onClick={load}>
      {icon(PICTURE)}
      {options.loadImageLabel(host)}
    </button>
  );
}
