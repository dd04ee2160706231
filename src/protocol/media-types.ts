import { isObject } from "./json.ts";
import type { ContentPart } from "./types.ts";

export type MediaPart = Exclude<ContentPart, { type: "text" }>;

/** The type of the activity that shows a file which a model generated. Its content is `{ parts }`. */
export const GENERATED_FILE_ACTIVITY = "generated-file";

/** Whether a file of this type is text, which a model can be given as such. */
export const isText = (mimeType: string): boolean => /^text\/|^application\/json\s*(;|$)/.test(mimeType);

export function getMediaParts(content: string | readonly ContentPart[] | undefined): MediaPart[] {
  return typeof content === "object" ? content.filter((part) => part.type !== "text") : [];
}

export function getFileName({ metadata }: MediaPart): string | undefined {
  return isObject(metadata) && typeof metadata.filename === "string" ? metadata.filename : undefined;
}

export function getPartType(mimeType: string): MediaPart["type"] {
  return (/^(image|audio|video)\//.exec(mimeType)?.[1] ?? "document") as MediaPart["type"];
}

export function createMediaPart(base64: string, mimeType: string): MediaPart {
  return { type: getPartType(mimeType), source: { type: "data", value: base64, mimeType } };
}

function isContentPart(value: unknown): value is ContentPart {
  if (!isObject(value)) return false;
  const { type, text, source } = value;
  if (type === "text") return typeof text === "string";
  if (!["image", "audio", "video", "document"].includes(type as string) || !isObject(source)) return false;
  const isInline = source.type === "data" && typeof source.mimeType === "string";
  return (isInline || source.type === "url") && typeof source.value === "string";
}

/** Returns `value` as content parts if it is a media part, or a list of parts with at least one. */
export function parseContentParts(value: unknown): ContentPart[] | undefined {
  const parts: unknown[] = Array.isArray(value) ? value : [value];
  return parts.every(isContentPart) && getMediaParts(parts).length ? parts : undefined;
}
