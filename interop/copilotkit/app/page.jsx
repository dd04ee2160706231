// An app on CopilotKit's own React client.
import { CopilotChat, CopilotKitProvider, useFrontendTool, useThreads } from "@copilotkit/react-core/v2";
import "@copilotkit/react-core/v2/styles.css";
import { createRoot } from "react-dom/client";
import { z } from "zod";

function App() {
  useFrontendTool({
    name: "add",
    parameters: z.object({ a: z.number(), b: z.number() }),
    handler: async ({ a, b }) => a + b,
    render: ({ status, result }) => <p data-testid="add">{`${status} ${result}`}</p>,
  });
  const { threads, renameThread, archiveThread } = useThreads({ agentId: "default", includeArchived: true });
  return (
    <>
      {threads.map(({ id, name, archived }) => (
        <button key={id} type="button" onClick={() => renameThread(id, "Renamed").then(() => archiveThread(id))}>
          {archived ? "Archived" : "Thread"}: {name}
        </button>
      ))}
      <CopilotChat threadId="t" />
    </>
  );
}

createRoot(document.getElementById("root")).render(
  <CopilotKitProvider
    runtimeUrl="/api/copilot"
    useSingleEndpoint={location.search === "?single"}
    enableInspector={false}
  >
    <App />
  </CopilotKitProvider>,
);
