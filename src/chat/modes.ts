import { signal } from "@preact/signals-core";
import type { ClientModel } from "../client/client.ts";
import { UiPresenter } from "../client/edits/presenter.ts";
import type { Mode, ModeSetup } from "../client/mode.ts";
import { cached } from "../protocol/cached.ts";
import { coded } from "../protocol/errors.ts";
import { isObject, type JsonObject } from "../protocol/json.ts";
import type { ToolCall } from "../protocol/types.ts";

type Install = (client: ClientModel, setup: ModeSetup) => Mode;

/** By the name of the option that turns each on. `/info` does so with that name and `Enabled`, and `agents` under the name limits it. */
const MODES = {
  a2ui: { activityTypes: ["a2ui-surface"], load: (): Promise<{ install: Install }> => import("../a2ui/a2ui-mode.tsx") },
  openGenerativeUI: {
    activityTypes: ["open-generative-ui"],
    load: (): Promise<{ install: Install }> => import("../sandbox/sandbox-mode.tsx"),
  },
  mcpApps: {
    activityTypes: ["mcp-apps", "mcp-server-down"],
    load: (): Promise<{ install: Install }> => import("../mcp-apps/mcp-apps-mode.ts"),
  },
};

type Name = keyof typeof MODES;
const NAMES = Object.keys(MODES) as Name[];

/** Loads a client's generative modes: those that are on, and those that a thread turns out to need. */
export class Modes {
  static readonly #all = new WeakMap<ClientModel, Modes>();

  static of(client: ClientModel): Modes {
    return cached(Modes.#all, client, () => new Modes(client));
  }

  /** The runtime's `/info`, once it is here. */
  readonly info = signal<JsonObject>({});
  readonly #client: ClientModel;
  readonly #loaded = signal<{ [N in Name]?: Mode }>({});
  readonly #loading = new Map<Name, Promise<void>>();
  readonly #required = new Set<Name>();
  #info: Promise<JsonObject> | undefined;

  private constructor(client: ClientModel) {
    this.#client = client;
  }

  /** Loads the modes that are on, and has every run wait for that, so that even the first offers their tools. */
  start(): void {
    // In the order of `NAMES`, not of loading, so that every page describes `update_ui` alike.
    const getEditors = (agentId?: string) =>
      NAMES.filter((name) => !agentId || this.#isOn(name, this.info.peek(), agentId)).flatMap(
        (name) => this.#loaded.peek()[name]?.editor ?? [],
      );
    this.#client.definitions.presenter ??= new UiPresenter(this.#client, getEditors);
    this.#client.definitions.prepare = async () => {
      const info = await this.#readInfo();
      await Promise.all(NAMES.filter((name) => this.#isOn(name, info)).map((name) => this.#load(name)));
    };
    void this.#client.definitions.prepare();
  }

  /** Turns a mode on for something in the page that needs it. */
  require(name: Name): void {
    this.#required.add(name);
    this.start();
  }

  named(name: Name): Mode | undefined {
    return this.#loaded.value[name];
  }

  forCall(call: ToolCall, result: string | undefined): Mode | undefined {
    return Object.values(this.#loaded.value).find((mode) => mode.drawsCall(call, result));
  }

  forActivity(activityType: string): Mode | undefined {
    const name = NAMES.find((name) => MODES[name].activityTypes.includes(activityType));
    if (name && this.#client.connection.options[name] !== false) void this.#load(name);
    return name && this.#loaded.value[name];
  }

  #isOn(name: Name, info: JsonObject, agentId?: string): boolean {
    const { [name]: given, renderActivityMessages = [] } = this.#client.connection.options;
    const hasComponents = name === "a2ui" && renderActivityMessages.some(({ components }) => components);
    const option = given ?? (this.#required.has(name) || hasComponents || undefined);
    if (option === false || info[`${name}Enabled`] !== true) return Boolean(option);
    const agents = (info[name] as JsonObject | undefined)?.agents;
    return !agentId || !Array.isArray(agents) || agents.includes(agentId);
  }

  #readInfo(): Promise<JsonObject> {
    const { connection } = this.#client;
    const read = async () =>
      connection.hasRuntime ? (await connection.request("/info", undefined, { json: true })).json() : {};
    this.#info ??= read().then(
      (info: unknown) => {
        if (isObject(info)) this.info.value = info;
        return this.info.peek();
      },
      () => {
        // The thread's own request shows the person what is wrong. This one is made again before the next run.
        this.#info = undefined;
        return {};
      },
    );
    return this.#info;
  }

  #load(name: Name): Promise<void> {
    const { connection } = this.#client;
    const load = async () => {
      const [{ install }, info] = await Promise.all([MODES[name].load(), this.#readInfo()]);
      const { frameUrl = info.frame === true && connection.urlOf("/frame") } = connection.options;
      const mode = install(this.#client, {
        info,
        frameUrl: frameUrl || undefined,
        isOn: (agentId) => this.#isOn(name, info, agentId),
      });
      this.#loaded.value = { ...this.#loaded.peek(), [name]: mode };
    };
    return cached(this.#loading, name, () =>
      load().catch((error) =>
        connection.report(coded(error, "connection_failed", `The script for ${name} did not load.`)),
      ),
    );
  }
}
