import { createElement, type ReactNode, useEffect, useState } from "react";
import { Linking } from "react-native";
import type { ClientOptions } from "../client/options.ts";
import { VitrineError } from "../protocol/errors.ts";
import { type CopilotProviderProps as Props, CopilotProvider as Provider, useClientModel } from "../react/provider.ts";
import { type DeviceStorage, loadStorage } from "./storage.ts";
import { streamingFetch } from "./streaming-fetch.ts";

export interface CopilotProviderProps extends Omit<Props, "storage"> {
  /** Where the visitor's secret and the current thread are kept. A `runtimeUrl` needs it. */
  storage?: DeviceStorage | undefined;
}

export const PLATFORM = { openLink: (href: string) => void Linking.openURL(href).catch(console.warn) };

/** React Native's own `URL` reads this as the host "b", and a model's addresses are judged by it. */
const hasStandardUrl = () => new URL("https://a?@b").host === "a";

function check({ runtimeUrl, storage }: CopilotProviderProps): void {
  const remedies = [
    !globalThis.crypto?.getRandomValues && 'import "react-native-get-random-values" at the top of the app',
    !hasStandardUrl() && 'import "react-native-url-polyfill/auto" at the top of the app',
    runtimeUrl && !storage && "give the provider a `storage`, such as AsyncStorage",
    runtimeUrl && !/^https?:/.test(runtimeUrl) && "give the `runtimeUrl` in full, with its host",
  ].filter(Boolean);
  if (remedies.length) throw new VitrineError("invalid_config", `On React Native, ${remedies.join(", and ")}.`);
}

function OnDevice({ children }: { children?: ReactNode }): ReactNode {
  useClientModel().connection.platform = PLATFORM;
  return children;
}

/**
 * Gives the hooks and chats below it one client. It draws them once `storage` has been read.
 *
 * @example <CopilotProvider runtimeUrl="https://example.com/api/copilot" storage={AsyncStorage}>
 */
export function CopilotProvider(props: CopilotProviderProps): ReactNode {
  const { children, storage: device, fetch = streamingFetch, ...options } = props;
  const [loaded, setLoaded] = useState<Pick<ClientOptions, "storage">>();
  // It is read once, so it may be written inline.
  useEffect(() => {
    if (device) void loadStorage(device, options.onError ?? console.error).then((storage) => setLoaded({ storage }));
  }, []);
  check(props);
  if (device && !loaded) return null;
  return createElement(Provider, { ...options, ...loaded, fetch }, createElement(OnDevice, null, children));
}
