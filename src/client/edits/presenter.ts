import { cached } from "../../protocol/cached.ts";
import { coded, VitrineError } from "../../protocol/errors.ts";
import type { JsonObject } from "../../protocol/json.ts";
import { checkArguments, type Schema } from "../../protocol/schema.ts";
import type { CallRef } from "../../protocol/transcript.ts";
import { lastUiNumber, nextUiId, uiResult } from "../../protocol/ui-ids.ts";
import type { ClientModel } from "../client.ts";
import type { Address, Presenter, Tool } from "../definitions.ts";
import type { ThreadModel } from "../thread-model.ts";
import { flush } from "../ticks.ts";
import { untilAborted } from "../until-aborted.ts";
import { describeUis, describeUpdate } from "./briefing.ts";
import { badEdit, FIELDS, toChange, UPDATE_TOOL } from "./change.ts";
import { componentEditor, hasEditableComponent } from "./components.ts";
import type { Editable, Editor } from "./editor.ts";
import { Gallery } from "./gallery.ts";
import { inspect } from "./inspect.ts";

/** How many more tries the model gets at a UI or an edit that failed. */
export const REPAIRS = 2;

/** `offer` describes it for each thread. It is registered so that its calls are ours to answer. */
export const UPDATE: Tool<Schema> = { name: UPDATE_TOOL, display: true, available: false };

/** One call on its way to its result. */
interface Job {
  thread: ThreadModel;
  gallery: Gallery;
  ref: CallRef;
  key: string;
  tool: Tool<Schema>;
  /** Absent if the call's turn is past. */
  stop: AbortSignal | undefined;
}

const NEVER = new AbortController().signal;

function failIfAny(faults: readonly string[], code: "invalid_ui" | "render_failed"): void {
  if (faults.length) throw new VitrineError(code, faults.join(" "));
}

/** Answers the calls that show or change a UI by what the screen makes of them, so that "rendered" is true. */
export class UiPresenter implements Presenter {
  readonly #client: ClientModel;
  readonly #editors: () => Editor[];
  /** The editors of the kinds of UI that an agent can show. */
  readonly #getEnabledEditors: (agentId: string) => Editor[];
  readonly #queues = new WeakMap<ThreadModel, { last: Promise<void> }>();

