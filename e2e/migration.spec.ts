// Each form of the public API that CopilotKit's users write, in an app whose imports alone are ours.
import { BuiltInAgent } from "vitrine/agent";
import { CopilotSseRuntime, memoryStore } from "vitrine/server";
import { e, expect, test } from "./stage.ts";
import { NAME } from "./surfaces.ts";

test.beforeEach(({ stage }) => {
  stage.body = '<div id="root"></div><script type="module" src="/migrated.js"></script>';
});

test.use({ runtimeOptions: { basePath: "/api/harbour" } });

test("useCopilotAction with a parameter list and renderAndWaitForResponse goes through its three statuses", async ({
  stage,
  page,
}) => {
  await stage.open();
  const run = await stage.say("Cancel it");
  expect(run.input.tools.find(({ name }) => name === "cancelBerth").parameters).toEqual({
    type: "object",
    properties: { berthId: { type: "string" } },
    required: ["berthId"],
  });
  run.emit(e.callStart("c", "cancelBerth"), e.callDelta("c", '{"berthId":"B'));
  await expect(page.getByText("Preparing")).toBeVisible();
  run.finish(e.callDelta("c", '7"}'), e.callEnd("c"));
  await page.getByRole("button", { name: "Cancel berth B7" }).click();
  expect((await stage.reply()).messages.at(-1).content).toBe("released");
  await expect(page.getByText("Settled")).toBeVisible();
});

test("useCopilotAction routes by name, handler and availability", async ({ stage, page }) => {
  await stage.open();
  const run = await stage.say("Go");
  const offered = run.input.tools.map(({ name }) => name).filter((name) => name.startsWith("flag_"));
  expect(offered).toEqual(["flag_enabled", "flag_handler", "flag_remote"]);
  const byAgent = ["flag_frontend", "flag_disabled", "other"].flatMap((name) => [
    ...e.call(name, name),
    e.result(name, "ok"),
  ]);
  run.finish(byAgent, e.call("h", "flag_handler", { colour: "red" }));
  expect((await stage.reply()).messages.at(-1).content).toBe("Hoisted red");
  await expect(page.locator("samp")).toHaveText(["frontend ok", "disabled ok", "any: other"]);
});

test("useFrontendTool takes zod, and its renderer parses the result; the other hooks take their forms", async ({
  stage,
  page,
}) => {
  await stage.open();
  const run = await stage.say("Tides?");
  run.emit(e.stateSnapshot({ ships: 2 }), e.callStart("t", "get_tide"), e.callDelta("t", '{"port":"Os'));
  await expect(page.getByText("Looking up Os")).toBeVisible();
  await expect(page.getByText("2 ships")).toBeVisible();
  run.finish(
    e.callDelta("t", 'lo"}'),
    e.callEnd("t"),
    e.call("d", "showDepth", { metres: 12 }),
    e.result("d", "ok"),
    e.call("p", "pickPilot"),
  );
  await page.getByRole("button", { name: "Pick Ann" }).click();
  await stage.reply();
  await expect(page.locator("samp")).toHaveText(["Oslo at 9", "12 m"]);
});

test("a theme of plain components draws A2UI, with state and callbacks of their own", async ({ stage, page }) => {
  await stage.open();
  const gauge = { id: "root", component: "Gauge", levels: { path: "/levels" }, zoomable: true };
  (await stage.say("Show")).finish(
    e.call("c", NAME, { surfaceId: "s", components: [gauge], data: { levels: [1, 2] } }),
  );
  await stage.reply();
  await page.getByRole("button", { name: "1 2 at 1" }).click();
  await expect(page.getByRole("button", { name: "1 2 at 2" })).toBeVisible();
});

for (const layout of ["CopilotSidebar", "CopilotPopup"]) {
  test(`${layout} opens and sends`, async ({ stage, page }) => {
    await stage.open(layout);
    if (layout === "CopilotPopup") await page.getByRole("button", { name: "Open chat" }).click();
    (await stage.say("Ahoy")).finish(e.text("m", "Welcome aboard"));
    await expect(page.locator(".vt-assistant")).toHaveText("Welcome aboard");
  });
}

test("CopilotSseRuntime takes a BuiltInAgent with a model's name, and openGenerativeUI in both forms", async () => {
  const agent = new BuiltInAgent({ model: "openai/gpt-4o", prompt: "You keep a harbour." });
  for (const [openGenerativeUI, agents] of [[true], [{ agents: ["pilot"] }, ["pilot"]]]) {
    const runtime = new CopilotSseRuntime({
      agents: { default: agent, pilot: agent },
      store: memoryStore(),
      openGenerativeUI,
    });
    const info = await (await runtime.fetch(new Request("http://127.0.0.1/api/copilot/info"))).json();
    expect(info.openGenerativeUI).toEqual({ enabled: true, agents });
  }
});
