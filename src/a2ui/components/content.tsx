import { markdownModule } from "../../markdown/lazy-markdown.ts";
import { blockedHost, imageUrl } from "../../markdown/url-policy.ts";
import { isObject } from "../../protocol/json.ts";
import { icon } from "../../view/icon.tsx";
import { h } from "../../view/jsx.ts";
import type { ViewNode } from "../../view/nodes.ts";
import type { ComponentView, Instance } from "../instance.ts";
import { toText } from "../resolve.ts";
import { iconNamed } from "./icons.ts";

/** A number or a sign at the start of a lone line is far more often a value than a list. */
const MARKUP = /[*_`[\n]|~~|^#+ |https?:\/\//;
/** A name, a hex code, or a function of numbers. Nothing that could fetch. */
const COLOUR = /^(#[\da-f]{3,8}|[a-z]+|(rgb|hsl|oklch)a?\([\d\s.,%/-]+\))$/i;

function prose(text: string, { environment }: Instance): ViewNode {
  markdownModule.load();
  const options = {
    allowOrigins: environment.allowOrigins(),
    codeBlock: ({ body }: { body: ViewNode }) => <div class="vt-code-block">{body}</div>,
    loadImageLabel: (host: string) => environment.label("loadImage", { host }),
  };
  return (
    markdownModule.get()?.markdown(() => ({ text, streaming: false }), options) ?? (markdownModule.hasFailed() && text)
  );
}

export const Text: ComponentView<{ text: unknown; variant?: string; color?: unknown }> = (
  { text, variant = "body", color },
  self,
) => {
  // Models choose a variant for its size, so its number says nothing of an outline, and would skip levels.
  const isHeading = /^h\d$/.test(variant);
  const words = isHeading ? toText(text).replace(/^#+ /, "") : toText(text);
  const style = COLOUR.test(toText(color)) ? { color } : undefined;
  return (
    <div class={`vt-a2-text vt-a2-${variant}`} {...(isHeading && { role: "heading", "aria-level": 2 })} style={style}>
      {MARKUP.test(words) ? prose(words, self) : words}
    </div>
  );
};

export const Code: ComponentView<{ code: unknown; language?: string }> = ({ code, language = "" }, self) => {
  const text = toText(code);
  const fence = "`".repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2) + 1);
  return <div class="vt-a2-text">{prose(`${fence}${language.replace(/[^\w+#-]/g, "")}\n${text}\n${fence}`, self)}</div>;
};

export const Icon: ComponentView<{ name: unknown }> = ({ name }) =>
  isObject(name) ? (
    <span class="vt-a2-icon vt-a2-filled">{icon(toText(name.svgPath))}</span>
  ) : (
    <span class="vt-a2-icon" data-icon={toText(name)}>
      {iconNamed(toText(name))}
    </span>
  );

/** Media, or in its place a button that names its host: an address can carry the conversation to whoever serves it. */
function media(
  url: unknown,
  self: Instance,
  look: { class: string; icon: string },
  draw: (src: string) => ViewNode,
): ViewNode {
  const { allowOrigins, label } = self.environment;
  const address = toText(url);
  if (/^data:(image|audio|video)\//.test(address)) return draw(address);
  const src = imageUrl(address);
  if (!src) return <div class={`vt-a2-blocked ${look.class}`}>{iconNamed(look.icon)}</div>;
  const consent = self.state("consent", "");
  const host = blockedHost(src, allowOrigins());
  if (!host || consent.value === src) return draw(src);
  const words = label(look.icon === "photo" ? "loadImage" : "loadMedia", { host });
  const load = () => {
    consent.value = src;
  };
  return (
    <button class={`vt-a2-blocked ${look.class}`} type="button" title={words} aria-label={words} onClick={load}>
      {iconNamed(look.icon)}
      <span class="vt-a2-host">{host}</span>
    </button>
  );
}

export const Image: ComponentView<{ url: unknown; description?: unknown; fit?: string; variant?: string }> = (
  { url, description, fit = "fill", variant = "mediumFeature" },
  self,
) => {
  const look = { class: `vt-a2-image vt-a2-${variant}`, icon: "photo" };
  const style = { objectFit: fit === "scaleDown" ? "scale-down" : fit };
  return media(url, self, look, (src) => (
    <img class={look.class} referrerPolicy="no-referrer" src={src} alt={toText(description)} style={style} />
  ));
};

export const Video: ComponentView<{ url: unknown }> = ({ url }, self) =>
  media(url, self, { class: "vt-a2-video", icon: "play" }, (src) => (
    // biome-ignore lint/a11y/useMediaCaption: A2UI has no property for captions
    <video class="vt-a2-video" src={src} controls preload="metadata" />
  ));

export const AudioPlayer: ComponentView<{ url: unknown; description?: unknown }> = ({ url, description }, self) => (
  <div class="vt-a2-field">
    {description != null && <span class="vt-a2-label">{toText(description)}</span>}
    {media(url, self, { class: "vt-a2-audio", icon: "volumeUp" }, (src) => (
      // biome-ignore lint/a11y/useMediaCaption: A2UI has no property for captions
      <audio class="vt-a2-audio" src={src} controls preload="metadata" aria-label={toText(description) || undefined} />
    ))}
  </div>
);
