import { bootstrapApplication } from "@angular/platform-browser";
import { provideCopilot } from "vitrine/angular";
import { App } from "./app";

bootstrapApplication(App, { providers: [provideCopilot({ runtimeUrl: "/api/copilot", initialState: { todos: [] } })] });
