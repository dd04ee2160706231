import { createContext, createElement, type ReactNode, useContext, useMemo } from "react";
import { type Client, type ClientModel, clientFor, type ProviderOptions } from "../client/client.ts";
import { VitrineError } from "../protocol/errors.ts";
import { useCommitEffect } from "./signals.ts";

const ClientContext = createContext<ClientModel | undefined>(undefined);

export interface CopilotProviderProps extends ProviderOptions {
  children?: ReactNode;
}

/**
 * Gives the hooks and chats below it one client. Another URL makes a new client; other options change in place.
 *
 * @example <CopilotProvider runtimeUrl="/api/copilot"><CopilotChat /></CopilotProvider>
 */
export function CopilotProvider({ children, ...options }: CopilotProviderProps): ReactNode {
  const client = useMemo(() => clientFor(options), [options.client, options.runtimeUrl, options.agentUrl]);
  useCommitEffect(() => void clientFor(options, client));
  return createElement(ClientContext.Provider, { value: client }, children);
}

export function useClientModel(): ClientModel {
  const client = useContext(ClientContext);
  if (!client)
    throw new VitrineError("invalid_config", "Vitrine's hooks and chats must be inside a <CopilotProvider>.");
  return client;
}

/** The provider's client. */
export function useClient(): Client {
  return useClientModel();
}
