import { graphqlEndpoint } from "vitrine/graphql";
import { e, expect, test } from "./stage.ts";

test.use({ runtimeOptions: { endpoints: [graphqlEndpoint()], openGenerativeUI: true } });

test("a chat works over GraphQL alone, and comes back to a live run", async ({ stage, page }) => {
  await stage.open("graphql");
  (await stage.say("Draw")).finish(e.call("c", "generateSandboxedUi", { html: "<h1>Tides</h1>" }));
  const run = await stage.next();
  run.emit(e.textStart("m"), e.textDelta("m", "Half"));
  await expect(page.locator(".vt-assistant")).toHaveText("Half");
  await page.reload();
  run.emit(e.textDelta("m", " more"));
  await expect(page.locator(".vt-assistant")).toHaveText("Half more");
  await expect(stage.frame.getByRole("heading")).toHaveText("Tides");
  await page.getByRole("button", { name: "Stop" }).click();
  await expect(page.getByText("Stopped")).toBeVisible();
  const paths = new Set(stage.requests.filter((path) => path.startsWith("/api/")));
  expect([...paths]).toEqual(["/api/copilot/graphql", "/api/copilot/frame"]);
});
