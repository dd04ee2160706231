import { VitrineError } from "../protocol/errors.ts";
import { MAX_STEPS } from "../protocol/limits.ts";
import { toJsonSchema } from "../protocol/schema.ts";
import { type AgentEvent, PROTOCOL_VERSION, type RunInput } from "../protocol/types.ts";
import type { AgentContext, AgentObject } from "../server/agent.ts";
import { Approvals } from "./approvals.ts";
import type { ServerTool } from "./define-tool.ts";
import type { ModelSettings } from "./model-call.ts";
import { createReplyId, getReplyId } from "./prompt/history.ts";
import { PromptLog } from "./prompt/prompt-log.ts";
import { RecordCache } from "./prompt/record-cache.ts";
import { type ModelObject, type ModelOptions, modelLoader } from "./providers.ts";
import { runSteps } from "./steps.ts";

export interface BuiltInAgentOptions extends ModelOptions, ModelSettings {
  /** The system prompt, or a function that makes it for each run. */
  prompt?: string | ((input: RunInput, context: Pick<AgentContext, "user">) => string | Promise<string>);
  /** Shown by the runtime's `/info`. */
  description?: string;
  /** Tools that run on the server. One of these wins over a frontend tool of the same name. */
  tools?: readonly ServerTool[];
  /** Whether the model gets `update_state` and `set_state`. Default: once the shared state has not been empty. */
  stateTools?: boolean;
  /** Whether requests carry the markers that Anthropic needs to cache a prompt. Default: true. */
  cacheMarkers?: boolean;
  /** How often the model may be called in one run. Default: 20. */
  maxSteps?: number;
}

function checkTools(tools: readonly ServerTool[]): void {
  const names = new Set<string>();
  for (const { name, parameters } of tools) {
    if (names.has(name)) throw new VitrineError("invalid_config", `Two tools are named "${name}".`);
    names.add(name);
    // A schema that cannot be shown to a model should fail at startup, not in a conversation.
    toJsonSchema(name, parameters);
  }
}

/**
 * An agent that is a model, a prompt and tools. It calls the model, runs the server tools that it asks for, and goes on
 * until the model is done, or a frontend tool or an approval needs the browser.
 *
 * @example
 * const agent = new BuiltInAgent({ model: "openai/gpt-4o", prompt: "You help with orders.", tools: [refund] });
 * const runtime = new CopilotRuntime({ agents: { default: agent } });
 */
export class BuiltInAgent implements AgentObject {
  readonly description: string | undefined;
  readonly #loadModel: () => Promise<ModelObject>;
  readonly #prompt: NonNullable<BuiltInAgentOptions["prompt"]>;
  readonly #tools: readonly ServerTool[];
  readonly #stateTools: boolean | undefined;
  readonly #cacheMarkers: boolean;
  readonly #maxSteps: number;
  readonly #settings: ModelSettings;
  readonly #approvals = new Approvals();
  readonly #recordCache = new RecordCache();
  /** The settings that the model is known to ignore. Each is reported once. */
  readonly #unsupportedSettings = new Set<string>();

  constructor(options: BuiltInAgentOptions) {
    const { model, apiKey, baseURL, description, prompt = "", tools = [], stateTools, ...rest } = options;
    const { maxSteps = MAX_STEPS, cacheMarkers = true, ...settings } = rest;
    if (!(maxSteps >= 1)) throw new VitrineError("invalid_config", "maxSteps must be at least 1.");
    checkTools(tools);
    this.description = description;
    this.#loadModel = modelLoader({ model, apiKey, baseURL });
    this.#prompt = prompt;
    this.#tools = tools;
    this.#stateTools = stateTools;
    this.#cacheMarkers = cacheMarkers;
    this.#maxSteps = maxSteps;
    this.#settings = settings;
  }

  /** Yields the events of one run. It throws on failure and just ends on abort: the runtime says which it was. */
  async *run(input: RunInput, context: AgentContext): AsyncGenerator<AgentEvent> {
    const { threadId, runId } = input;
    yield { type: "RUN_STARTED", threadId, runId, protocolVersion: PROTOCOL_VERSION };
    const { user, records, isAside } = context;
    const firstReplyId = createReplyId();
    // A caller chooses the id of a thread that is not stored, so its key includes the random id of its first reply.
    const threadKey = `${threadId}\n${input.messages.values().map(getReplyId).find(Boolean) ?? firstReplyId}`;
    const ending = yield* runSteps(input, context, {
      model: await this.#loadModel(),
      instructions: typeof this.#prompt === "string" ? this.#prompt : await this.#prompt(input, { user }),
      firstReplyId,
      promptLog: new PromptLog(records ?? (isAside ? new RecordCache() : this.#recordCache).open(threadKey)),
      tools: isAside ? [] : this.#tools,
      stateTools: !isAside && this.#stateTools,
      // No later request extends that of a suggestion, so writing it to the cache would only cost more.
      cacheMarkers: this.#cacheMarkers && !isAside,
      approvals: this.#approvals,
      maxSteps: this.#maxSteps,
      settings: this.#settings,
      onUnsupportedSetting: (setting) => {
        if (this.#unsupportedSettings.has(setting)) return;
        this.#unsupportedSettings.add(setting);
        context.report(new VitrineError("invalid_config", `The model does not support ${setting}, and ignores it.`));
      },
    });
    if (ending) yield { type: "RUN_FINISHED", threadId, runId, ...ending };
  }
}
