import { inject, PLATFORM_ID, type Signal } from "@angular/core";
import type { SuggestionSource } from "../client/definitions.ts";
import { KINDS } from "../client/registration.ts";
import type { Live } from "../client/registry.ts";
import { type SuggestionList, suggestionsOf } from "../client/suggestions.ts";
import { getServerThreads, type Threads, threadsOf } from "../client/threads-model.ts";
import { injectBridge } from "./inject-agent.ts";
import { injectClientModel } from "./provider.ts";
import { register } from "./registration.ts";

type OfAgent = Live<{ agentId?: string | undefined }>;

const agentIdOf = (given: OfAgent) => (typeof given === "function" ? given() : given).agentId;

/** The caller's stored threads, for a list of your own. */
export function injectThreads(options: OfAgent = {}): Signal<Threads> {
  const client = injectClientModel();
  const readThreads = inject(PLATFORM_ID) === "browser" ? threadsOf : getServerThreads;
  return injectBridge()(() => readThreads.bind(undefined, client, agentIdOf(options)));
}

/** Has the chat suggest messages, and returns all of the current thread's suggestions. */
export function registerSuggestions(source: Live<SuggestionSource> = {}): Signal<SuggestionList> {
  const client = injectClientModel();
  register(KINDS.suggestions, source);
  return injectBridge()(() => {
    const agentId = agentIdOf(source);
    return () => suggestionsOf(client.model({ agentId }));
  });
}
