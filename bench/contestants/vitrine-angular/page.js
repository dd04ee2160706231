import { mount } from "../../apps/angular.js";

mount(document.getElementById("root"), { provider: { runtimeUrl: "/runtime" } });
