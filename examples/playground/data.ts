// The desk's sample data. Every company and figure here is invented.

export interface Todo {
  id: string;
  text: string;
  done: boolean;
}

export interface DeskState {
  todos: Todo[];
}

export const INITIAL_STATE: DeskState = {
  todos: [
    { id: "t1", text: "Reply to the SSO ticket", done: true },
    { id: "t2", text: "Check the late order A-1042", done: false },
  ],
};

export const PRIORITIES = ["urgent", "normal", "low"] as const;

export const TICKETS = [
  { id: 4821, subject: "Order A-1042 has not arrived", account: "Tidewater Books", priority: "urgent" },
  { id: 4819, subject: "SSO sign-in loops back to the start", account: "Larkspur Labs", priority: "urgent" },
  { id: 4816, subject: "Please close our account", account: "Old Mill Coffee", priority: "normal" },
  { id: 4812, subject: "Invoice shows the wrong VAT rate", account: "Northlight Studio", priority: "normal" },
  { id: 4807, subject: "Export to CSV from the reports page", account: "Larkspur Labs", priority: "low" },
];

export const ACCOUNTS = [
  { id: "AC-101", name: "Larkspur Labs", plan: "Enterprise", seats: 240 },
  { id: "AC-102", name: "Tidewater Books", plan: "Team", seats: 18 },
  { id: "AC-103", name: "Northlight Studio", plan: "Team", seats: 9 },
  { id: "AC-104", name: "Old Mill Coffee", plan: "Starter", seats: 2 },
];

export const ORDERS = [
  { id: "A-1042", account: "Tidewater Books", status: "Held at customs", total: 184.5, daysLate: 3 },
];

export const VOLUME = {
  day: { labels: ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"], counts: [32, 41, 38, 52, 44, 17, 12] },
  week: { labels: ["W1", "W2", "W3", "W4"], counts: [198, 224, 261, 236] },
};

/** What the scripted model understands. */
export const PROMPTS = {
  weather: "Weather in Beijing, Shanghai and Guangzhou",
  editWeather: "Make Shanghai's red",
  chart: "Chart our ticket volume",
  editChart: "Rename that chart",
  dashboard: "Show this week's dashboard",
  editDashboard: "Use bars in the dashboard",
  queue: "Count the open tickets",
  editQueue: "Group them by account",
  form: "Book a callback",
  budget: "Help me plan the budget",
  filter: "Show only urgent tickets",
  order: "Where is order A-1042?",
  remove: "Delete the Old Mill Coffee account",
  todo: "Add a to-do to call Tidewater Books",
  refund: "Refund order A-1042",
  code: "How do I add a tool?",
};
