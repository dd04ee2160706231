import { Fold } from "../protocol/fold.ts";
import { stepLimit } from "../protocol/limits.ts";
import { NOTE_PREFIX } from "../protocol/notes.ts";
import type { AgentEvent, EventOf, RunInput, ToolDescription, Usage } from "../protocol/types.ts";
import type { AgentContext } from "../server/agent.ts";
import { NO_TRACER } from "../server/tracing.ts";
import { sumUsage } from "../server/usage.ts";
import type { Approvals } from "./approvals.ts";
import type { ServerTool } from "./define-tool.ts";
import { ModelStep, type ModelStepOptions } from "./model-step.ts";
import { includesState } from "./prompt/app-context.ts";
import { loadContextChain } from "./prompt/context-chain.ts";
import { createReplyId, groupHistory } from "./prompt/history.ts";
import { ToolCatalog } from "./prompt/tool-catalog.ts";
import { getProviderTraits } from "./provider-traits.ts";
import { hasState, STATE_TOOLS } from "./state-tools.ts";
import { ToolRound } from "./tool-round.ts";

/** An agent's options, resolved for one run. */
export interface RunConfig
  extends Pick<
    ModelStepOptions,
    "model" | "settings" | "instructions" | "promptLog" | "cacheMarkers" | "onUnsupportedSetting"
  > {
  tools: readonly ServerTool[];
  stateTools: boolean | undefined;
  firstReplyId: string;
  approvals: Approvals;
  maxSteps: number;
}

/** The chat shows no step whose name has this prefix. */
const RESUME_STEP = `${NOTE_PREFIX}resume`;

type RunResult = Pick<EventOf<"RUN_FINISHED">, "outcome" | "usage">;

/** State tools stay once they have been offered, since removing a tool invalidates the provider's cache. */
async function getServerTools(
  config: RunConfig,
  input: RunInput,
  userId: string | undefined,
): Promise<Map<string, ServerTool>> {
  const { tools, stateTools, promptLog } = config;
  const hasStateTools =
    stateTools ??
    (hasState(input.state) || includesState(await loadContextChain(promptLog, groupHistory(input.messages), userId)));
  return new Map([...(hasStateTools ? STATE_TOOLS : []), ...tools].map((tool) => [tool.name, tool]));
}

/** Sorted by name, since a client lists them in the order that its components mounted. */
function getFrontendTools(
  { tools = [] }: RunInput,
  serverTools: Map<string, ServerTool>,
): Map<string, ToolDescription> {
  const sorted = tools.filter(({ name }) => !serverTools.has(name)).sort((a, b) => (a.name < b.name ? -1 : 1));
  return new Map(sorted.map((tool) => [tool.name, tool]));
}

/**
 * Alternates model and tools, and returns the run's result, or nothing if it was stopped. The history is a fold of the
 * events yielded, so the next step sees exactly what the next run would.
 */
export async function* runSteps(
  input: RunInput,
  context: AgentContext,
  config: RunConfig,
): AsyncGenerator<AgentEvent, RunResult | undefined> {
  const { model, approvals, maxSteps } = config;
  const { signal, warn, tracer = NO_TRACER } = context;
  const userId = context.user?.id;
  const fold = new Fold();
  const { transcript } = fold;
  fold.admit({ messages: input.messages, state: input.state });
  const listOpenCalls = () => transcript.unanswered.flatMap((ref) => transcript.call(ref) ?? []);
  const serverTools = await getServerTools(config, input, userId);
  const frontendTools = getFrontendTools(input, serverTools);
  const usage: Usage[] = [];
  const stepOptions: ModelStepOptions = {
    ...config,
    fold,
    signal,
    tracer,
    warn,
    userId,
    hasVisibleEffect: (name) => frontendTools.has(name) || STATE_TOOLS.some((tool) => tool.name === name),
    appContext: input.context ?? [],
    tools: new ToolCatalog([...serverTools.values(), ...frontendTools.values()]),
    traits: getProviderTraits(model),
    supportedUrls: await model.supportedUrls,
    onUsage(entry) {
      usage.push(entry);
      context.reportUsage?.(entry);
    },
  };

  if (listOpenCalls().length) {
    // An approval lasts until the agent's next event. Spending it first keeps a retry from running the tool twice.
    yield { type: "STEP_STARTED", stepName: RESUME_STEP };
    const round = new ToolRound(serverTools, fold, context);
    yield* round.resume(listOpenCalls(), (call) => approvals.judge(call, input, context));
    if (!signal.aborted) yield { type: "STEP_FINISHED", stepName: RESUME_STEP };
  }

  let step: ModelStep | undefined;
  for (let stepCount = 1; !signal.aborted; stepCount++) {
    if (stepCount > maxSteps) throw stepLimit(maxSteps);
    if (!step?.isPaused) step = new ModelStep(step ? createReplyId() : config.firstReplyId, stepOptions);
    yield* step.stream();
    if (signal.aborted || step.isPaused) continue;

    const calls = listOpenCalls();
    const serverCalls = calls.filter((call) => !frontendTools.has(call.function.name));
    const heldCalls = yield* new ToolRound(serverTools, fold, context).start(serverCalls);
    if (signal.aborted) break;
    const interrupts = heldCalls.map((call) =>
      approvals.request(call, serverTools.get(call.function.name) as ServerTool, input, context),
    );
    if (interrupts.length) return { outcome: { type: "interrupt", interrupts }, usage: sumUsage(usage) };
    if (!calls.length || serverCalls.length < calls.length)
      return { outcome: { type: "success" }, usage: sumUsage(usage) };
  }
  return undefined;
}
