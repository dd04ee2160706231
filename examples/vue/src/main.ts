import { copilot } from "vitrine/vue";
import { createApp } from "vue";
import App from "./App.vue";
import "vitrine/styles.css";
import "./style.css";

createApp(App)
  .use(copilot, { runtimeUrl: "/api/copilot", initialState: { todos: [] } })
  .mount("#app");
