import { StrictMode, useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { inspect } from "vitrine/inspector";
import { katex } from "vitrine/katex";
import {
  type Command,
  CopilotChat,
  CopilotProvider,
  CopilotSidebar,
  useClient,
  useComponent,
  useSuggestions,
} from "vitrine/react";
import { shiki } from "vitrine/shiki";
import "vitrine/styles.css";
import { Accounts } from "./accounts.tsx";
import { INITIAL_STATE, PROMPTS } from "./data.ts";
import { sandbox } from "./generated-ui.ts";
import { Tickets } from "./tickets.tsx";
import { Todos } from "./todos.tsx";
import { WeatherCard, weather } from "./weather-card.tsx";

const { modelName }: { modelName?: string } = await (await fetch("/api/model")).json();

const PLUGINS = [katex(), shiki()];
const COMMANDS: Command[] = [
  { name: "order", description: "Look up an order", run: (id) => `Where is order ${id || "A-1042"}?` },
  {
    name: "flip",
    description: "Switch the page's direction",
    run: () => Object.assign(document, { dir: document.dir === "rtl" ? "ltr" : "rtl" }),
  },
];

function Researcher({ locale }: { locale: string }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details className="researcher" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>A second agent, in a chat of its own</summary>
      {isOpen && (
        <CopilotChat
          agentId="researcher"
          locale={locale}
          labels={{ title: "Researcher (scripted)", messages: "Research" }}
          suggestions={["Why are orders late?"]}
          markdownPlugins={PLUGINS}
        />
      )}
    </details>
  );
}

function Desk() {
  const [locale, setLocale] = useState("en");
  const client = useClient();
  useEffect(() => inspect(client), [client]);
  useSuggestions({ agentId: "default", instructions: "Suggest a next step at this support desk.", count: 1 });
  useComponent({
    name: "showWeather",
    description: "Shows the weather in one city.",
    parameters: weather,
    render: WeatherCard,
  });

  return (
    <>
      <main className="desk">
        <header>
          <h1>Support desk</h1>
          <span className="badge">{modelName ?? "Scripted model: set VITRINE_MODEL for a real one"}</span>
          <select aria-label="The chat's language" value={locale} onChange={({ target }) => setLocale(target.value)}>
            <option value="en">English</option>
            <option value="zh-CN">简体中文</option>
          </select>
        </header>
        <Tickets />
        <div className="pair">
          <Accounts />
          <Todos />
        </div>
        <Researcher locale={locale} />
      </main>
      <CopilotSidebar
        defaultOpen
        locale={locale}
        labels={modelName ? {} : { title: locale === "en" ? "Assistant (scripted)" : "助手（脚本）" }}
        suggestions={Object.values(PROMPTS)}
        commands={COMMANDS}
        markdownPlugins={PLUGINS}
      />
    </>
  );
}

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <CopilotProvider runtimeUrl="/api/copilot" initialState={INITIAL_STATE} openGenerativeUI={sandbox}>
      <Desk />
    </CopilotProvider>
  </StrictMode>,
);
