import type { AssistantContent, ProviderMetadata } from "ai";
import { isObject, tryParse } from "../../protocol/json.ts";

export type AssistantPart = Exclude<AssistantContent, string>[number];

/** What must go back to a provider with a message or a call. It is stored as that entity's `encryptedValue`. */
export interface ProviderState {
  /** What the provider attached: a signature, redacted thinking or an item id. */
  readonly providerOptions?: ProviderMetadata | undefined;
  /** Absent in a value that another agent or an earlier release wrote. */
  readonly modelKey?: string | undefined;
  /** The hash of the request before this reply, for a model that binds its thinking to that. */
  readonly prefixHash?: string | undefined;
  /** The reasoning message's text is not sent. If the prompt log has a part for the message, that is. */
  readonly omitsText?: true | undefined;
}

const VERSION = 1;

/** Our fields share the object with the providers' own, which are keyed by provider name. */
export function encodeProviderState({ providerOptions, ...fields }: ProviderState): string {
  return JSON.stringify({ ...providerOptions, vitrine: { version: VERSION, ...fields } });
}

/** A value in any other format decodes as empty. */
export function decodeProviderState({ encryptedValue }: { encryptedValue?: string }): ProviderState {
  const value = encryptedValue && tryParse(encryptedValue);
  if (!isObject(value) || !Object.values(value).every(isObject)) return {};
  const { vitrine, ...providerOptions } = value as ProviderMetadata;
  return { ...vitrine, providerOptions: Object.keys(providerOptions).length ? providerOptions : undefined };
}
