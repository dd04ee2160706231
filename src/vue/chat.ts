import { signal } from "@preact/signals-core";
import {
  computed,
  type DefineSetupFnComponent,
  defineComponent,
  normalizeClass,
  onBeforeUpdate,
  type SlotsType,
  type VNode,
  watch,
} from "vue";
import { chatView } from "../chat/chat.tsx";
import type { Layout } from "../chat/chat-model.ts";
import type { ChatOptions, ChatSettings, PanelOptions, PartName, Parts } from "../chat/options.ts";
import { useClientModel } from "./provider.ts";
import { render } from "./render.ts";

/** The props of a part's slot. `children` is the standard part: draw it with `<component :is="children" />`. */
export type PartProps<Name extends PartName> = Parts[Name] & { children: VNode };

type Slots = SlotsType<{ [Name in PartName]?: (props: PartProps<Name>) => unknown } & { default?: () => unknown }>;
type PanelProps = Omit<PanelOptions, "onOpenChange">;
type Emits = { "update:open": (open: boolean) => void };

const OPTIONAL_BOOLEAN = { type: Boolean, default: undefined };
const PROPS = {
  agentId: null,
  threadId: null,
  locale: null,
  labels: null,
  attachments: null,
  commands: null,
  threads: OPTIONAL_BOOLEAN,
  dictation: OPTIONAL_BOOLEAN,
  markdownPlugins: null,
  suggestions: null,
  theme: null,
  classNames: null,
  open: OPTIONAL_BOOLEAN,
  defaultOpen: OPTIONAL_BOOLEAN,
} satisfies Record<keyof PanelProps, unknown>;

function defineChat<Props extends PanelProps>(
  name: string,
  layout: Layout,
): DefineSetupFnComponent<Props, Emits, Slots> {
  const chat = defineComponent(
    (props: PanelProps, { attrs, slots, emit }) => {
      const client = useClientModel();
      const read = (): ChatSettings => ({
        ...props,
        labels: { ...props.labels },
        suggestions: props.suggestions && [...props.suggestions],
        classNames: { ...props.classNames, root: normalizeClass([attrs.class, props.classNames?.root]) },
        components: { ...slots, default: undefined } as ChatSettings["components"],
        onOpenChange: (open) => emit("update:open", open),
      });
      const settings = signal(read());
      const update = () => {
        settings.value = read();
      };
      watch(read, update);
      // Slots and attributes are not reactive.
      onBeforeUpdate(update);
      const view = computed(() => chatView(client.value, layout, () => settings.value));
      return () => [slots.default?.(), render(view.value)];
    },
    { name, props: PROPS, emits: ["update:open"], inheritAttrs: false },
  );
  return chat as unknown as DefineSetupFnComponent<Props, Emits, Slots>;
}

/** A chat that fills its parent. Each part is a scoped slot. */
export const CopilotChat: DefineSetupFnComponent<ChatOptions, Emits, Slots> = /* @__PURE__ */ defineChat(
  "CopilotChat",
  "inline",
);

/** A chat along the side of the page, which makes room for it. It takes `v-model:open`. */
export const CopilotSidebar: DefineSetupFnComponent<PanelProps, Emits, Slots> = /* @__PURE__ */ defineChat(
  "CopilotSidebar",
  "sidebar",
);

/** A chat that opens from a button in the corner. It takes `v-model:open`. */
export const CopilotPopup: DefineSetupFnComponent<PanelProps, Emits, Slots> = /* @__PURE__ */ defineChat(
  "CopilotPopup",
  "popup",
);
