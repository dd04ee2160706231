const chat = document.querySelector("vitrine-chat");
const fromTemplate = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);

chat.options = {
  initialState: { todos: [] },
  suggestions: [
    "Weather in Beijing, Shanghai and Guangzhou",
    "Delete the Old Mill Coffee account",
    "Add a to-do to call Tidewater Books",
  ],
};

chat.client.addTool({
  name: "showWeather",
  description: "Shows the weather in one city.",
  parameters: {
    type: "object",
    properties: { city: { type: "string" }, celsius: { type: "number" } },
    required: ["city", "celsius"],
  },
  display: true,
  render({ city = "", celsius = "" }) {
    const card = fromTemplate("weather");
    card.firstElementChild.textContent = city;
    card.lastElementChild.textContent = `${celsius}°`;
    return card;
  },
});

chat.client.addTool({
  name: "deleteAccount",
  description: "Deletes an account, if the person approves.",
  parameters: { type: "object", properties: { accountId: { type: "string" } }, required: ["accountId"] },
  render({ status, args, result = "", respond }) {
    const card = fromTemplate("approval");
    card.firstElementChild.textContent = `Delete ${args.accountId ?? ""}?`;
    for (const button of card.querySelectorAll("button")) button.addEventListener("click", () => respond(button.value));
    if (status !== "executing") card.lastElementChild.textContent = result;
    return card;
  },
});

chat.client.thread().state.subscribe(({ todos }) => {
  const items = todos.map(({ text }) => Object.assign(document.createElement("li"), { textContent: text }));
  document.querySelector("main ul").replaceChildren(...items);
});
