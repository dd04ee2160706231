import { InjectionToken, inject, type Provider } from "@angular/core";
import { type Client, type ClientModel, clientFor, type ProviderOptions } from "../client/client.ts";
import { VitrineError } from "../protocol/errors.ts";

const CLIENT = new InjectionToken<ClientModel>("Vitrine client");

/**
 * Provides one client, to an app, a route or a component. A function is called in an injection context.
 *
 * @example bootstrapApplication(App, { providers: [provideCopilot({ runtimeUrl: "/api/copilot" })] });
 */
export function provideCopilot(options: ProviderOptions | (() => ProviderOptions)): Provider {
  return { provide: CLIENT, useFactory: () => clientFor(typeof options === "function" ? options() : options) };
}

export function injectClientModel(): ClientModel {
  const client = inject(CLIENT, { optional: true });
  if (!client) throw new VitrineError("invalid_config", "Add provideCopilot(options) to the providers of your app.");
  return client;
}

/** The provided client. */
export function injectClient(): Client {
  return injectClientModel();
}
