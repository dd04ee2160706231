import type { CallToolResult } from "@modelcontextprotocol/client";
import { resultText } from "../protocol/tool-results.ts";

/** The text of a result. Media is named only if the result has nothing else. */
export function textFor({ content = [], structuredContent, isError }: CallToolResult): string {
  const texts = content.flatMap((block) => {
    if (block.type === "resource_link") return block.uri;
    if (block.type === "resource") return "text" in block.resource ? block.resource.text : block.resource.uri;
    return block.type === "text" ? block.text : [];
  });
  const text = texts.filter(Boolean).join("\n");
  if (text) return text;
  if (structuredContent !== undefined) return resultText(structuredContent);
  const media = content.flatMap((block) => ("mimeType" in block ? `[${block.mimeType} omitted]` : []));
  return media.join("\n") || (isError ? "The tool failed." : resultText(undefined));
}
