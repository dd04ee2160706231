import type { SuggestionSource } from "../client/definitions.ts";
import { KINDS } from "../client/registration.ts";
import { SERVER_SUGGESTIONS, type SuggestionList, suggestionsOf } from "../client/suggestions.ts";
import { getServerThreads, type Threads, threadsOf } from "../client/threads-model.ts";
import { useClientModel } from "./provider.ts";
import { useDefinition } from "./registration.ts";
import { useComputed } from "./signals.ts";

/**
 * The caller's stored threads, for a list of your own.
 *
 * @example const { threads, select, remove } = useThreads();
 */
export function useThreads({ agentId }: { agentId?: string | undefined } = {}): Threads {
  const client = useClientModel();
  return useComputed(
    () => threadsOf(client, agentId),
    [client, agentId],
    () => getServerThreads(client, agentId),
  );
}

/**
 * Has the chat suggest messages, and returns all of the current thread's suggestions.
 *
 * @example useSuggestions({ instructions: "Suggest what to ask about the open ticket." });
 */
export function useSuggestions(source: SuggestionSource = {}): SuggestionList {
  const client = useClientModel();
  const { agentId } = source;
  useDefinition(KINDS.suggestions(source));
  return useComputed(
    () => suggestionsOf(client.model({ agentId })),
    [client, agentId],
    () => SERVER_SUGGESTIONS,
  );
}
