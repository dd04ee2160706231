import { TOOL_NAME } from "../a2ui/messages.ts";
import { VitrineError } from "../protocol/errors.ts";
import type { Middleware } from "./agent.ts";
import type { McpApps } from "./mcp/mcp-apps.ts";
import { checkOptions } from "./mcp/options.ts";
import type { RuntimeOptions, Settings } from "./options.ts";
import type { Derive } from "./sinks.ts";

const NAMES = ["a2ui", "openGenerativeUI", "mcpApps"] as const;
type Name = (typeof NAMES)[number];

/** The server's part in each generative mode, for the agents that have it. */
export class Modes {
  readonly #options: RuntimeOptions;
  readonly #settings: Settings;
  #mcp: McpApps | undefined;
  #a2ui: { middleware: Middleware; derive(replays: boolean): Derive } | undefined;
  #sandbox: { derive(replays: boolean): Derive } | undefined;

  constructor(options: RuntimeOptions, settings: Settings) {
    this.#options = options;
    this.#settings = settings;
    if (options.mcpApps) checkOptions(options.mcpApps);
    for (const name of NAMES) {
      const unknown = this.#agentsOf(name)?.find((id) => !Object.hasOwn(options.agents, id));
      if (unknown)
        throw new VitrineError("invalid_config", `${name}.agents names "${unknown}", which is not an agent.`);
    }
  }

  /** Loads those that are on, which the methods that take an agent's id need. */
  async load(): Promise<void> {
    const { a2ui, openGenerativeUI, mcpApps } = this.#options;
    if (a2ui) {
      const name = this.#a2uiToolName;
      const [{ a2uiMiddleware }, { deriveSurfaces }] = await Promise.all([
        import("./a2ui-middleware.ts"),
        import("../a2ui/activities.ts"),
      ]);
      this.#a2ui = { middleware: a2uiMiddleware(name), derive: (replays) => deriveSurfaces(name, replays) };
    }
    if (openGenerativeUI) this.#sandbox = { derive: (await import("../sandbox/activities.ts")).deriveActivities };
    if (mcpApps) this.#mcp ??= new (await import("./mcp/mcp-apps.ts")).McpApps(mcpApps, this.#settings);
  }

  /** What `/info` says of the modes. */
  get info(): object {
    const flags = NAMES.flatMap((name) => [
      [`${name}Enabled`, Boolean(this.#options[name])],
      [name, { enabled: Boolean(this.#options[name]), agents: this.#agentsOf(name) }],
    ]);
    return {
      ...Object.fromEntries(flags),
      frame: true,
      a2uiToolName: this.#a2uiToolName,
      mcpAppsSandboxOrigin: this.#options.mcpApps?.sandboxOrigin,
    };
  }

  mcpFor(agentId: string): McpApps | undefined {
    return this.#covers("mcpApps", agentId) ? this.#mcp : undefined;
  }

  middlewareFor(agentId: string): Middleware[] {
    return [this.#covers("a2ui", agentId) && this.#a2ui, this.mcpFor(agentId)].flatMap((mode) =>
      mode ? mode.middleware : [],
    );
  }

  /** The activities that other clients draw from, in place of a call's arguments. */
  derivationsFor(agentId: string, replays: boolean): Derive[] {
    const modes = [
      this.#covers("openGenerativeUI", agentId) && this.#sandbox,
      this.#covers("a2ui", agentId) && this.#a2ui,
    ];
    return modes.flatMap((mode) => (mode ? mode.derive(replays) : []));
  }

  async close(): Promise<void> {
    await this.#mcp?.close();
  }

  get #a2uiToolName(): string {
    const { a2ui } = this.#options;
    return (typeof a2ui === "object" && a2ui.toolName) || TOOL_NAME;
  }

  #agentsOf(name: Name): readonly string[] | undefined {
    const option = this.#options[name];
    return typeof option === "object" ? option.agents : undefined;
  }

  #covers(name: Name, agentId: string): boolean {
    return this.#agentsOf(name)?.includes(agentId) ?? true;
  }
}
