import * as vitrine from "vitrine/vue";
import { createSSRApp, h } from "vue";
import { useRegistrations } from "./hooks.js";

/** The composables and views that the hydrated app does not use. */
const RemainingApi = {
  setup() {
    vitrine.useClient().value.thread().status.get();
    useRegistrations(vitrine);
    return () => [h(vitrine.CopilotChat), h(vitrine.CopilotPopup), h(vitrine.A2UISurface, { id: "surface" })];
  },
};

const App = {
  props: ["usesWholeApi"],
  setup(props) {
    const { messages, threadId } = vitrine.useAgent();
    const count = vitrine.useAgentState((state) => state.count);
    const threads = vitrine.useThreads();
    const given = vitrine.useAgent({ threadId: "given" });
    return () => [
      h("output", `${messages.value.length} messages, count ${count.value}`),
      h("data", [threadId.value, threads.value.currentId, given.threadId.value].join()),
      h(vitrine.CopilotSidebar, { suggestions: ["Hi"] }),
      props.usesWholeApi && h(RemainingApi),
    ];
  },
};

const createApp = (client, props) => createSSRApp(App, props).use(vitrine.copilot, { client });

export const toHtml = async (client, props) =>
  (await import("vue/server-renderer")).renderToString(createApp(client, props));
export const hydrate = (client, root) => createApp(client).mount(root);
