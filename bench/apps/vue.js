import * as vitrine from "vitrine/vue";
import "vitrine/styles.css";
import { createApp, h } from "vue";

const CELLS = ["id", "name", "note", "total", "tag"];
const Row = {
  props: CELLS,
  setup: (row) => () =>
    h(
      "tr",
      CELLS.map((cell) => h("td", row[cell])),
    ),
};
const table = ({ args: { rows = [] } }) =>
  h(
    "table",
    { style: "table-layout: fixed; width: 100%" },
    h(
      "tbody",
      rows.map((row) => h(Row, row)),
    ),
  );

export function mount(host, { provider, chat, tools = [] }) {
  const app = createApp({
    setup() {
      vitrine.useRenderToolCall({ name: "showTable", render: table });
      vitrine.useComponent({ name: "card", render: ({ title }) => h("h3", title) });
      for (const tool of tools) vitrine.useFrontendTool(tool);
      const label = vitrine.useAgentState((state) => state?.status?.label);
      return () => [h("output", { style: "position: fixed" }, label.value), h(vitrine.CopilotChat, chat)];
    },
  });
  app.use(vitrine.copilot, provider).mount(host);
  return () => app.unmount();
}
