import { e } from "./stage.ts";

let calls = 0;

/** Has the agent make calls and then end its turn. Returns the input of its last run, and the last result in that. */
export async function turn(stage, ...events) {
  (await stage.say("Go on")).finish(...events);
  const input = await stage.reply();
  await stage.idle();
  return { ...input, result: input.messages.at(-1).content };
}

export const update = (args) => e.call(`edit-${calls++}`, "update_ui", args);

/** Has the agent edit a UI, and returns what it is told. */
export const edit = async (stage, args) => (await turn(stage, update(args))).result;

/** What a run is told of the thread's UIs beside its history. */
export const briefing = ({ context }) =>
  JSON.parse(context.find(({ description }) => description.includes("UIs"))?.value ?? "[]");

/** Undoes an edit, by default the latest that can be, and waits until that is stored. */
export async function undo(page, index = -1) {
  const saved = page.waitForResponse(/\/save$/);
  await page.getByRole("button", { name: "Undo", exact: true }).nth(index).click();
  await saved;
}
