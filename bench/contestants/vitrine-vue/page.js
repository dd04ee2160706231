import { mount } from "../../apps/vue.js";

mount(document.getElementById("root"), { provider: { runtimeUrl: "/runtime" } });
