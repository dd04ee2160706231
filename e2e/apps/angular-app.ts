import "@angular/compiler";
import { ChangeDetectionStrategy, Component, InjectionToken, Input, inject, signal, ViewChild } from "@angular/core";
import { bootstrapApplication } from "@angular/platform-browser";
import * as vitrine from "vitrine/angular";
import * as app from "./contract.ts";

const BRAND = new InjectionToken("Brand");

@Component({
  selector: "test-card",
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `<div data-testid="card">
    <p [style.color]="color">{{ app.cardText(title, tags, clicks) }}</p><i>{{ brand }}</i>
    <input aria-label="Note"><button type="button" (click)="clicks = clicks + 1">Clicked {{ clicks }}</button>
  </div>`,
})
class Card {
  @Input() title;
  @Input() tags;
  @Input() color;
  app = app;
  brand = inject(BRAND);
  clicks = 0;
  ngOnInit() {
    app.probe.mounted++;
  }
  ngOnDestroy() {
    app.probe.mounted--;
  }
}

@Component({ selector: "test-add", template: `<p data-testid="add">{{ app.callText(self) }}</p>` })
class Add {
  @Input() status;
  @Input() result;
  @Input() error;
  app = app;
  self = this;
}

@Component({
  selector: "test-tools",
  template: `<button type="button" id="count" (click)="increment()">Count {{ count() }}</button>
    <ng-template #list let-call>
      <p data-testid="list">{{ app.callText(call) }} [{{ call.args.items ?? "" }}] at {{ count() }}</p>
    </ng-template>
    <ng-template #confirm let-call let-respond="respond">
      <p data-testid="confirm">
        @if (call.status === "executing") {
          <button type="button" (click)="respond('yes')">Confirm {{ call.args.what }}</button>
        } @else {{{ app.callText(call) }}}
      </p>
    </ng-template>
    <ng-template #pick let-interrupt="interrupt" let-resolve="resolve">
      <button type="button" (click)="resolve('blue')">{{ interrupt.message }}</button>
    </ng-template>`,
})
class Tools {
  @ViewChild("list", { static: true }) list;
  @ViewChild("confirm", { static: true }) confirm;
  @ViewChild("pick", { static: true }) pick;
  app = app;
  agent = vitrine.injectAgent();
  count = vitrine.injectAgentState((state) => state.count);

  constructor() {
    app.inspectIfAsked(vitrine.injectClient());
    vitrine.registerAgentContext(() => ({ description: "Count", value: this.count() }));
    vitrine.registerComponent({ ...app.card, render: Card });
    vitrine.registerFrontendTool({ ...app.add, render: Add });
    vitrine.registerRenderToolCall(() => ({ ...app.list, render: this.list }));
    vitrine.registerHumanInTheLoop(() => ({ ...app.confirm, render: this.confirm }));
    vitrine.registerInterrupt(() => ({ when: app.isPick, render: this.pick }));
  }

  increment() {
    this.agent.setState((state) => ({ ...state, count: state.count + 1 }));
  }
}

@Component({
  selector: "test-panel",
  template: `<section data-testid="panel">
    <button type="button" (click)="close()">Close {{ title }} at {{ brand }}</button><ng-content />
  </section>`,
})
class Panel {
  @Input() title;
  @Input() close;
  brand = inject(BRAND);
}

@Component({ selector: "test-lists", template: "<output>{{ app.listsText(threads(), suggestions()) }}</output>" })
class Lists {
  app = app;
  threads = vitrine.injectThreads();
  suggestions = vitrine.registerSuggestions(app.suggestions);
}

const tag = `copilot-${app.config.layout}`;

@Component({
  selector: "#root",
  imports: [
    Tools,
    Lists,
    vitrine.A2UISurface,
    vitrine.CopilotChat,
    vitrine.CopilotSidebar,
    vitrine.CopilotPopup,
    vitrine.CopilotPart,
    vitrine.CopilotChildren,
  ],
  providers: [{ provide: BRAND, useValue: "Acme" }],
  template: `<nav>@if (shown()) { <test-tools /> }<button type="button" id="toggle" (click)="shown.set(!shown())">Toggle</button>
      @if (app.config.lists) { <test-lists /> }
      @if (app.config.board) { <a2ui-surface id="board" description="Above the chat" /> }
    </nav>
    <main>
      @if (app.config.replaceParts) {
        <copilot-chat [labels]="{ placeholder: 'Say it' }" [classNames]="{ composer: 'my-composer' }">
          <ng-template copilotPart="userMessage" let-message="message"><q>{{ message.content }}</q></ng-template>
          <ng-template copilotPart="assistantMessage" let-streaming="streaming" let-children="children">
            <article [attr.data-streaming]="streaming" [copilotChildren]="children"></article>
          </ng-template>
        </copilot-chat>
      } @else if (shown()) {
        @for (id of app.config.threads; track $index) {
          <${tag} [threadId]="id" [agentId]="app.agentOf(id)" [locale]="app.chat.locale" [commands]="app.chat.commands"
            [attachments]="app.chat.attachments" [markdownPlugins]="app.chat.markdownPlugins" />
        }
      }
    </main>`,
})
class App {
  app = app;
  shown = signal(true);
  ngDoCheck() {
    app.probe.checks++;
  }
}

export const start = (...providers) =>
  bootstrapApplication(App, { providers: [vitrine.provideCopilot(app.optionsWith(Panel)), providers] });
