import { forkIn, isNote } from "../protocol/notes.ts";
import type { Message } from "../protocol/types.ts";

/** A user's message and what follows it. The notes before that message, such as a fork, go with it. */
export interface Turn {
  key: string;
  ids: string[];
}

const TURNS_IN_PAGE = 12;

/** The turns from position `start` on. The first is the rest of the turn that began before it, and may be empty. */
export function turnsOf(list: readonly Message[], start: number): Turn[] {
  const opening = list.findLast(({ role }, index) => index < start && role === "user");
  const turns = [{ key: opening?.id ?? "", messages: [] as Message[] }];
  for (const current of list.slice(start)) {
    const { messages } = turns.at(-1) as (typeof turns)[number];
    if (current.role !== "user") messages.push(current);
    else {
      const notes = messages.splice(messages.findLastIndex((other) => !isNote(other)) + 1);
      turns.push({ key: notes.find(forkIn)?.id ?? current.id, messages: [...notes, current] });
    }
  }
  return turns.map(({ key, messages }) => ({ key, ids: messages.map(({ id }) => id) }));
}

/**
 * Makes a function that groups turns into pages, by their numbers, which a framework and a browser can each pass over in
 * one step. A turn stays in its page whatever is added around it, since to move would cost its cards their state.
 */
export function pager(): (turns: readonly Turn[]) => Map<number, Turn[]> {
  let before = new Map<string, number>();
  let count = 0;
  return (turns) => {
    const pages = new Map<number, Turn[]>();
    const now = new Map<string, number>();
    let page = -1;
    for (const turn of turns) {
      const own = before.get(turn.key);
      if (own !== undefined && (own === page || !pages.has(own))) page = own;
      else if ((pages.get(page)?.length ?? Infinity) >= TURNS_IN_PAGE) page = count++;
      pages.set(page, [...(pages.get(page) ?? []), turn]);
      now.set(turn.key, page);
    }
    before = now;
    return pages;
  };
}
