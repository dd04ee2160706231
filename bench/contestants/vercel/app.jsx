// Vercel ships its chat as templates, not as a package. This is one with their parts: memoised messages, Streamdown and
// use-stick-to-bottom. It is spared Tailwind's styles and Streamdown's plug-in for highlighting.
import { useChat } from "@ai-sdk/react";
import { memo } from "react";
import { createRoot } from "react-dom/client";
import { Streamdown } from "streamdown";
import { StickToBottom } from "use-stick-to-bottom";
import { Table } from "../_shared/table.jsx";

const Message = memo(({ message: { role, parts } }) => (
  <div>
    {parts.map((part, i) => {
      if (EXTRAS && part.type === "tool-showTable") return <Table key={i} rows={part.input?.rows} />;
      if (part.type !== "text") return null;
      if (role === "user") return <p key={i}>{part.text}</p>;
      return (
        <Streamdown key={i} isAnimating={part.state === "streaming"}>
          {part.text}
        </Streamdown>
      );
    })}
  </div>
));

function Chat(options) {
  const { messages, sendMessage, setMessages } = useChat({
    ...options,
    onData: ({ data: history }) => setMessages((now) => [...history, ...now]),
  });
  return (
    <div style={{ height: "100%", display: "flex", flexDirection: "column" }}>
      <StickToBottom style={{ flex: 1, minHeight: 0 }} resize="instant">
        <StickToBottom.Content>
          {messages.map((message) => (
            <Message key={message.id} message={message} />
          ))}
        </StickToBottom.Content>
      </StickToBottom>
      <textarea onKeyDown={({ key, target }) => key === "Enter" && sendMessage({ text: target.value })} />
    </div>
  );
}

export const mount = (options) => createRoot(document.getElementById("root")).render(<Chat {...options} />);
