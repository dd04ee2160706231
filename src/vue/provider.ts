import {
  type App,
  computed,
  type DefineSetupFnComponent,
  defineComponent,
  type InjectionKey,
  inject,
  type MaybeRefOrGetter,
  provide,
  type Ref,
  toRaw,
  toValue,
  watch,
} from "vue";
import { type Client, type ClientModel, clientFor, type ProviderOptions } from "../client/client.ts";
import { VitrineError } from "../protocol/errors.ts";

const CLIENT: InjectionKey<Readonly<Ref<ClientModel>>> = Symbol("Vitrine client");

function followOptions(options: () => ProviderOptions): Readonly<Ref<ClientModel>> {
  const client = computed<ClientModel>((before) => {
    const now = options();
    // A client has private fields, which a reactive proxy cannot reach.
    return clientFor({ ...now, client: toRaw(now.client) }, before);
  });
  // Works the client out at each change, so that it has the new options before anything asks for it.
  watch(client, () => {}, { flush: "sync" });
  return client;
}

/**
 * Gives the whole app one client. Another URL makes a new client; other options change in place.
 *
 * @example createApp(App).use(copilot, { runtimeUrl: "/api/copilot" }).mount("#app");
 */
export function copilot(app: App, options: MaybeRefOrGetter<ProviderOptions>): void {
  app.provide(
    CLIENT,
    followOptions(() => toValue(options)),
  );
}

const PROPS = {
  client: null,
  runtimeUrl: null,
  agentUrl: null,
  headers: null,
  credentials: null,
  forwardedProps: null,
  initialState: null,
  strict: Boolean,
  allowOrigins: null,
  a2ui: { type: [Boolean, Object], default: undefined },
  openGenerativeUI: { type: [Boolean, Object], default: undefined },
  mcpApps: { type: [Boolean, Object], default: undefined },
  editing: { type: Boolean, default: undefined },
  frameUrl: null,
  renderActivityMessages: null,
  pageSize: Number,
  maxSteps: null,
  limits: null,
  storage: null,
  fetch: null,
  onEvent: null,
  onError: null,
  onWarning: null,
} satisfies Record<keyof ProviderOptions, unknown>;

/** The same for one part of an app, with the options as props. */
export const CopilotProvider: DefineSetupFnComponent<ProviderOptions> = defineComponent(
  (props: ProviderOptions, { slots }) => {
    provide(
      CLIENT,
      followOptions(() => props),
    );
    return () => slots.default?.();
  },
  { name: "CopilotProvider", props: PROPS },
);

export function useClientModel(): Readonly<Ref<ClientModel>> {
  const client = inject(CLIENT, undefined);
  if (!client)
    throw new VitrineError(
      "invalid_config",
      "Vitrine needs app.use(copilot, options), or a <CopilotProvider> above this component.",
    );
  return client;
}

/** The provider's client. */
export function useClient(): Readonly<Ref<Client>> {
  return useClientModel();
}
