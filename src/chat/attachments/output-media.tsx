import { getFileName, type MediaPart } from "../../protocol/media-types.ts";
import { h } from "../../view/jsx.ts";
import type { ViewNode } from "../../view/nodes.ts";
import type { Conversation } from "../conversation.ts";
import { attachment, fileChip } from "./attachment.tsx";

/** The raster formats that browsers decode. SVG is left out, since it could run script once opened in its own tab. */
const IMAGE_TYPE = /^image\/(png|jpeg|gif|webp|avif)$/;

function renderPart(conversation: Conversation, part: MediaPart): ViewNode {
  const { source } = part;
  if (source.type !== "data" || part.type === "audio") return attachment(conversation, part);
  const fileName = getFileName(part);
  const name = fileName ?? conversation.chat.label("attachment");
  const url = `data:${source.mimeType};base64,${source.value}`;
  if (IMAGE_TYPE.test(source.mimeType)) return <img class="vt-output-image" src={url} alt={name} />;
  // With an empty `download`, the browser derives the extension from the media type.
  return (
    <a class="vt-output-file" href={url} download={fileName ?? ""}>
      {fileChip(name)}
    </a>
  );
}

/** Shows the files that a model generated or a tool returned. The caller must keep the node, which holds state. */
export function renderOutputMedia(conversation: Conversation, parts: readonly MediaPart[]): ViewNode {
  return <div class="vt-output-media">{parts.map((part) => renderPart(conversation, part))}</div>;
}
