// assistant-ui ships its styled Thread as a template, not as a package. This is a Thread of its
// primitives with the template's speed settings: memoised deferred markdown and content-visibility.
import { HttpAgent } from "@ag-ui/client";
import {
  AssistantRuntimeProvider,
  AuiConfig,
  ComposerPrimitive,
  MessagePrimitive,
  ThreadPrimitive,
  Tools,
} from "@assistant-ui/react";
import { useAgUiRuntime } from "@assistant-ui/react-ag-ui";
import { MarkdownTextPrimitive, unstable_memoizeMarkdownComponents as memoize } from "@assistant-ui/react-markdown";
import { memo } from "react";
import { createRoot } from "react-dom/client";
import remarkGfm from "remark-gfm";
import { Table } from "../_shared/table.jsx";

const TAGS = ["h2", "p", "ul", "li", "table", "tr", "th", "td", "pre", "code", "strong"];
const components = memoize(Object.fromEntries(TAGS.map((Tag) => [Tag, (props) => <Tag {...props} />])));
const plugins = [remarkGfm];
const offscreen = { contentVisibility: "auto", containIntrinsicSize: "auto 200px" };

export function mount({ smooth, readArgs }) {
  const parts = {
    Text: memo(() => <MarkdownTextPrimitive remarkPlugins={plugins} components={components} smooth={smooth} defer />),
  };
  const messages = {
    UserMessage: () => (
      <MessagePrimitive.Root style={offscreen}>
        <MessagePrimitive.Parts />
      </MessagePrimitive.Root>
    ),
    AssistantMessage: () => (
      <MessagePrimitive.Root style={offscreen}>
        <MessagePrimitive.Parts components={parts} />
      </MessagePrimitive.Root>
    ),
  };
  const agent = new HttpAgent({ url: "/agent" });
  const toolkit = EXTRAS && { showTable: { type: "backend", render: (part) => <Table rows={readArgs(part)?.rows} /> } };

  const App = () => (
    <AssistantRuntimeProvider
      runtime={useAgUiRuntime({ agent })}
      config={EXTRAS ? AuiConfig({ tools: Tools({ toolkit }) }) : undefined}
    >
      <ThreadPrimitive.Root style={{ height: "100%", display: "flex", flexDirection: "column" }}>
        <ThreadPrimitive.Viewport style={{ flex: 1, overflowY: "scroll" }}>
          <ThreadPrimitive.Messages components={messages} />
        </ThreadPrimitive.Viewport>
        <ComposerPrimitive.Root>
          <ComposerPrimitive.Input />
        </ComposerPrimitive.Root>
      </ThreadPrimitive.Root>
    </AssistantRuntimeProvider>
  );
  createRoot(document.getElementById("root")).render(<App />);
}