  constructor(client: ClientModel, getModeEditors: (agentId?: string) => Editor[]) {
    const components = componentEditor(client.definitions);
    this.#client = client;
    this.#editors = () => [components, ...getModeEditors()];
    this.#getEnabledEditors = (agentId) => [
      ...(hasEditableComponent(client.definitions, agentId) ? [components] : []),
      ...getModeEditors(agentId),
    ];
    client.definitions.tools.add(UPDATE, true);
  }

  /** One at a time, since each edit starts from what the one before it left, and ids go by the order of the calls. */
  present(address: Address, ref: CallRef, tool: Tool<Schema>, stop: AbortSignal | undefined): Promise<void> {
    const thread = this.#client.model(address);
    const key = thread.replica.fold.transcript.nameOf(ref);
    const queue = cached(this.#queues, thread, () => ({ last: Promise.resolve() }));
    queue.last = queue.last.then(() => this.#settle({ thread, gallery: Gallery.of(thread), ref, key, tool, stop }));
    return queue.last;
  }

  offer(address: Address): ReturnType<Presenter["offer"]> {
    const thread = this.#client.model(address);
    const uis = this.#uisOf(thread);
    const { connection, definitions } = this.#client;
    const isOn =
      connection.options.editing !== false && definitions.tools.find(thread.agentId, UPDATE_TOOL)?.() === UPDATE;
    // Offered before there is anything to edit, since a tool that is added later invalidates the provider's cache.
    const usable = new Set([...this.#getEnabledEditors(thread.agentId), ...uis.values()]);
    const editors = this.#editors().filter((editor) => usable.has(editor));
    return {
      tools: isOn && editors.length ? [describeUpdate(editors)] : [],
      context: describeUis(Gallery.of(thread), [...uis.keys()]),
    };
  }

  /** All that can be edited in a thread, and by what. Any that has no id yet gets one. */
  #uisOf(thread: ThreadModel): Map<Editable, Editor> {
    flush();
    const { ids, calls } = Gallery.of(thread).ledger.peek();
    const { transcript } = thread.replica.fold;
    const uis = new Map(this.#editors().flatMap((editor) => editor.list(thread).map((ui) => [ui, editor] as const)));
    const getsIdFromResult = (key: string) => calls.has(key) && !transcript.result(calls.get(key)?.ref as CallRef);
    const nameless = [...uis.keys()].filter(({ key }) => !ids.has(key) && !getsIdFromResult(key));
    const last = lastUiNumber(transcript.list);
    for (const [i, { key }] of nameless.entries()) thread.note("ui", { key, id: `ui-${last + i + 1}` });
    flush();
    return uis;
  }

  async #settle(job: Job): Promise<void> {
    const { thread, gallery, ref, tool, stop } = job;
    const { transcript } = thread.replica.fold;
    try {
      if (stop?.aborted || transcript.result(ref)) return;
      const { args, repairs, error } = await checkArguments(
        tool.parameters,
        transcript.call(ref)?.function.arguments ?? "",
      );
      if (error) throw error;
      thread.calls.reportRepairs(ref, repairs);
      const result = await (tool === UPDATE ? this.#edit(job, args) : this.#show(job));
      if (result !== undefined && !stop?.aborted) thread.calls.answer(ref, result);
    } catch (cause) {
      if (!stop?.aborted) this.#fail(job, coded(cause, "invalid_ui"));
    } finally {
      flush(() => {
        gallery.trial.value = undefined;
      });
    }
  }

  /** Resolves to the call's result, or to nothing if that is a person's to give. */
  async #show({ thread, gallery, key, tool, stop }: Job): Promise<string | undefined> {
    flush();
    const ui =
      this.#editors().reduce<string | undefined>((ui, { judge }) => ui ?? judge?.(thread, key, tool.name), undefined) ??
      key;
    const seen = await inspect(gallery, ui, stop ?? NEVER);
    failIfAny(gallery.faultsOf(ui), "render_failed");
    if (!tool.display) return undefined;
    if (ui === key) return uiResult(nextUiId(thread.replica.fold.transcript.list), seen ? "rendered" : "accepted");
    this.#uisOf(thread);
    return uiResult(gallery.ledger.peek().ids.get(ui) as string, seen ? "updated" : "accepted");
  }

  async #edit({ thread, gallery, key, stop }: Job, args: JsonObject): Promise<string | undefined> {
    if (!stop) throw badEdit("The turn ended before this edit was made, so nothing was changed.");
    const change = toChange(args);
    const [ui, { fields }] = this.#find(thread, change.id);
    const given = FIELDS.filter((field) => change[field].length);
    if (!given.length || given.some((field) => !fields.includes(field)))
      throw badEdit(
        `${change.id} is changed with ${fields.map((field) => `\`${field}\``).join(" or ")}, and nothing else.`,
      );

    const preparing = Promise.resolve(ui.prepare(change));
    await untilAborted(preparing, stop);
    if (stop.aborted) return undefined;
    const outcome = await preparing;
    const known = new Set([...(ui.faults?.() ?? []), ...gallery.faultsOf(ui.key)]);
    const isNew = (fault: string) => !known.has(fault);
    gallery.trial.value = { key, ui: ui.key, kept: outcome?.kept };
    const faults = ui.faults?.().filter(isNew) ?? [];
    // Taken back before any framework has drawn it.
    if (faults.length) gallery.trial.value = undefined;
    failIfAny(faults, "invalid_ui");
    const seen = await inspect(gallery, ui.key, stop);
    failIfAny(gallery.faultsOf(ui.key).filter(isNew), "render_failed");
    if (outcome && !stop.aborted) thread.note("edit", { key, outcome: outcome.kept });
    return uiResult(change.id, seen ? "updated" : "accepted", outcome?.result);
  }

  #find(thread: ThreadModel, id: string): [Editable, Editor] {
    const uis = this.#client.connection.options.editing === false ? [] : [...this.#uisOf(thread)];
    const { ids } = Gallery.of(thread).ledger.peek();
    const found = uis.find(([{ key }]) => ids.get(key) === id);
    if (found) return found;
    const latest = uis.slice(-20).map(([{ key, title }]) => `${ids.get(key)} (${title()})`);
    throw badEdit(`There is no editable UI "${id}". The conversation has: ${latest.join("; ") || "none"}.`);
  }

  /** In a live turn the failure is noted, which takes the UI off the screen and makes the next such call its repair. */
  #fail({ thread, gallery, ref, key, tool, stop }: Job, error: VitrineError): void {
    if (!stop || thread.replica.fold.transcript.result(ref)) {
      thread.calls.refuse(ref, error);
      return;
    }
    const mayRetry = (gallery.ledger.peek().attempts.get(key)?.length ?? 1) <= REPAIRS;
    const advice = mayRetry
      ? `Nothing was ${tool === UPDATE ? "changed" : "shown"}. Make this one call again, corrected.`
      : "That was the last try, and the user has been shown an error.";
    const message = `${error.message}${/[.!?]$/.test(error.message) ? "" : "."} ${advice}`;
    thread.calls.refuse(ref, new VitrineError(error.code, message, { cause: error.cause }), mayRetry);
    thread.note("failure", { key });
  }
}
