import { readFileSync } from "node:fs";
import { CopilotRuntime } from "vitrine/server";
import { fixtureStore } from "vitrine/testing";
import { e, expect, test } from "../stage.ts";
import { column, label, NAME } from "../surfaces.ts";

test.use({ runtimeOptions: { a2ui: true, onWarning() {} } });

test("the inspector shows what happened, and its export replays to the same screen", async ({ stage, page }) => {
  stage.tolerate = /Vitrine:/;
  await stage.open("inspect");
  (await stage.say("Show")).finish(
    e.stateDelta({ op: "replace", path: "/count", value: 7 }),
    e.call("c", "card", { title: "Oslo", tags: ["cold"] }),
    e.call("s", NAME, { surfaceId: "s", components: [column("t"), label("t", "A surface")] }),
  );
  const { messages } = await stage.reply(e.textStart("m"), e.textDelta("m", "No "), e.textDelta("m", "end"));
  const { id } = JSON.parse(messages.find(({ toolCallId }) => toolCallId === "c").content);
  await stage.idle();
  (await stage.say("Red")).finish(e.call("u", "update_ui", { id, set: [{ path: "/color", value: "red" }] }));
  await stage.reply(e.text("n", "Done"));
  await stage.idle();
  await page.getByRole("button", { name: "Regenerate" }).last().click();
  (await stage.next()).end({ type: "RUN_ERROR", message: "Out of ink", code: "ink" });
  await page.getByRole("button", { name: "Previous version" }).click();
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(page.getByText("Undone")).toBeVisible();

  await page.getByRole("button", { name: "Inspector" }).click();
  const inspector = page.getByRole("region", { name: "Vitrine inspector" });
  const tabs = {
    Events: "TOOL_CALL_START",
    Messages: "card()",
    State: '"/count"',
    Tools: /update_ui.*\d bytes/s,
    Context: /Count\d+ bytes/,
    Edits: "undone",
    Repairs: "by the runtime",
    Errors: "Out of ink",
    Timings: /first content \d+ ms/,
  };
  for (const [name, text] of Object.entries(tabs)) {
    await inspector.getByRole("button", { name, exact: true }).click();
    await expect(inspector.locator(".rows")).toContainText(text);
  }
  await inspector.getByRole("button", { name: "Events", exact: true }).click();
  await inspector.getByRole("searchbox").fill("no END");
  await inspector.locator(".line").click();
  await expect(inspector.locator("pre")).toContainText('"delta": "No end"');

  await expect.poll(() => stage.requests.at(-1)).toMatch(/save$/);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    inspector.getByRole("button", { name: "Export fixture" }).click(),
  ]);
  const screen = async () => [await page.locator("nav").innerText(), await page.locator(".vt-messages").ariaSnapshot()];
  const live = await screen();
  const store = fixtureStore(JSON.parse(readFileSync(await download.path(), "utf8")));
  stage.runtime = new CopilotRuntime({ agents: { default: stage.agent }, store, a2ui: true });
  await page.evaluate(() => localStorage.clear());
  await stage.open();
  await expect.poll(screen).toEqual(live);
  await stage.runtime.close({ drainMs: 0 });
});
