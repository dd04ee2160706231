// An app as it is written for CopilotKit. Only the imports have changed. It is type-checked, and run in Chromium.
import { useState } from "react";
import { createRoot } from "react-dom/client";
import {
  CopilotChat,
  CopilotKitProvider,
  CopilotPopup,
  CopilotSidebar,
  useAgent,
  useCopilotAction,
  useFrontendTool,
  useHumanInTheLoop,
  useRenderToolCall,
} from "vitrine/react";
import { createA2UIMessageRenderer } from "vitrine/react/a2ui";
import { z } from "zod";

const theme = {
  Gauge: ({ levels, zoomable }: { levels?: number[]; zoomable?: boolean }) => {
    const [zoom, setZoom] = useState(1);
    return (
      <button type="button" disabled={!zoomable} onClick={() => setZoom(zoom + 1)}>
        {levels?.join(" ")} at {zoom}
      </button>
    );
  },
};
const A2UIRenderer = createA2UIMessageRenderer({ theme });

function Actions() {
  useCopilotAction({
    name: "cancelBerth",
    parameters: [{ name: "berthId", type: "string" }],
    renderAndWaitForResponse: ({ args, status, respond }) => {
      if (status === "inProgress") return <i>Preparing</i>;
      if (status !== "executing") return <div>Settled</div>;
      return (
        <button type="button" onClick={() => respond("released")}>
          Cancel berth {args.berthId}
        </button>
      );
    },
  });
  useCopilotAction({
    name: "flag_handler",
    parameters: z.object({ colour: z.string() }),
    handler: async ({ colour }) => `Hoisted ${colour}`,
    render: () => null,
  });
  useCopilotAction({ name: "flag_enabled", available: "enabled", handler: () => "Up" });
  useCopilotAction({ name: "flag_remote", available: "remote", handler: () => "Up" });
  useCopilotAction({
    name: "flag_frontend",
    available: "frontend",
    render: ({ result }) => <samp>frontend {result}</samp>,
  });
  useCopilotAction({
    name: "flag_disabled",
    available: "disabled",
    render: ({ result }) => <samp>disabled {result}</samp>,
  });
  useCopilotAction({ name: "*", render: ({ name }) => <samp>any: {name}</samp> });
  return null;
}

function Hooks() {
  useFrontendTool({
    name: "get_tide",
    description: "Gets the next high tide",
    parameters: z.object({ port: z.string() }),
    handler: async ({ port }) => ({ port, hour: 9 }),
    render: ({ status, args, result }) => {
      if (status !== "complete" || !result) return <i>Looking up {args?.port}</i>;
      const { port, hour } = JSON.parse(result);
      return <samp>{`${port} at ${hour}`}</samp>;
    },
  });
  useRenderToolCall({
    name: "showDepth",
    parameters: z.object({ metres: z.number() }),
    render: ({ args }) => <samp>{args.metres} m</samp>,
  });
  useHumanInTheLoop({
    name: "pickPilot",
    render: ({ status, respond }) =>
      status === "executing" && (
        <button type="button" onClick={() => respond("Ann")}>
          Pick Ann
        </button>
      ),
  });
  const agent = useAgent<{ ships?: number }>();
  return <p>{agent.state.ships ?? 0} ships</p>;
}

const Chat = { "?CopilotSidebar": CopilotSidebar, "?CopilotPopup": CopilotPopup }[location.search] ?? CopilotChat;

createRoot(document.getElementById("root") as HTMLElement).render(
  <CopilotKitProvider runtimeUrl="/api/harbour" renderActivityMessages={[A2UIRenderer]}>
    <Actions />
    <Hooks />
    <Chat />
  </CopilotKitProvider>,
);
