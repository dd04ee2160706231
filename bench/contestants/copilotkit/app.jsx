import { CopilotChat, CopilotKitProvider, UseAgentUpdate, useAgent, useRenderTool } from "@copilotkit/react-core/v2";
import "@copilotkit/react-core/v2/styles.css";
import { createRoot } from "react-dom/client";
import { z } from "zod";
import { Table } from "../_shared/table.jsx";

function Extras() {
  useRenderTool(
    {
      name: "showTable",
      parameters: z.object({ rows: z.array(z.any()) }),
      render: ({ parameters }) => <Table rows={parameters.rows} />,
    },
    [],
  );
  const { agent } = useAgent({ updates: [UseAgentUpdate.OnStateChanged] });
  return <output style={{ position: "fixed" }}>{agent.state?.status?.label}</output>;
}

export const mount = (providerProps) =>
  createRoot(document.getElementById("root")).render(
    <CopilotKitProvider runtimeUrl="/runtime" enableInspector={false} {...providerProps}>
      {EXTRAS && <Extras />}
      <CopilotChat />
    </CopilotKitProvider>,
  );
