// What the eval asks in the playground. A case names the tool that should answer it, and an edit starts from a given UI.

const weather = { name: "showWeather", args: { city: "Oslo", celsius: 4, sky: "rainy" } };
const surface = {
  name: "render_a2ui",
  args: {
    surfaceId: "summary",
    components: [
      { id: "root", component: "Column", children: ["title", "owner"] },
      { id: "title", component: "Text", text: "Weekly summary" },
      { id: "owner", component: "Text", text: { path: "/owner" } },
    ],
    data: { owner: "Support" },
  },
};
const page = {
  name: "generateSandboxedUi",
  args: { css: "h1 { color: navy }", html: "<h1>Opening hours</h1><p>Nine to five</p>" },
};

const cases = (mode, tool, ...prompts) => prompts.map((say) => ({ mode, tool, say }));
const edits = (given, ...prompts) => prompts.map((say) => ({ mode: "edits", tool: "update_ui", say, given }));

export const CASES = [
  ...cases(
    "components",
    "showWeather",
    "Show the weather in Lisbon: sunny, 24 degrees.",
    "It is 61 °F and overcast in Boston. Put that on a weather card.",
    "显示上海的天气：下雨，18 度。",
  ),
  ...cases(
    "A2UI",
    "render_a2ui",
    "Use A2UI to show a card that says Welcome.",
    "Use A2UI for a form with a name, an email address and a Send button.",
    "Use A2UI to list our accounts, with each one's plan.",
    "Use A2UI for a bar chart of tickets: Monday 32, Tuesday 41, Wednesday 38.",
  ),
  ...cases(
    "sandbox",
    "generateSandboxedUi",
    "Generate a sandboxed HTML page with a big green heading that says All clear.",
    "Generate a sandboxed counter, with a button that adds one.",
    "Generate a sandboxed tip calculator.",
    "Generate a sandboxed SVG drawing of a lighthouse.",
  ),
  ...cases(
    "MCP Apps",
    "countTickets",
    "Count the open tickets by account.",
    "How many tickets does each priority have?",
  ),
  ...cases("MCP Apps", "get-budget-data", "Open the budget planner."),
  ...edits(weather, "Make that card's text red.", "Correct that card: it is 6 degrees."),
  ...edits(surface, "Change the owner on that summary to Billing.", "Retitle that summary as Monthly summary."),
  ...edits(page, "On that page, the hours should be eight to six.", "Make that page's heading crimson."),
];
