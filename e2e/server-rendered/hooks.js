const render = () => null;

/** Calls the registration hooks, which have the same names in `vitrine/react` and `vitrine/vue`. */
export function useRegistrations(vitrine) {
  vitrine.useSuggestions({ instructions: "Suggest a question." });
  vitrine.useAgentContext({ description: "Page", value: "Home" });
  vitrine.useFrontendTool({ name: "tool", handler() {} });
  vitrine.useCopilotAction({ name: "action", handler() {} });
  vitrine.useComponent({ name: "component", render });
  vitrine.useHumanInTheLoop({ name: "approval", render });
  vitrine.useRenderToolCall({ name: "*", render });
  vitrine.useInterrupt({ render });
}
