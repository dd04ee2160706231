import * as vitrine from "vitrine/vue";
import { createApp, h, inject, onMounted, onUnmounted, ref } from "vue";
import * as app from "./contract.ts";

const Card = {
  props: ["title", "tags", "color"],
  setup() {
    onMounted(() => app.probe.mounted++);
    onUnmounted(() => app.probe.mounted--);
    return { app, brand: inject("brand"), clicks: ref(0) };
  },
  template: `<div data-testid="card">
    <p :style="{ color }">{{ app.cardText(title, tags, clicks) }}</p><i>{{ brand }}</i>
    <input aria-label="Note"><button type="button" @click="clicks++">Clicked {{ clicks }}</button>
  </div>`,
};

const Confirm = {
  props: ["status", "args", "result", "error", "respond"],
  setup: () => ({ app }),
  template: `<p data-testid="confirm">
    <button v-if="status === 'executing'" type="button" @click="respond('yes')">Confirm {{ args.what }}</button>
    <template v-else>{{ app.callText($props) }}</template>
  </p>`,
};

const Panel = {
  props: ["title", "close"],
  inject: ["brand"],
  template: `<section data-testid="panel">
    <button type="button" @click="close()">Close {{ title }} at {{ brand }}</button><slot />
  </section>`,
};

const Tools = {
  setup() {
    const count = vitrine.useAgentState((state) => state.count);
    const { setState } = vitrine.useAgent();
    app.inspectIfAsked(vitrine.useClient().value);

    vitrine.useAgentContext({ description: "Count", value: count });
    vitrine.useComponent({ ...app.card, render: Card });
    vitrine.useFrontendTool({ ...app.add, render: (call) => h("p", { "data-testid": "add" }, app.callText(call)) });
    vitrine.useRenderToolCall({
      ...app.list,
      render: (call) =>
        h("p", { "data-testid": "list" }, `${app.callText(call)} [${call.args.items ?? ""}] at ${count.value}`),
    });
    vitrine.useHumanInTheLoop(() => ({ ...app.confirm, render: Confirm }));
    vitrine.useInterrupt({
      when: app.isPick,
      render: ({ interrupt, resolve }) => h("button", { onClick: () => resolve("blue") }, interrupt.message),
    });
    return { count, increment: () => setState((state) => ({ ...state, count: state.count + 1 })) };
  },
  template: `<button type="button" id="count" @click="increment">Count {{ count }}</button>`,
};

const Lists = {
  setup: () => ({ app, threads: vitrine.useThreads(), suggestions: vitrine.useSuggestions(app.suggestions) }),
  template: "<output>{{ app.listsText(threads, suggestions) }}</output>",
};

const Chat = { chat: vitrine.CopilotChat, sidebar: vitrine.CopilotSidebar, popup: vitrine.CopilotPopup }[
  app.config.layout
];

createApp({
  components: { Chat, Lists, Tools, CopilotProvider: vitrine.CopilotProvider, Surface: vitrine.A2UISurface },
  provide: { brand: "Acme" },
  setup: () => ({ app, options: app.optionsWith(Panel), shown: ref(true) }),
  template: `<CopilotProvider v-bind="options">
    <nav>
      <Tools v-if="shown" /><button type="button" id="toggle" @click="shown = !shown">Toggle</button>
      <Lists v-if="app.config.lists" />
      <Surface v-if="app.config.board" id="board" description="Above the chat" />
    </nav>
    <main v-if="shown">
      <Chat v-if="app.config.replaceParts" :labels="{ placeholder: 'Say it' }" :class-names="{ composer: 'my-composer' }">
        <template #userMessage="{ message }"><q>{{ message.content }}</q></template>
        <template #assistantMessage="{ streaming, children }">
          <article :data-streaming="streaming"><component :is="children" /></article>
        </template>
      </Chat>
      <Chat v-else v-for="id in app.config.threads" :thread-id="id" :agent-id="app.agentOf(id)" v-bind="app.chat" />
    </main>
  </CopilotProvider>`,
}).mount("#root");
