import { createRoot } from "react-dom/client";
import { CopilotChat, CopilotProvider } from "vitrine/react";
import "vitrine/styles.css";

createRoot(document.getElementById("root")).render(
  <CopilotProvider runtimeUrl="/api/copilot">
    <CopilotChat />
  </CopilotProvider>,
);
