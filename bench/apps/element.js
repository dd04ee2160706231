import "vitrine/element";
import "vitrine/styles.css";

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** Only the last row that is there can have changed. */
function table({ args: { rows = [] } }, { host }) {
  const root = host.querySelector("table") ?? make("table", { style: "table-layout: fixed; width: 100%" });
  for (let i = Math.max(0, root.rows.length - 1); i < rows.length; i++) {
    const cells = ["id", "name", "note", "total", "tag"].map((cell) => make("td", { textContent: rows[i][cell] }));
    (root.rows[i] ?? root.insertRow()).replaceChildren(...cells);
  }
  return root;
}

export function mount(host, { provider: { client, ...options }, chat, tools = [] }) {
  const [element, output] = [make("vitrine-chat"), make("output", { style: "position: fixed" })];
  Object.assign(element, { options: { ...options, ...chat } }, client && { client });
  const card = { name: "card", display: true, render: ({ title }) => make("h3", { textContent: title }) };
  const stops = [
    element.client.addRenderer({ name: "showTable", render: table }),
    ...[card, ...tools].map((tool) => element.client.addTool(tool)),
    element.client.thread().state.subscribe((state) => Object.assign(output, { value: state?.status?.label ?? "" })),
  ];
  host.append(output, element);
  return () => {
    for (const stop of stops) stop();
    host.replaceChildren();
  };
}
