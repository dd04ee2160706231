import { createContext, StrictMode, useContext, useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import * as vitrine from "vitrine/react";
import { createA2UIMessageRenderer } from "vitrine/react/a2ui";
import * as app from "./contract.ts";

const Brand = createContext("none");

function Card({ title, tags, color }) {
  const [clicks, setClicks] = useState(0);
  useEffect(() => {
    app.probe.mounted++;
    return () => void app.probe.mounted--;
  }, []);
  return (
    <div data-testid="card">
      <p style={{ color }}>{app.cardText(title, tags, clicks)}</p>
      <i>{useContext(Brand)}</i>
      <input aria-label="Note" />
      <button type="button" onClick={() => setClicks(clicks + 1)}>
        Clicked {clicks}
      </button>
    </div>
  );
}

function Panel({ title, close, children }) {
  return (
    <section data-testid="panel">
      <button type="button" onClick={() => close()}>
        Close {title} at {useContext(Brand)}
      </button>
      {children}
    </section>
  );
}

const theme = { Chart: ({ data, zoomable }) => <figure data-zoomable={zoomable}>{data?.join(" ")}</figure> };
const options = location.search.includes("theme")
  ? { ...app.options, renderActivityMessages: [createA2UIMessageRenderer({ theme })] }
  : app.optionsWith(Panel);

function Tools() {
  const count = vitrine.useAgentState((state) => state.count);
  const { setState } = vitrine.useAgent();
  const client = vitrine.useClient();
  useEffect(() => app.inspectIfAsked(client), [client]);

  vitrine.useAgentContext({ description: "Count", value: count });
  vitrine.useComponent({ ...app.card, render: Card });
  vitrine.useFrontendTool({ ...app.add, render: (call) => <p data-testid="add">{app.callText(call)}</p> });
  vitrine.useRenderToolCall({
    ...app.list,
    render: (call) => <p data-testid="list">{`${app.callText(call)} [${call.args.items ?? ""}] at ${count}`}</p>,
  });
  vitrine.useHumanInTheLoop({
    ...app.confirm,
    render: (call) => (
      <p data-testid="confirm">
        {call.status === "executing" ? (
          <button type="button" onClick={() => call.respond("yes")}>
            Confirm {call.args.what}
          </button>
        ) : (
          app.callText(call)
        )}
      </p>
    ),
  });
  vitrine.useInterrupt({
    when: app.isPick,
    render: ({ interrupt, resolve }) => (
      <button type="button" onClick={() => resolve("blue")}>
        {interrupt.message}
      </button>
    ),
  });
  return (
    <button type="button" id="count" onClick={() => setState((state) => ({ ...state, count: state.count + 1 }))}>
      Count {count}
    </button>
  );
}

const Lists = () => <output>{app.listsText(vitrine.useThreads(), vitrine.useSuggestions(app.suggestions))}</output>;

const Chat = { chat: vitrine.CopilotChat, sidebar: vitrine.CopilotSidebar, popup: vitrine.CopilotPopup }[
  app.config.layout
];

const replacements = app.config.replaceParts && {
  labels: { placeholder: "Say it" },
  classNames: { composer: "my-composer" },
  components: {
    userMessage: ({ message }) => <q>{message.content}</q>,
    assistantMessage: ({ streaming, children }) => <article data-streaming={streaming}>{children}</article>,
  },
};

function App() {
  const [shown, setShown] = useState(true);
  return (
    <Brand value="Acme">
      <vitrine.CopilotProvider {...options}>
        <nav>
          {shown && <Tools />}
          {app.config.lists && <Lists />}
          {app.config.board && <vitrine.A2UISurface id="board" description="Above the chat" />}
          <button type="button" id="toggle" onClick={() => setShown(!shown)}>
            Toggle
          </button>
        </nav>
        <main>
          {shown &&
            app.config.threads.map((threadId) => (
              <Chat
                key={threadId ?? ""}
                threadId={threadId}
                agentId={app.agentOf(threadId)}
                {...app.chat}
                {...replacements}
              />
            ))}
        </main>
      </vitrine.CopilotProvider>
    </Brand>
  );
}

createRoot(document.getElementById("root")).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
