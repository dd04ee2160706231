import { VOLUME } from "./data.ts";

const at = (path: string) => ({ path });
const check = (call: string, path: string, message: string) => ({
  condition: { call, args: { value: at(path) } },
  message,
});
const hasName = check("required", "/name", "Enter a name.");
const hasEmail = check("email", "/email", "Enter an email address.");

/** The arguments that the scripted model streams to `render_a2ui`. */
export const DASHBOARD = {
  surfaceId: "week",
  components: [
    { id: "root", component: "Column", children: ["figures", "volume", "team"] },
    { id: "figures", component: "Grid", columns: 2, children: { componentId: "figure", path: "/figures" } },
    {
      id: "figure",
      component: "Metric",
      label: at("label"),
      value: at("value"),
      change: at("change"),
      tone: "success",
    },
    {
      id: "volume",
      component: "Chart",
      type: "area",
      title: "New tickets",
      data: at("/days"),
      x: "day",
      series: [{ key: "tickets", label: "Tickets" }],
    },
    {
      id: "team",
      component: "Table",
      rows: at("/queues"),
      columns: [
        { key: "queue", label: "Queue" },
        { key: "open", label: "Open" },
      ],
    },
  ],
  data: {
    figures: [
      { label: "First reply", value: "14 min", change: "3 min sooner" },
      { label: "Satisfied", value: "94%", change: "Up 2 points" },
    ],
    days: VOLUME.day.labels.map((day, index) => ({ day, tickets: VOLUME.day.counts[index] })),
    queues: [
      { queue: "Billing", open: 12 },
      { queue: "Shipping", open: 27 },
      { queue: "Accounts", open: 5 },
    ],
  },
};

export const CALLBACK_FORM = {
  surfaceId: "callback",
  components: [
    { id: "root", component: "Card", child: "fields" },
    { id: "fields", component: "Column", children: ["name", "email", "when", "book"] },
    { id: "name", component: "TextField", label: "Name", value: at("/name"), checks: [hasName] },
    { id: "email", component: "TextField", label: "Email", value: at("/email"), checks: [hasEmail] },
    {
      id: "when",
      component: "ChoicePicker",
      label: "When",
      displayStyle: "chips",
      value: at("/when"),
      options: ["Morning", "Afternoon"].map((label) => ({ label, value: label })),
    },
    {
      id: "book",
      component: "Button",
      variant: "primary",
      child: "book-text",
      checks: [hasName, hasEmail],
      action: {
        event: { name: "bookCallback", context: { name: at("/name"), email: at("/email"), when: at("/when") } },
      },
    },
    { id: "book-text", component: "Text", text: "Book the call" },
  ],
  data: { name: "", email: "", when: ["Morning"] },
};
