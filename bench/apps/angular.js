// Its templates are compiled in the page, once, before anything is timed.
import "@angular/compiler";
import { ChangeDetectionStrategy, Component, InjectionToken, inject } from "@angular/core";
import { createApplication } from "@angular/platform-browser";
import * as vitrine from "vitrine/angular";
import "vitrine/styles.css";

const SETTINGS = new InjectionToken("settings");
const component = (selector, template, more, type = class {}) =>
  Component({ selector, template, changeDetection: ChangeDetectionStrategy.OnPush, ...more })(type);

const Table = component(
  "bench-table",
  `<table style="table-layout: fixed; width: 100%"><tbody>@for (row of args.rows; track $index) {
    <tr><td>{{ row.id }}</td><td>{{ row.name }}</td><td>{{ row.note }}</td><td>{{ row.total }}</td><td>{{ row.tag }}</td></tr>
  }</tbody></table>`,
  { inputs: ["args"] },
);
const Card = component("bench-card", "<h3>{{ title }}</h3>", { inputs: ["title"] });
const App = component(
  "bench-app",
  `<output style="position: fixed">{{ label() }}</output>
  <copilot-chat [threadId]="settings.chat?.threadId" [attachments]="settings.chat?.attachments" />`,
  { imports: [vitrine.CopilotChat] },
  class {
    settings = inject(SETTINGS);
    label = vitrine.injectAgentState((state) => state?.status?.label);

    constructor() {
      vitrine.registerRenderToolCall({ name: "showTable", render: Table });
      vitrine.registerComponent({ name: "card", render: Card });
      for (const tool of this.settings.tools ?? []) vitrine.registerFrontendTool(tool);
    }
  },
);

export async function mount(host, settings) {
  const providers = [vitrine.provideCopilot(settings.provider), { provide: SETTINGS, useValue: settings }];
  const app = await createApplication({ providers });
  app.bootstrap(App, host.appendChild(Object.assign(document.createElement("div"), { style: "height: 100%" })));
  return () => app.destroy();
}
