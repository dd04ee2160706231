// Each file here mounts the same app through one of Vitrine's interfaces, and returns how to unmount it.
import { createRoot } from "react-dom/client";
import * as vitrine from "vitrine/react";
import "vitrine/styles.css";
import { Table } from "../contestants/_shared/table.jsx";

function Extras() {
  vitrine.useRenderToolCall({ name: "showTable", render: ({ args }) => <Table rows={args.rows} /> });
  vitrine.useComponent({ name: "card", render: ({ title }) => <h3>{title}</h3> });
  return <output style={{ position: "fixed" }}>{vitrine.useAgentState((state) => state?.status?.label)}</output>;
}

const Tool = ({ tool }) => vitrine.useFrontendTool(tool);

export function mount(host, { provider, chat, tools = [] }) {
  const root = createRoot(host);
  root.render(
    <vitrine.CopilotProvider {...provider}>
      <Extras />
      {tools.map((tool) => (
        <Tool key={tool.name} tool={tool} />
      ))}
      <vitrine.CopilotChat {...chat} />
    </vitrine.CopilotProvider>,
  );
  return () => root.unmount();
}
