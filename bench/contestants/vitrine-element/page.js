import { mount } from "../../apps/element.js";

mount(document.getElementById("root"), { provider: { runtimeUrl: "/runtime" } });
