import {
  booleanAttribute,
  ChangeDetectionStrategy,
  Component,
  contentChildren,
  Directive,
  ElementRef,
  effect,
  inject,
  input,
  NgZone,
  output,
  TemplateRef,
} from "@angular/core";
import { chatView } from "../chat/chat.tsx";
import type { Layout } from "../chat/chat-model.ts";
import type { ChatOptions, ChatSettings, PartName, Parts } from "../chat/options.ts";
import { pageSurfaceView } from "../chat/page-surface.tsx";
import { hostView } from "./host-view.ts";
import type { Render } from "./registration.ts";

/** The context of a part's template. `children` is the standard part, which `copilotChildren` draws. */
export type PartContext<Name extends PartName> = Parts[Name] & { $implicit: Parts[Name]; children: HTMLElement };

/**
 * Replaces a part of the chat that it stands in.
 *
 * @example <ng-template copilotPart="userMessage" let-message="message">{{ message.content }}</ng-template>
 */
@Directive({ selector: "ng-template[copilotPart]" })
export class CopilotPart<Name extends PartName = PartName> {
  readonly copilotPart = input.required<Name>();
  readonly template = inject<TemplateRef<unknown>>(TemplateRef);

  static ngTemplateContextGuard<Name extends PartName>(
    _: CopilotPart<Name>,
    _context: unknown,
  ): _context is PartContext<Name> {
    return true;
  }
}

/** Puts the standard part inside an element of its replacement's template. A component uses `<ng-content>`. */
@Directive({ selector: "[copilotChildren]" })
export class CopilotChildren {
  readonly copilotChildren = input.required<HTMLElement>();

  constructor() {
    const { nativeElement } = inject<ElementRef<HTMLElement>>(ElementRef);
    effect(() => nativeElement.append(this.copilotChildren()));
  }
}

/** What the three chats share. They draw in the browser only. */
@Directive()
export abstract class ChatHost {
  readonly agentId = input<string>();
  readonly threadId = input<string>();
  readonly labels = input<ChatOptions["labels"]>();
  readonly suggestions = input<ChatOptions["suggestions"]>();
  readonly locale = input<ChatOptions["locale"]>();
  readonly attachments = input<ChatOptions["attachments"]>();
  readonly commands = input<ChatOptions["commands"]>();
  readonly threads = input<ChatOptions["threads"]>();
  readonly dictation = input<ChatOptions["dictation"]>();
  readonly markdownPlugins = input<ChatOptions["markdownPlugins"]>();
  readonly theme = input<ChatOptions["theme"]>();
  readonly classNames = input<ChatOptions["classNames"]>();
  /** Replacements, by part. A `copilotPart` template wins over one of these. */
  readonly components = input<{ [Name in PartName]?: Render }>();
  protected readonly parts = contentChildren(CopilotPart);
  protected abstract readonly layout: Layout;

  constructor() {
    hostView(
      () => this.settings(),
      (client, settings) => chatView(client, this.layout, settings),
    );
  }

  protected settings(): ChatSettings {
    const templates = this.parts().map((part) => [part.copilotPart(), part.template]);
    return {
      agentId: this.agentId(),
      threadId: this.threadId(),
      labels: this.labels(),
      suggestions: this.suggestions(),
      locale: this.locale(),
      attachments: this.attachments(),
      commands: this.commands(),
      threads: this.threads(),
      dictation: this.dictation(),
      markdownPlugins: this.markdownPlugins(),
      theme: this.theme(),
      classNames: this.classNames(),
      components: { ...this.components(), ...Object.fromEntries(templates) },
    };
  }
}

/** What the sidebar and the popup share. They take `[(open)]`. */
@Directive()
export abstract class PanelHost extends ChatHost {
  readonly open = input<boolean>();
  readonly defaultOpen = input<boolean | undefined, unknown>(undefined, { transform: booleanAttribute });
  readonly openChange = output<boolean>();
  private readonly zone = inject(NgZone);

  protected override settings(): ChatSettings {
    const onOpenChange = (open: boolean) => this.zone.run(() => this.openChange.emit(open));
    return { ...super.settings(), open: this.open(), defaultOpen: this.defaultOpen(), onOpenChange };
  }
}

/** A chat that fills its parent. */
@Component({ selector: "copilot-chat", template: "", changeDetection: ChangeDetectionStrategy.OnPush })
export class CopilotChat extends ChatHost {
  protected readonly layout = "inline";
}

/** A chat along the side of the page, which makes room for it. */
@Component({ selector: "copilot-sidebar", template: "", changeDetection: ChangeDetectionStrategy.OnPush })
export class CopilotSidebar extends PanelHost {
  protected readonly layout = "sidebar";
}

/** A chat that opens from a button in the corner. */
@Component({ selector: "copilot-popup", template: "", changeDetection: ChangeDetectionStrategy.OnPush })
export class CopilotPopup extends PanelHost {
  protected readonly layout = "popup";
}

/** Shows the A2UI surface with this `id` here instead of in the chat, and tells the model that the place exists. */
@Component({ selector: "a2ui-surface", template: "", changeDetection: ChangeDetectionStrategy.OnPush })
export class A2UISurface {
  readonly id = input.required<string>();
  readonly description = input<string>();
  readonly agentId = input<string>();
  readonly threadId = input<string>();
  readonly labels = input<ChatOptions["labels"]>();

  constructor() {
    const read = () => ({
      id: this.id(),
      description: this.description(),
      agentId: this.agentId(),
      threadId: this.threadId(),
      labels: this.labels(),
    });
    hostView(read, pageSurfaceView);
  }
}
