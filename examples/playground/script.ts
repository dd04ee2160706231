import { type Reply, scriptedModel, type Turn } from "vitrine/testing";
import { PROMPTS } from "./data.ts";
import { CHART } from "./scripted-chart.ts";
import { EDITS } from "./scripted-edits.ts";
import { CALLBACK_FORM, DASHBOARD } from "./scripted-surfaces.ts";

type Result = Turn["toolResults"][number];

/** What to do on a prompt, and what to say once its tool has answered. */
interface Scene {
  about: RegExp;
  first: Reply | ((turn: Turn) => Reply);
  after?(result: Result): string;
}

const call = (name: string, args: object) => ({ name, args });

const GUIDE = `A tool is a name, a schema and a handler. The types of the arguments come from the schema:

\`\`\`tsx
useFrontendTool({
  name: "filterTickets",
  parameters: z.object({ priority: z.string() }),
  handler: ({ priority }) => setPriority(priority),
});
\`\`\`

| Hook | Who answers |
| --- | --- |
| \`useFrontendTool\` | your handler |
| \`useHumanInTheLoop\` | **the person** |
| \`useRenderToolCall\` | the server |`;

const SCENES: Scene[] = [
  ...EDITS,
  {
    about: /^count/i,
    first: { toolCalls: [call("countTickets", { by: "priority" })] },
    after: () => "That is an MCP App whose tool only reads, so I can change it.",
  },
  {
    about: /weather/i,
    first: {
      toolCalls: [
        call("showWeather", { city: "Beijing", celsius: 22, sky: "sunny" }),
        call("showWeather", { city: "Shanghai", celsius: 18, sky: "rainy" }),
        call("showWeather", { city: "Guangzhou", celsius: 28, sky: "cloudy" }),
      ],
    },
    after: () => "Those are sample figures, drawn by the app's own `WeatherCard`.",
  },
  {
    about: /dashboard/i,
    first: { toolCalls: [call("render_a2ui", DASHBOARD)] },
    after: () => "That is A2UI: the model composed it from a catalog of components.",
  },
  { about: /bookCallback/, first: "The form reached me. I would book the callback now." },
  {
    about: /callback/i,
    first: { toolCalls: [call("render_a2ui", CALLBACK_FORM)] },
    after: () => "Tell me whom to call.",
  },
  {
    about: /chart/i,
    first: { toolCalls: [call("generateSandboxedUi", CHART)] },
    after: () => "That is HTML and script from the model, running in a frame with no network.",
  },
  {
    about: /budget/i,
    first: { toolCalls: [call("get-budget-data", {})] },
    after: () => "That is an MCP App: the budget allocator example of the MCP project.",
  },
  {
    about: /urgent|filter/i,
    first: { toolCalls: [call("filterTickets", { priority: "urgent" })] },
    after: ({ result }) => result,
  },
  {
    about: /refund/i,
    first: { toolCalls: [call("refundOrder", { orderId: "A-1042" })] },
    after: ({ result }) => result,
  },
  {
    about: /order/i,
    first: {
      reasoning: "The orders are on the server, so I should look this one up before I answer.",
      toolCalls: [call("lookUpOrder", { orderId: "A-1042" })],
    },
    after({ result }) {
      const order = JSON.parse(result);
      return `Order **${order.id}** for ${order.account} is ${order.daysLate} days late.\n\n- Status: ${order.status}\n- Total: $${order.total.toFixed(2)}`;
    },
  },
  {
    about: /delete/i,
    first: {
      text: "That cannot be undone, so I need your approval.",
      toolCalls: [call("deleteAccount", { accountId: "AC-104" })],
    },
    after: ({ result }) => (result === "deleted" ? "The account is deleted." : "I have left the account as it is."),
  },
  {
    about: /to-?do/i,
    get first() {
      const value = { id: crypto.randomUUID(), text: "Call Tidewater Books", done: false };
      return { toolCalls: [call("update_state", { operations: [{ op: "add", path: "/todos/-", value }] })] };
    },
    after: () => "It is on the list. We share that list, so I will see it when you tick something off.",
  },
  { about: /tool|code/i, first: GUIDE },
];

const HELP = `I am a scripted model, and know only a few requests:\n\n${Object.values(PROMPTS)
  .map((prompt) => `- ${prompt}`)
  .join("\n")}`;

/** Suggests the prompt that comes after the last one that was used. */
function followUps(conversation: string): Reply {
  const prompts = Object.values(PROMPTS);
  const places = prompts.map((prompt) => conversation.lastIndexOf(prompt));
  const next = Math.max(...places) < 0 ? undefined : prompts[places.indexOf(Math.max(...places)) + 1];
  return { toolCalls: [call("suggest", { suggestions: next ? [{ title: next, message: next }] : [] })] };
}

/** Stands in for a real model. Everything after it is the real pipeline. */
export const script = scriptedModel(
  (turn) => {
    const { userText, toolResults } = turn;
    if (turn.tools.includes("suggest")) return followUps(userText);
    const files = turn.prompt.findLast(({ role }) => role === "user")?.content;
    if (userText.includes("<file ") || (Array.isArray(files) && files.some(({ type }) => type === "file")))
      return "Your attachment reached me. A real model would read it now.";
    const scene = SCENES.find(({ about }) => about.test(userText));
    const result = toolResults.at(-1);
    if (!scene) return HELP;
    if (!result) return typeof scene.first === "function" ? scene.first(turn) : scene.first;
    return result.failed ? `That did not go through. ${result.result}` : (scene.after?.(result) ?? "");
  },
  { delayMs: 20, chunkSize: 12 },
);
