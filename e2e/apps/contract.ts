// What every framework's test app shares. Each app draws the same things from these, in its own way.
import { overSingleRoute } from "vitrine";
import { overGraphql } from "vitrine/graphql";
import { inspect } from "vitrine/inspector";
import { katex } from "vitrine/katex";
import { shiki } from "vitrine/shiki";
import { z } from "zod";

const query = new URLSearchParams(location.search);

/** What the test asked for. */
export const config = {
  layout: query.get("layout") ?? "chat",
  threads: query.get("threads")?.split(",") ?? [undefined],
  replaceParts: query.has("parts"),
  board: query.has("board"),
  lists: query.has("lists"),
};

/** What the test can ask about. */
export const probe = { errors: [], handled: [], mounted: 0, checks: 0 };
Object.assign(window, { probe });

const handled = (name, result) => probe.handled.push(name) && result;
const sandbox = {
  libraries: [
    { name: "Tide", description: "Tide tables", url: `data:text/javascript,var Tide = { next: () => "High at nine" }` },
  ],
  sandboxFunctions: [
    {
      name: "book",
      description: "Books seats.",
      parameters: z.object({ seats: z.number() }),
      handler: ({ seats }) => handled("book", { booked: seats }),
    },
    { name: "peek", description: "Counts free seats.", readOnly: true, handler: () => handled("peek", 7) },
  ],
};

export const options = {
  openGenerativeUI: query.has("sandbox") ? sandbox : undefined,
  runtimeUrl: "/api/copilot",
  initialState: { count: 0 },
  allowOrigins: query.getAll("allow"),
  ...JSON.parse(query.get("options") ?? "{}"),
  ...(query.has("singleRoute") && overSingleRoute(query.get("singleRoute"))),
  ...(query.has("graphql") && overGraphql("/api/copilot")),
  onError: ({ code }) => probe.errors.push(code),
};

/** The options of every chat. */
export const chat = {
  locale: query.get("locale") ?? undefined,
  markdownPlugins: query.has("plugins") ? [katex(), shiki()] : undefined,
  commands: [
    { name: "summarise", description: "Sums it up", run: (rest) => `Sum up ${rest || "everything"}` },
    { name: "sweep", description: "Runs in the page", run: () => void probe.handled.push("sweep") },
  ],
  attachments: query.has("upload")
    ? {
        maxSize: 100,
        maxFiles: 2,
        async upload({ name }) {
          if (name === "bad.txt") throw new Error("Full");
          return `https://files.example/${name}`;
        },
      }
    : undefined,
};
/** A thread called "other" is with the agent of that name. */
export const agentOf = (threadId) => (threadId === "other" ? threadId : undefined);
export const suggestions = { instructions: "Be brief.", count: 2, suggestions: ["Always here"] };
export const listsText = ({ threads }, { suggestions }) =>
  `${threads.map(({ name }) => name)} | ${suggestions.map(({ title }) => title)}`;
export const inspectIfAsked = (client) => (query.has("inspect") ? inspect(client) : undefined);

const panel = {
  name: "Panel",
  description: "A titled box.",
  parameters: z.object({ title: z.string() }),
  children: true,
  actions: ["close"],
};
/** The options, with the app's own A2UI component if the test asked for it. */
export const optionsWith = (render) =>
  query.has("panel") ? { ...options, a2ui: { components: [{ ...panel, render }] } } : options;

export const add = {
  name: "add",
  editable: query.has("editable"),
  parameters: z.object({ a: z.number(), b: z.number() }),
  handler({ a, b }) {
    probe.handled.push(`${a}+${b}`);
    if (a < 0) throw new Error("Too small");
    return a > 100 ? new Promise(() => {}) : a + b;
  },
};
export const confirm = { name: "confirm", parameters: z.object({ what: z.string() }) };
export const card = {
  name: "card",
  parameters: z.object({ title: z.string(), tags: z.array(z.string()), color: z.string().optional() }),
};
export const list = {
  name: "list",
  editable: query.has("editable"),
  parameters: { type: "object", properties: { items: { type: "array" } } },
};
export const isPick = ({ reason }) => reason === "pick";

/** A card's text. It throws while `tags` has yet to stream in, for the title "boom", and at a third click. */
export function cardText(title, tags, clicks = 0) {
  if (title === "boom" || clicks > 2) throw new Error("Boom");
  return `${title}: ${tags.join("+")}`;
}

export const callText = ({ status, result, error }) => [status, error ?? result].filter(Boolean).join(" ");
