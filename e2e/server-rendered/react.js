import { createElement as h } from "react";
import { hydrateRoot } from "react-dom/client";
import * as vitrine from "vitrine/react";
import { useRegistrations } from "./hooks.js";

function Summary() {
  const { messages, threadId } = vitrine.useAgent();
  const count = vitrine.useAgentState((state) => state.count);
  const ids = [threadId, vitrine.useThreads().currentId, vitrine.useAgent({ threadId: "given" }).threadId];
  return [
    h("output", { key: "values" }, `${messages.length} messages, count ${count}`),
    h("data", { key: "ids" }, ids.join()),
  ];
}

/** The hooks and views that the hydrated app does not use. */
function RemainingApi() {
  vitrine.useClient().thread().status.get();
  useRegistrations(vitrine);
  return h("div", null, h(vitrine.CopilotChat), h(vitrine.CopilotPopup), h(vitrine.A2UISurface, { id: "surface" }));
}

const createApp = (client, children) =>
  h(vitrine.CopilotProvider, { client }, h(Summary), h(vitrine.CopilotSidebar, { suggestions: ["Hi"] }), children);

export async function toHtml(client, { usesWholeApi } = {}) {
  return (await import("react-dom/server")).renderToString(createApp(client, usesWholeApi && h(RemainingApi)));
}
export const hydrate = (client, root) => hydrateRoot(root, createApp(client));
