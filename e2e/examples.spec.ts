import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { extname, join } from "node:path";
import { expect } from "@playwright/test";
import { BuiltInAgent } from "vitrine/agent";
import { toNodeListener } from "vitrine/node";
import { CopilotRuntime, memoryStore } from "vitrine/server";
import { PROMPTS } from "../examples/playground/data.ts";
import { script } from "../examples/playground/script.ts";
import { run, test } from "./outside.ts";
import { listen } from "./stage.ts";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

/** Serves a built example beside the playground's scripted agent, and uses each thing that it shows. */
async function use(page, folder) {
  const copilot = toNodeListener(
    new CopilotRuntime({ agents: { default: new BuiltInAgent({ model: script }) }, store: memoryStore() }),
  );
  const site = await listen((req, res) => {
    if (req.url.startsWith("/api/")) return copilot(req, res);
    const file = join(folder, req.url === "/" ? "index.html" : req.url);
    res
      .writeHead(existsSync(file) ? 200 : 404, { "content-type": TYPES[extname(file)] ?? "text/plain" })
      .end(existsSync(file) ? readFileSync(file) : "");
  });
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));

  await page.goto(site.url);
  await page.getByRole("button", { name: PROMPTS.weather }).click();
  await expect(page.locator(".weather")).toHaveText([/Beijing.*22/, /Shanghai.*18/, /Guangzhou.*28/]);
  await page.getByRole("button", { name: PROMPTS.remove }).click();
  await page.getByRole("button", { name: "Delete", exact: true }).click();
  await expect(page.locator(".vt-assistant").last()).toHaveText("The account is deleted.");
  await page.getByRole("button", { name: PROMPTS.todo }).click();
  await expect(page.locator("main li")).toHaveText(["Call Tidewater Books"]);
  await expect(page.locator(".vt-panel")).toHaveCSS("position", "fixed");
  await page.screenshot({ path: test.info().outputPath("example.png") });
  expect(complaints).toEqual([]);
  await page.close();
  site.close();
}

for (const { name, output, template, typo } of [
  { name: "vue", output: "dist", template: "src/App.vue", typo: ["message.content", "message.contnet"] },
  { name: "angular", output: "dist/browser", template: "src/app.ts", typo: ["message.content", "message.contnet"] },
  { name: "element", output: "." },
]) {
  test(`the ${name} example builds from the tarball with its own tools, and works`, async ({ outside, page }) => {
    test.setTimeout(420_000);
    page.setDefaultTimeout(15_000);
    const app = outside.example(name);
    expect(run(app, "npm", "run", "build", "--if-present")).not.toMatch(/\bWARN(ING)?\b|\(!\)/);
    await use(page, join(app, output));

    if (!template) return;
    // The props of a part are typed in its template.
    writeFileSync(join(app, template), readFileSync(join(app, template), "utf8").replace(...typo));
    expect(() => run(app, "npm", "run", "build")).toThrow("contnet");
  });
}
