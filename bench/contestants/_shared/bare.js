// For pages with no chat of their own: a composer, and the least code that reads an AG-UI stream.
export const workload = new URLSearchParams(location.search).get("workload");

async function run(content, onEvent) {
  const body = JSON.stringify({ threadId: "thread", runId: "run", messages: [{ id: "user", role: "user", content }] });
  const response = await fetch("/agent", { method: "POST", body });
  const reader = response.body.getReader();
  const decoder = new TextDecoder();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const frames = (rest + decoder.decode(chunk.value, { stream: true })).split("\n\n");
    rest = frames.pop();
    for (const frame of frames) onEvent(JSON.parse(frame.slice(6)));
  }
}

export function addComposer(onEvent) {
  const input = document.createElement("textarea");
  document.body.prepend(input);
  input.onkeydown = ({ key }) => {
    if (key !== "Enter") return;
    input.blur();
    run(input.value, onEvent);
  };
}
