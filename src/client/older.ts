import type { Page } from "../protocol/runtime-wire.ts";
import type { Link } from "./link.ts";
import { flush } from "./ticks.ts";

/** Puts the page of history before what has been loaded in front of it. */
export async function loadOlder({ replica, connection, ids, pageSize: limit }: Link): Promise<void> {
  const [fold, before] = [replica.fold, replica.older.peek()];
  if (!before) return;
  const route = `/threads/${encodeURIComponent(ids.threadId)}/history`;
  const page = await connection.ask<Page>(route, { agentId: ids.agentId, before, limit });
  if (replica.fold !== fold || replica.older.peek() !== before) return;
  fold.restore([...page.messages, ...fold.transcript.list], fold.state, fold.standing);
  flush(() => {
    replica.older.value = page.older;
  });
}
