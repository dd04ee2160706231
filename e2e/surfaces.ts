import { e } from "./stage.ts";

export const NAME = "render_a2ui";

export const column = (...children) => ({ id: "root", component: "Column", children });
export const label = (id, text) => ({ id, component: "Text", text });
export const button = (id, text, action) => [
  { id, component: "Button", child: `${id}-text`, action },
  label(`${id}-text`, text),
];

export const activity = (messageId, operations) => ({
  type: "ACTIVITY_SNAPSHOT",
  messageId,
  activityType: "a2ui-surface",
  content: { a2ui_operations: operations },
});

/** Has the agent draw a surface, and returns the input of the run that follows. */
export async function draw(stage, components, data = {}, surfaceId = "s") {
  (await stage.say("Go")).finish(e.call("c", NAME, { surfaceId, components, data }));
  const input = await stage.reply();
  await stage.idle();
  return input;
}

/** Has the agent send a surface as an activity of its own, which no call answers for. */
export async function send(stage, components, surfaceId = "s") {
  (await stage.say("Go")).finish(activity("m", [{ version: "v0.9", updateComponents: { surfaceId, components } }]));
  await stage.idle();
}
