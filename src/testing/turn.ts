import { splitAppContext } from "../protocol/context-prompt.ts";
import { resultText } from "../protocol/tool-results.ts";
import type { CallOptions } from "./model-spec.ts";

/** What a scripted model was asked in one call. */
export interface Turn {
  /** The text of the latest user message. */
  userText: string;
  /** The results since that message, in order. */
  toolResults: { name: string; result: string; failed: boolean }[];
  /** The names of the tools on offer. */
  tools: string[];
  system: string;
  /** The app's context and the shared state as the model reads them: their first values, then each change. */
  context: string;
  /** The whole prompt, as a provider gets it. */
  prompt: CallOptions["prompt"];
}

type PromptMessage = Turn["prompt"][number];
type Output = Extract<PromptMessage["content"][number], { type: "tool-result" }>["output"];

function listTexts(parts: readonly { type: string; text?: string }[]): string[] {
  return parts.flatMap((part) => part.text ?? []);
}

function getOutputText(output: Output): string {
  if (output.type === "content") return listTexts(output.value).join("\n");
  return output.type === "execution-denied" ? (output.reason ?? "") : resultText(output.value);
}

function listResults(message: PromptMessage): Turn["toolResults"] {
  if (message.role !== "tool") return [];
  return message.content
    .filter((part) => part.type === "tool-result")
    .map(({ toolName, output }) => ({
      name: toolName,
      result: getOutputText(output),
      failed: output.type.startsWith("error") || output.type === "execution-denied",
    }));
}

export function createTurn({ prompt, tools = [] }: CallOptions): Turn {
  const userMessage = prompt.findLast((message) => message.role === "user");
  const inputs = prompt.flatMap((message) =>
    message.role === "user" ? listTexts(message.content) : listResults(message).map(({ result }) => result),
  );
  const results = prompt.slice(userMessage ? prompt.indexOf(userMessage) : 0).flatMap(listResults);
  return {
    userText: listTexts(userMessage?.content ?? [])
      .flatMap((text) => splitAppContext(text).text || [])
      .join("\n"),
    toolResults: results.map((result) => ({ ...result, result: splitAppContext(result.result).text })),
    tools: tools.map(({ name }) => name),
    system: prompt.flatMap((message) => (message.role === "system" ? message.content : [])).join("\n\n"),
    context: inputs.flatMap((text) => splitAppContext(text).elements).join("\n"),
    prompt,
  };
}
