import type { FilePart, TextPart } from "ai";
import { escapeAppContext } from "../../protocol/context-prompt.ts";
import { getFileName, isText, type MediaPart } from "../../protocol/media-types.ts";
import type { WrappedModel } from "../providers.ts";

/** The URLs that a provider fetches by itself, by pattern of media type. */
export type SupportedUrls = Awaited<WrappedModel["supportedUrls"]>;

/** Replaces an attachment that is not sent, so that the model can tell the user and no message is left empty. */
export function createOmissionNote(filename: string | undefined, reason = "you cannot read it"): TextPart {
  const subject = filename ? `The attachment ${JSON.stringify(filename)}` : "An attachment";
  return { type: "text", text: escapeAppContext(`[${subject} was left out here, because ${reason}.]`) };
}

/** The SDK would read a URL in `data` as a URL, and "file-…" as a file in the developer's OpenAI account. */
function isBase64(data: string): boolean {
  return data !== "" && !/[^A-Za-z\d+/=\s]/.test(data);
}

function isSupportedUrl(url: URL, mediaType: string, supportedUrls: SupportedUrls): boolean {
  return Object.entries(supportedUrls).some(([typePattern, urlPatterns]) => {
    const [prefix = "", wildcard] = typePattern.split("*");
    const matchesType = wildcard === undefined ? mediaType === prefix : mediaType.startsWith(prefix);
    return matchesType && urlPatterns.some((pattern) => pattern.test(url.href));
  });
}

/** Returns the part's base64 or a URL that the provider fetches. The server itself fetches nothing. */
function resolveSource({ type, source }: MediaPart, urls: SupportedUrls): [data: string | URL, mediaType: string] | [] {
  if (source.type === "file") return [];
  const [header = "", dataUrlType] = /^data:([^;,]+)[^,]{0,256};base64,/.exec(source.value) ?? [];
  if (dataUrlType || source.type === "data") {
    const data = source.value.slice(header.length);
    return isBase64(data) ? [data, dataUrlType ?? (source.mimeType as string)] : [];
  }
  const url = URL.parse(source.value);
  if (!url) return [];
  const mediaType = source.mimeType ?? (url.pathname.endsWith(".pdf") ? "application/pdf" : `${type}/*`);
  return isSupportedUrl(url, mediaType, urls) ? [url, mediaType] : [];
}

/** Few providers accept a text file, and all accept its text. */
function inlineTextFile(base64: string, filename: string | undefined): TextPart {
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(Uint8Array.fromBase64(base64));
    const name = JSON.stringify(filename ?? "attachment");
    return { type: "text", text: escapeAppContext(`<file name=${name}>\n${text}\n</file>`) };
  } catch {
    return createOmissionNote(filename, "it is not UTF-8 text");
  }
}

export function convertMediaPart(part: MediaPart, urls: SupportedUrls): TextPart | FilePart {
  const filename = getFileName(part);
  const [data, mediaType = ""] = resolveSource(part, urls);
  if (!data) return createOmissionNote(filename);
  if (typeof data === "string" && isText(mediaType)) return inlineTextFile(data, filename);
  return { type: "file", data, mediaType, ...(filename && { filename }) };
}
