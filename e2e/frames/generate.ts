import { e } from "../stage.ts";

export const NAME = "generateSandboxedUi";

/** Has the agent show a UI, and ends the turn. */
export async function generate(stage, args, id = "c") {
  (await stage.say("Go")).finish(e.call(id, NAME, args));
  const input = await stage.reply();
  await stage.idle();
  return input;
}

export const withOptions = (options) => `options=${encodeURIComponent(JSON.stringify(options))}`;
