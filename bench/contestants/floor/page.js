// No framework and no formatting: each delta goes straight into a text node.
import { addComposer, workload } from "../_shared/bare.js";

const root = document.getElementById("root");
root.style.overflow = "auto";
const addBlock = (text) => root.appendChild(document.createElement("div")).appendChild(new Text(text));
let node = addBlock("");
let leaves, frame;

// Starts a new block now and then, so that layout never redoes the whole text.
function append(delta) {
  const cut = node.length > 300 ? delta.indexOf(" ") : -1;
  node.appendData(cut < 0 ? delta : delta.slice(0, cut));
  if (cut >= 0) node = addBlock(delta.slice(cut));
}

if (workload === "sandbox") {
  frame = root.appendChild(document.createElement("iframe"));
  frame.sandbox = "allow-scripts";
  frame.style = "width:100%;height:400px";
  frame.srcdoc = `<body><script>let text;
    onmessage = ({ data }) => {
      if (!text || (text.length > 300 && data.includes("</"))) {
        const cut = text ? data.indexOf("</") : 0;
        text?.appendData(data.slice(0, cut));
        text = document.body.appendChild(document.createElement("div")).appendChild(new Text(data.slice(cut)));
      } else text.appendData(data);
    };</script>`;
}

const handlers = {
  TEXT_MESSAGE_CONTENT: ({ delta }) => append(delta),
  TOOL_CALL_ARGS: ({ delta }) => (frame ? frame.contentWindow.postMessage(delta, "*") : append(delta)),
  MESSAGES_SNAPSHOT({ messages }) {
    for (const { content } of messages) addBlock(content);
    node = addBlock("");
  },
  STATE_SNAPSHOT: ({ snapshot }) => (node.data = snapshot.status.label),
  STATE_DELTA({ delta: [{ path, value }] }) {
    if (path === "/status/label") node.data = value;
  },
  ACTIVITY_SNAPSHOT: ({ content }) => {
    const { rows } = content.a2ui_operations.at(-1).updateDataModel.value;
    leaves = rows.map((row) => addBlock(`${row.name} `).parentNode.appendChild(new Text(row.status)));
  },
  ACTIVITY_DELTA: ({
    patch: [
      {
        value: { updateDataModel: update },
      },
    ],
  }) => (leaves[update.path.split("/")[2]].data = update.value),
};

addComposer((event) => {
  handlers[event.type]?.(event);
});
