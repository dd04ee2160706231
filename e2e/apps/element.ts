import "vitrine/element";
import { createClient } from "vitrine";
import * as app from "./contract.ts";

function make(tag, properties, ...children) {
  const { testid, ...rest } = properties;
  const element = Object.assign(document.createElement(tag), rest);
  if (testid) element.dataset.testid = testid;
  element.append(...children);
  return element;
}

const panel = ({ title, close, children }) =>
  make("section", { testid: "panel" }, make("button", { onclick: () => close() }, `Close ${title} at Acme`), children);

const client = createClient(app.optionsWith(panel));
const state = () => client.thread().state.get();

function card({ title, tags, color = "" }, { host, signal }) {
  const text = app.cardText(title, tags);
  if (!host.firstChild) {
    let clicks = 0;
    const button = make("button", { onclick: () => button.replaceChildren(`Clicked ${++clicks}`) }, "Clicked 0");
    host.append(
      make(
        "div",
        { testid: "card" },
        make("p", {}),
        make("i", {}, "Acme"),
        make("input", { ariaLabel: "Note" }),
        button,
      ),
    );
    app.probe.mounted++;
    signal.addEventListener("abort", () => app.probe.mounted--);
  }
  Object.assign(host.querySelector("p"), { textContent: text }).style.color = color;
}

/** A function is asked again whenever what it read of a thread changes. */
function list() {
  const { count } = state();
  return {
    ...app.list,
    render: (call) => make("p", { testid: "list" }, `${app.callText(call)} [${call.args.items ?? ""}] at ${count}`),
  };
}

function confirm(call) {
  const button = make("button", { onclick: () => call.respond("yes") }, `Confirm ${call.args.what}`);
  return make("p", { testid: "confirm" }, call.status === "executing" ? button : app.callText(call));
}

const register = () => [
  client.addContext(() => ({ description: "Count", value: state().count })),
  client.addTool({ ...app.card, display: true, render: card }),
  client.addTool({ ...app.add, render: (call) => make("p", { testid: "add" }, app.callText(call)) }),
  client.addTool({ ...app.confirm, render: confirm }),
  client.addRenderer(list),
  client.addInterruptRenderer({
    when: app.isPick,
    render: ({ interrupt, resolve }) => make("button", { onclick: () => resolve("blue") }, interrupt.message),
  }),
];

const replacements = {
  labels: { placeholder: "Say it" },
  classNames: { composer: "my-composer" },
  components: {
    userMessage: ({ message }) => make("q", {}, message.content),
    assistantMessage({ streaming, children }, { host }) {
      const article = host.firstChild ?? make("article", {}, children);
      article.dataset.streaming = streaming;
      return article;
    },
  },
};

const chats = app.config.threads.map((threadId) => {
  const chat = make("vitrine-chat", {
    client,
    options: app.config.replaceParts ? replacements : { ...app.chat, agentId: app.agentOf(threadId) },
  });
  chat.setAttribute("layout", app.config.layout);
  if (threadId) chat.setAttribute("thread-id", threadId);
  return chat;
});

if (app.config.lists) client.addSuggestions(app.suggestions);
app.inspectIfAsked(client);

let removers = register();
function toggle() {
  for (const remove of removers) remove();
  removers = removers.length ? [] : register();
  main.replaceChildren(...(removers.length ? chats : []));
}

const increment = () => client.thread().setState((now) => ({ ...now, count: now.count + 1 }));
const count = make("button", { id: "count", onclick: increment }, "Count 0");
const main = make("main", {}, ...chats);
document
  .getElementById("root")
  .append(make("nav", {}, count, make("button", { id: "toggle", onclick: toggle }, "Toggle")), main);
if (app.config.board)
  count.insertAdjacentHTML("afterend", '<vitrine-surface id="board" description="Above the chat"></vitrine-surface>');
if (!app.config.threads[0]) client.thread().state.subscribe((now) => count.replaceChildren(`Count ${now.count}`));
