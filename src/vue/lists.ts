import { computed, type MaybeRefOrGetter, type Ref, toValue } from "vue";
import type { ClientModel } from "../client/client.ts";
import type { SuggestionSource } from "../client/definitions.ts";
import { KINDS } from "../client/registration.ts";
import { SERVER_SUGGESTIONS, type SuggestionList, suggestionsOf } from "../client/suggestions.ts";
import { getServerThreads, type Threads, threadsOf } from "../client/threads-model.ts";
import { useClientModel } from "./provider.ts";
import { useDefinition } from "./registration.ts";
import { useSignals } from "./signals.ts";

type OfAgent = MaybeRefOrGetter<{ agentId?: string | undefined }>;

function useOfAgent<T>(
  given: OfAgent,
  read: (client: ClientModel, agentId: string | undefined) => T,
  getServerSnapshot: typeof read,
): Readonly<Ref<T>> {
  const client = useClientModel();
  const agentId = computed(() => toValue(given).agentId);
  const source = computed(() => read.bind(undefined, client.value, agentId.value));
  return useSignals(
    () => source.value,
    () => getServerSnapshot(client.value, agentId.value),
  );
}

/** The caller's stored threads, for a list of your own. */
export function useThreads(options: OfAgent = {}): Readonly<Ref<Threads>> {
  return useOfAgent(options, threadsOf, getServerThreads);
}

/** Has the chat suggest messages, and returns all of the current thread's suggestions. */
export function useSuggestions(source: MaybeRefOrGetter<SuggestionSource> = {}): Readonly<Ref<SuggestionList>> {
  useDefinition(KINDS.suggestions, source);
  return useOfAgent(
    source,
    (client, agentId) => suggestionsOf(client.model({ agentId })),
    () => SERVER_SUGGESTIONS,
  );
}
