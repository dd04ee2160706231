import { type Signal, signal } from "@preact/signals-core";
import type { InterruptProps } from "../client/definitions.ts";
import { cached } from "../protocol/cached.ts";
import { hasExpired } from "../protocol/interrupts.ts";
import { isObject } from "../protocol/json.ts";
import type { Interrupt } from "../protocol/types.ts";
import { h } from "../view/jsx.ts";
import type { ViewNode } from "../view/nodes.ts";
import type { Conversation } from "./conversation.ts";
import { detail } from "./tool-card.tsx";

/** Past this, a timer fires at once. */
const MAX_DELAY = 2 ** 31 - 1;
const expiries = new WeakMap<Interrupt, Signal<boolean>>();

/** Whether an interrupt has expired. It changes on time for as long as it is shown. */
function expiry(interrupt: Interrupt): Signal<boolean> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  function watched(this: Signal<boolean>): void {
    const delay = Date.parse(interrupt.expiresAt ?? "") - Date.now();
    if (delay < MAX_DELAY) timer = setTimeout(() => (this.value = true), delay);
  }
  return cached(expiries, interrupt, () =>
    signal(hasExpired(interrupt), { watched, unwatched: () => clearTimeout(timer) }),
  );
}

function defaultCard({ chat, thread }: Conversation, props: InterruptProps): ViewNode {
  const { message, toolCallId, responseSchema } = props.interrupt;
  const ref = toolCallId === undefined ? undefined : thread.replica.fold.transcript.findCall(toolCallId);
  const call = ref && thread.replica.fold.transcript.call(ref)?.function;
  // An interrupt that wants anything but yes or no needs a renderer.
  const isYesOrNo = !responseSchema || (isObject(responseSchema.properties) && "approved" in responseSchema.properties);
  const isExpired = expiry(props.interrupt).value;
  const button = (label: "approve" | "deny" | "dismiss", answer: () => unknown) => (
    <button
      class="vt-button"
      type="button"
      data-primary={label === "approve" || undefined}
      onClick={() => {
        answer();
        chat.focusInput();
      }}
    >
      {chat.label(label)}
    </button>
  );
  return chat.part(
    "interrupt",
    () => props,
    <div class="vt-interrupt">
      <div class="vt-interrupt-message" role="alert">
        {isExpired ? chat.label("expired") : (message ?? chat.label("interrupt"))}
      </div>
      {call && detail(message?.includes(call.name) ? chat.label("toolArguments") : call.name, call.arguments)}
      <div class="vt-interrupt-actions">
        {isYesOrNo && !isExpired
          ? [
              button("deny", () => props.resolve({ approved: false })),
              button("approve", () => props.resolve({ approved: true })),
            ]
          : button("dismiss", props.cancel)}
      </div>
    </div>,
  );
}

function InterruptCard({ conversation, interrupt }: { conversation: Conversation; interrupt: Interrupt }): ViewNode {
  const { chat, thread } = conversation;
  const props = {
    interrupt,
    resolve: (payload?: unknown) => thread.resolve(interrupt.id, payload),
    cancel: () => thread.cancel(interrupt.id),
  };
  const fallback = defaultCard(conversation, props);
  const renderers = chat.client.definitions.interruptRenderers.all(thread.agentId).map((entry) => entry());
  const renderer = renderers.findLast(({ when }) => {
    try {
      return when?.(interrupt) ?? true;
    } catch (error) {
      chat.renderFailed("The `when` of an interrupt renderer", error);
      return false;
    }
  });
  if (!renderer) return fallback;
  const onError = (error: unknown) => chat.renderFailed("An interrupt renderer", error);
  return <div class="vt-card">{{ kind: "outlet", component: renderer.render, props, fallback, onError }}</div>;
}

export function Interrupts({ conversation }: { conversation: Conversation }): ViewNode {
  return conversation.thread.interrupts
    .get()
    .map((interrupt) => <InterruptCard key={interrupt.id} conversation={conversation} interrupt={interrupt} />);
}
