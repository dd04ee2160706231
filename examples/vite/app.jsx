import { createRoot } from "react-dom/client";
import { CopilotChat, CopilotProvider, useComponent } from "vitrine/react";
import { z } from "zod";
import "vitrine/styles.css";

function App() {
  useComponent({
    name: "showWeather",
    description: "Shows the weather in one city.",
    parameters: z.object({ city: z.string(), celsius: z.number() }),
    render: ({ city, celsius }) => (
      <h2>
        {city}: {celsius}°
      </h2>
    ),
  });
  return <CopilotChat />;
}

createRoot(document.getElementById("root")).render(
  <CopilotProvider runtimeUrl="/api/copilot">
    <App />
  </CopilotProvider>,
);
