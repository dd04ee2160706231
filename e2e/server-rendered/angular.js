import "@angular/compiler";
import { Component } from "@angular/core";
import { bootstrapApplication } from "@angular/platform-browser";
import { provideServerRendering, renderApplication } from "@angular/platform-server";
import * as vitrine from "vitrine/angular";

const render = Component({ selector: "app-card", template: "" })(class {});

const App = Component({
  selector: "app-root",
  imports: [vitrine.CopilotSidebar, vitrine.CopilotChat, vitrine.CopilotPopup, vitrine.A2UISurface],
  template: `<output>{{ agent.messages().length }} messages, count {{ count() }}</output><copilot-sidebar />
    <data>{{ agent.threadId() }},{{ threads().currentId }},{{ given.threadId() }}</data>
    <copilot-chat /><copilot-popup /><a2ui-surface id="surface" />{{ suggestions().isLoading }}`,
})(
  class {
    agent = vitrine.injectAgent();
    given = vitrine.injectAgent({ threadId: "given" });
    count = vitrine.injectAgentState((state) => state.count);
    threads = vitrine.injectThreads();
    suggestions = vitrine.registerSuggestions({ instructions: "Suggest a question." });
    constructor() {
      vitrine.injectClient().thread().status.get();
      vitrine.registerAgentContext(() => ({ description: "Status", value: this.agent.status() }));
      vitrine.registerFrontendTool({ name: "tool", handler() {} });
      vitrine.registerCopilotAction({ name: "action", handler() {} });
      vitrine.registerComponent({ name: "component", render });
      vitrine.registerHumanInTheLoop({ name: "approval", render });
      vitrine.registerRenderToolCall({ name: "*", render });
      vitrine.registerInterrupt({ render });
    }
  },
);

export function toHtml(client) {
  const config = { providers: [provideServerRendering(), vitrine.provideCopilot({ client })] };
  return renderApplication((context) => bootstrapApplication(App, config, context), {
    document: "<app-root></app-root>",
  });
}
