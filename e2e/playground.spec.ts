import { execFile } from "node:child_process";
import { mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { LLMock } from "@copilotkit/aimock";
import { test as base, expect } from "@playwright/test";
import { PROMPTS } from "../examples/playground/data.ts";
import { startServer } from "./processes.mjs";

const test = base.extend({
  async playground({ page }, use, { outputDir: cwd }) {
    mkdirSync(cwd, { recursive: true });
    let server = { stop() {} };
    const start = async (env) => {
      server = await startServer(resolve("examples/playground/start.mjs"), { cwd, env: { PORT: "0", ...env } });
      await page.goto(server.url);
      return server;
    };
    const say = async (words) => {
      await page.getByRole("textbox", { name: "Message" }).fill(words);
      await page.keyboard.press("Enter");
    };
    await use({ start, say });
    await server.stop();
  },
});

// Each start writes the same bundle.
test.describe.configure({ mode: "default" });

test("the playground says that it is scripted, and does everything that it suggests", async ({
  playground: { start, say },
  page,
}) => {
  await start();
  const lastReply = page.locator(".vt-assistant").last();
  await expect(page.getByText("Scripted model")).toBeVisible();
  await page.getByRole("button", { name: PROMPTS.weather }).click();
  await expect(page.locator(".weather strong")).toHaveText(["Beijing", "Shanghai", "Guangzhou"]);

  await say(PROMPTS.filter);
  await expect(page.getByRole("region", { name: "Tickets" }).getByRole("listitem")).toHaveCount(2);
  await say(PROMPTS.order);
  await expect(lastReply).toContainText("Held at customs");

  await say(PROMPTS.remove);
  await page.getByRole("button", { name: "Delete", exact: true }).click();
  await expect(page.getByRole("region", { name: "Accounts" })).not.toContainText("Old Mill");
  await say(PROMPTS.refund);
  await page.getByRole("button", { name: "Approve" }).click();
  await expect(lastReply).toContainText("Refunded $184.50");

  await page.getByLabel("Check the late order").check();
  await say(PROMPTS.todo);
  await expect(lastReply).toContainText("on the list");
  await page.reload();
  await expect(page.getByLabel("Call Tidewater Books")).not.toBeChecked();
  await expect(page.getByLabel("Check the late order")).toBeChecked();
  await say(PROMPTS.code);
  await expect(lastReply.locator("table")).toBeVisible();
});

test("the playground shows a generated chart and a real MCP App, with no network", async ({
  playground: { start, say },
  page,
}) => {
  const hosts = new Set();
  page.on("request", (request) => hosts.add(new URL(request.url()).hostname));
  await start();
  const content = (index) => page.locator("iframe").nth(index).contentFrame().locator("iframe").contentFrame();
  await say(PROMPTS.chart);
  await expect(content(0).getByRole("button", { name: "Daily" })).toHaveAttribute("aria-pressed", "true", {
    timeout: 15_000,
  });
  await content(0).getByRole("button", { name: "Weekly" }).click();
  await expect
    .poll(() =>
      content(0)
        .locator("canvas")
        .evaluate((canvas) => Chart.getChart(canvas).data.labels),
    )
    .toEqual(["W1", "W2", "W3", "W4"]);
  await say(PROMPTS.budget);
  await expect(content(1).getByText("Marketing").first()).toBeVisible();
  expect([...hosts].filter(Boolean)).toEqual(["127.0.0.1"]);
});

test("after kill -9, what was shown is still there and the reply can be retried", async ({
  playground: { start, say },
  page,
}) => {
  const first = await start();
  await say(PROMPTS.code);
  await expect(page.locator(".vt-assistant")).toContainText("A tool is");
  await first.stop("SIGKILL");
  const shown = await page.locator(".vt-assistant p").first().textContent();
  await start({ PORT: new URL(first.url).port });
  await expect(page.getByRole("alert")).toContainText("The server stopped");
  await expect(page.locator(".vt-assistant")).toContainText(shown);
  await page.getByRole("button", { name: "Retry" }).click();
  await expect(page.locator(".vt-assistant").nth(1)).toContainText("the server");
});

test("with VITRINE_MODEL and a base URL, the playground calls that endpoint", async ({
  playground: { start, say },
  page,
}) => {
  const mock = new LLMock({ host: "127.0.0.1", port: 0 }).onMessage("Hello", { content: "From the endpoint." });
  await start({ VITRINE_MODEL: "openai-compatible/local", VITRINE_BASE_URL: `${await mock.start()}/v1` });
  await say("Hello");
  await expect(page.locator(".vt-assistant")).toHaveText("From the endpoint.");
  await expect(page.getByText(/scripted/i)).toHaveCount(0);
  await mock.stop();
});

test("the playground streams a dashboard with a chart, and a form that checks and submits", async ({
  playground: { start, say },
  page,
}) => {
  await start();
  await say(PROMPTS.dashboard);
  await expect(page.locator(".vt-assistant").last()).toContainText("That is A2UI");
  const dashboard = page.locator("[data-surface=week]");
  await expect(dashboard.locator(".vt-a2-chart")).toContainText("Mon");
  await dashboard.getByRole("button", { name: "Open" }).click();
  await expect(dashboard.getByRole("table").last().getByRole("cell").first()).toHaveText("Accounts");

  await say(PROMPTS.form);
  await expect(page.locator(".vt-assistant").last()).toContainText("whom to call");
  const book = page.getByRole("button", { name: "Book the call" });
  await page.getByLabel("Email").fill("ann@");
  await page.getByLabel("Name").fill("Ann");
  await expect(page.getByRole("alert")).toHaveText("Enter an email address.");
  await expect(book).toBeDisabled();
  await page.getByLabel("Email").fill("ann@example.com");
  await book.click();
  await expect(page.locator(".vt-assistant").last()).toContainText("The form reached me");
});

test("the playground edits a UI of each kind in place", async ({ playground: { start, say }, page }) => {
  test.slow();
  await start();
  const frame = page.locator("iframe").last().contentFrame().locator("iframe").contentFrame();
  const shanghai = page.locator(".weather", { hasText: "Shanghai" });
  const checks = {
    Weather: () => expect(shanghai).toHaveCSS("color", "rgb(255, 0, 0)"),
    Chart: () => expect(frame.getByRole("heading")).toHaveText("Incoming volume"),
    Dashboard: () => expect(page.locator(".vt-a2-marks > path")).toHaveClass([/vt-a2-slice/]),
    Queue: () => expect(frame.getByRole("heading")).toHaveText("Open tickets by account"),
  };
  for (const [index, [name, check]] of Object.entries(checks).entries()) {
    await say(PROMPTS[name.toLowerCase()]);
    await say(PROMPTS[`edit${name}`]);
    await expect(page.getByText("I changed it where it stands.")).toHaveCount(index + 1, { timeout: 15_000 });
    await check();
  }
  await expect(page.locator(".weather, .vt-a2-surface, iframe")).toHaveCount(6);
});

test("the playground can be used by keyboard alone", async ({ playground: { start }, page }) => {
  /** Tabs to a control, however far it is, and presses it. */
  async function press(control, key = "Enter") {
    await expect(control).toBeAttached();
    for (let tabs = 0; !(await control.evaluate((element) => element.matches(":focus"))); tabs++) {
      expect(tabs).toBeLessThan(150);
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press(key);
  }
  const button = (name) => page.getByRole("button", { name, exact: true }).last();
  await start();
  await press(button(PROMPTS.weather));
  await expect(page.locator(".vt-suggestion").first()).toHaveText(PROMPTS.editWeather);
  await press(button(PROMPTS.editWeather));
  await press(button("Undo"));
  await press(button("Good reply"));
  await press(button("Regenerate"));
  await press(button("Previous version"));
  await expect(page.locator(".vt-fork")).toHaveText("1 / 2");

  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(button("Attach files"))]);
  await chooser.setFiles({ name: "a.csv", mimeType: "text/csv", buffer: Buffer.from("a,b") });
  await press(page.locator(".vt-send:enabled"));
  await expect(page.locator(".vt-assistant").last()).toContainText("Your attachment reached me");
  await press(page.getByRole("textbox", { name: "Message" }), "/");
  await page.keyboard.press("Enter");
  await expect(page.locator(".vt-assistant").last()).toContainText("Held at customs");
  await press(button("Chats"));
  await press(page.getByRole("navigation").getByRole("button", { name: "New chat" }));
  await press(button(PROMPTS.refund));
  await press(button("Approve"));
  await expect(page.locator(".vt-assistant").last()).toContainText("Refunded");

  await press(page.locator(".researcher > summary"));
  await press(button("Why are orders late?"));
  await expect(page.locator(".researcher math")).toBeVisible();
  await expect(page.locator(".researcher .vt-disclosure summary")).toHaveText(["2 steps", "Analyst"]);
  await press(page.getByRole("combobox", { name: "language" }), "ArrowDown");
  await expect(button("发送")).toBeVisible();
  await press(button("Inspector"));
  await expect(page.getByRole("region", { name: "Vitrine inspector" })).toContainText("SUBAGENT_STARTED");
});

test("the eval tells a valid first try from a repair, and from a miss", async () => {
  test.setTimeout(120_000);
  const mock = await LLMock.create({ host: "127.0.0.1", port: 0 });
  const weather = (celsius) => ({
    toolCalls: [{ name: "showWeather", arguments: JSON.stringify({ city: "Oslo", celsius, sky: "sunny" }) }],
  });
  mock.on({ predicate: ({ messages }) => /^Error/.test(messages.at(-1).content) }, weather(16));
  mock.on({ predicate: ({ messages }) => messages.at(-1).role === "tool" }, { content: "Shown." });
  mock.onMessage("Lisbon", weather(24));
  mock.onMessage("Boston", weather("61 °F"));
  mock.onMessage("上海", { content: "No." });
  const env = { ...process.env, VITRINE_MODEL: "openai-compatible/scripted", VITRINE_BASE_URL: `${mock.url}/v1` };
  const { stdout } = await promisify(execFile)(process.execPath, ["eval/run.mjs", "--mode", "components"], { env });
  await mock.stop();
  expect(stdout).toMatch(/^valid .*^repaired .*^not called .*\| components \| 3 \| 1 \| 2 \|/ms);
});
