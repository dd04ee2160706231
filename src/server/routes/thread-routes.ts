import { VitrineError } from "../../protocol/errors.ts";
import type { ThreadAddress } from "../../stores/thread-store.ts";
import { noThread } from "../library.ts";
import type { ThreadAction } from "../options.ts";
import { wholeNumber } from "../request.ts";
import { asTitle, MAX_TITLE } from "../titles.ts";
import { type Call, checkAgent, type Routes, threadOf } from "./route.ts";

const LIST_SIZE = 50;
const PAGE_SIZE = 200;
const MAX_PAGE = 1000;
/** No thread has more messages than a database's `integer` holds. */
const MAX_POSITION = 2 ** 31 - 1;

const agentOf = ({ query, body }: Call) => query.get("agentId") ?? body.agentId ?? "default";
const limitOf = ({ query }: Call, usual: number) =>
  Math.min(wholeNumber("limit", query.get("limit")) || usual, MAX_PAGE);
const json = (value: unknown) => Response.json(value, { headers: { "cache-control": "no-store" } });

async function addressOf(call: Call, ...actions: ThreadAction[]): Promise<ThreadAddress> {
  const address = await threadOf(call, agentOf(call), call.params.threadId, ...actions);
  if (!address) throw noThread();
  return address;
}

function checkChanges({ name, archived }: Call["body"]): { title: string | undefined; archived: boolean | undefined } {
  if (name !== undefined && (typeof name !== "string" || !asTitle(name) || name.length > MAX_TITLE))
    throw new VitrineError("invalid_request", `A name must be 1 to ${MAX_TITLE} characters.`);
  if (archived !== undefined && typeof archived !== "boolean")
    throw new VitrineError("invalid_request", "archived must be true or false.");
  return { title: name === undefined ? undefined : asTitle(name), archived };
}

export const THREAD_ROUTES: Routes = {
  async "GET /threads"(call) {
    const {
      caller: { owner },
      query,
      services,
    } = call;
    if (owner === undefined) throw new VitrineError("unauthorized", "A caller with no identity has no threads.");
    const archived = query.get("includeArchived") === "true" ? [false, true] : [query.get("archived") === "true"];
    const filter = { archived, search: asTitle(query.get("search") ?? "") };
    const page = { cursor: query.get("cursor") ?? undefined, limit: limitOf(call, LIST_SIZE) };
    return json(await services.library.list({ owner, agentId: checkAgent(call, agentOf(call)), ...filter, ...page }));
  },

  "PATCH /threads/:threadId": async (call) =>
    json(await call.services.library.update(await addressOf(call, "manage"), checkChanges(call.body))),

  "POST /threads/:threadId/archive": async (call) =>
    json(await call.services.library.update(await addressOf(call, "manage"), { archived: true })),

  async "DELETE /threads/:threadId"(call) {
    await call.services.library.delete(await addressOf(call, "manage"));
    return json({ deleted: true });
  },

  "GET /threads/:threadId/export": async (call) => json(await call.services.library.export(await addressOf(call))),

  // As JSON, so that no browser takes a person's file for a page of the app's.
  "GET /threads/:threadId/files/:hash": async (call) =>
    json({ data: await call.services.library.file(await addressOf(call), call.params.hash ?? "") }),

  async "GET /threads/:threadId/history"(call) {
    const before = wholeNumber("before", call.query.get("before"));
    if (before === undefined || before > MAX_POSITION)
      throw new VitrineError("invalid_request", "before must be the `older` of the page that follows.");
    return json(await call.services.library.history(await addressOf(call), before, limitOf(call, PAGE_SIZE)));
  },
};
