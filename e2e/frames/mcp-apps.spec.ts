import { OPAQUE } from "../../src/frame/handshake.ts";
import { APP_METADATA } from "../../src/mcp-apps/wire.ts";
import { listen } from "../stage.ts";
import { e, expect, probeIn, show, test } from "./mcp-probe.ts";

const text = (text) => ({ type: "text", text });
const input = (args) => ["tool-input", { arguments: args }];
const result = (fields) => ["tool-result", expect.objectContaining(fields)];
const cancelled = ["tool-cancelled", { reason: expect.any(String) }];

/** Opens the page and shows one app. */
async function start({ stage, page }, tool = "probe", query = "") {
  await stage.open(query);
  await show(stage, tool);
  return probeIn(page);
}

test.describe("an app's call", () => {
  test.beforeEach(({ stage }) => stage.open());

  test("is told as growing input, input and result, and again after a reload", async ({ stage, page }) => {
    const run = await stage.say("Show it");
    run.emit(e.callStart("c", "probe"), e.callDelta("c", '{"city":"Par'));
    const app = await probeIn(page);
    const partial = ["tool-input-partial", { arguments: { city: "Par" } }];
    await expect.poll(app.story).toEqual([partial]);
    expect(await app.frame.evaluate(() => window.early)).toBe(0);
    run.finish(e.callDelta("c", 'is"}'), e.callEnd("c"));
    await stage.reply();
    const whole = [input({ city: "Paris" }), result({ structuredContent: { city: "Paris" } })];
    await expect.poll(async () => (await app.story()).filter(([name]) => name !== partial[0])).toEqual(whole);
    await page.reload();
    await expect.poll((await probeIn(page)).story).toEqual(whole);
  });

  test("holds back the app's own requests until it has run", async ({ stage, page }) => {
    const run = await stage.say("Show it");
    run.emit(e.callStart("c", "probe"));
    const app = await probeIn(page);
    const early = app.ask("tools/call", { name: "note", arguments: { text: "early" } });
    await app.ask("ping");
    run.finish(e.callEnd("c"));
    expect(await early).toMatchObject({ content: [text("1")] });
  });

  test("is drawn from its activity where a server marks no calls", async ({ stage, page }) => {
    await page.route("**/{run,connect}", async (route) => {
      const response = await route.fetch();
      const body = (await response.text()).replaceAll(APP_METADATA, "other").replaceAll('"c-app-', '"theirs-');
      await route.fulfill({ response, body });
    });
    await show(stage, "probe", { n: 1 });
    await expect.poll((await probeIn(page)).story).toEqual([input({ n: 1 }), result({ structuredContent: { n: 1 } })]);
    await expect(page.locator(".vt-app")).toHaveCount(1);
    await expect(page.locator(".vt-tool")).toHaveCount(1);
  });

  test("ends with a result if the tool reports an error", async ({ stage, page }) => {
    await show(stage, "probe", { fail: true });
    await expect.poll((await probeIn(page)).story).toEqual([input({ fail: true }), result({ isError: true })]);
  });

  for (const [cause, end] of Object.entries({
    "the person stops": (page) => page.getByRole("button", { name: "Stop" }).click(),
    "the agent fails": (_, run) => run.fail(new Error("Boom")),
  })) {
    test(`is cancelled, after its input, if ${cause}`, async ({ stage, page }) => {
      const run = await stage.say("Show it");
      run.emit(e.callStart("c", "probe"));
      const app = await probeIn(page);
      await end(page, run);
      await expect.poll(app.story).toEqual([input({}), cancelled]);
    });
  }

  test("shows once, though a snapshot strips its metadata", async ({ stage, page }) => {
    (await stage.say("Show it")).finish(e.call("c", "probe"));
    const run = await stage.next();
    const app = await probeIn(page);
    const bare = JSON.parse(
      JSON.stringify(run.input.messages, (key, value) => (key === "metadata" ? undefined : value)),
    );
    run.finish(e.snapshot(...bare), e.text("m", "Done."));
    await stage.idle();
    await expect.poll(app.story).toEqual([input({}), result({ isError: false })]);
    await expect(page.locator(".vt-app")).toHaveCount(1);
    await page.reload();
    await expect.poll((await probeIn(page)).story).toEqual([input({}), result({ isError: false })]);
    await expect(page.locator(".vt-app")).toHaveCount(1);
  });

  test("fails in place, with a coded error, if its resource is no app", async ({ stage, page }) => {
    await show(stage, "broken");
    await expect(page.locator(".vt-app-failure")).toContainText("This could not be shown.");
    expect((await stage.probe()).errors).toEqual(["mcp_error"]);
  });

  test("of a server that is down is a one-line notice", async ({ stage, page }) => {
    const content = { serverId: "maps" };
    const run = await stage.say("Hi");
    run.finish({ type: "ACTIVITY_SNAPSHOT", messageId: "down", activityType: "mcp-server-down", content });
    await expect(page.locator(".vt-marker")).toHaveText("The tools of maps are unavailable.");
  });
});

test("an app reaches its own server, and bad messages get errors or nothing", async ({ stage, page, probe }) => {
  const { ask, frame } = await start({ stage, page });
  await frame.evaluate(() => {
    for (const junk of [null, 7, "x", [], { id: 9 }, { jsonrpc: "2.0", id: 99 }, { jsonrpc: "2.0", method: {} }])
      parent.postMessage(junk, "*");
  });
  expect(await ask("tools/call", { name: "note", arguments: { text: "hi" } })).toMatchObject({ content: [text("1")] });
  expect((await ask("resources/read", { uri: "ui://broken" })).contents[0].text).toBe("Not an app");
  expect(await ask("ping")).toEqual({});
  expect(await ask("constructor")).toEqual({ error: -32601 });
  expect(await ask("ui/message", null)).toEqual({ error: -32602 });
  expect(await ask("ui/message", { role: "user", content: [7] })).toEqual({ error: -32602 });
  expect([probe.notes, stage.runs.length]).toEqual([["hi"], 2]);
});

test("a link opens only at a click, only if it is safe, and with no opener", async ({ stage, page, probe }) => {
  const app = await start({ stage, page });
  const { url } = probe.undeclared;
  expect(await app.ask("ui/open-link", { url })).toEqual({ isError: true });
  expect(await app.click("ui/open-link", { url: "javascript:void 0" })).toEqual({ isError: true });
  const opened = page.context().waitForEvent("page");
  expect(await app.click("ui/open-link", { url })).toEqual({});
  await expect(await opened).toHaveURL(url);
  expect(await (await opened).evaluate(() => window.opener)).toBeNull();
});

test("an app that speaks on load is heard once, but not in a chain or after a reload", async ({ stage, page }) => {
  const said = async () => {
    const { frame } = await probeIn(page);
    return (await frame.waitForFunction(() => window.said)).jsonValue();
  };
  await stage.open();
  (await stage.say("Show it")).finish(e.call("c", "probe", { say: "First" }));
  await stage.reply();
  expect(await said()).toEqual({});
  expect((await stage.reply(e.call("d", "probe", { say: "Second" }))).messages.at(-1).content).toBe("First");
  await stage.reply();
  await expect(page.locator(".vt-app")).toHaveCount(2);
  expect(await said()).toEqual({ isError: true });
  await page.reload();
  expect(await said()).toEqual({ isError: true });
  await expect(page.locator(".vt-user")).toHaveText(["Show it", "First"]);
});

test("one click sends one message, however many the app tries", async ({ stage, page }) => {
  const app = await start({ stage, page });
  const message = { role: "user", content: [text("One"), text("Two")] };
  expect(await app.click("ui/message", message)).toEqual({});
  expect(await app.ask("ui/message", message)).toEqual({ isError: true });
  expect((await stage.reply()).messages.at(-1).content).toBe("One\nTwo");
});

test("an app's latest context reaches its own thread only, and ends with it", async ({ stage, page }) => {
  const contextOf = async (box) => {
    const run = await stage.say("Hi", box);
    run.finish();
    return run.input.context.filter(({ description }) => description.includes("probe")).map(({ value }) => value);
  };
  await stage.open("threads=a,b");
  (await stage.say("Show it", stage.input.first())).finish(e.call("c", "probe"));
  await stage.reply();
  const app = await probeIn(page);
  await app.ask("ui/update-model-context", { content: [text("Old")] });
  await app.ask("ui/update-model-context", { content: [text("New")], structuredContent: { n: 1 } });
  expect(await contextOf(stage.input.first())).toEqual(['New\n{"n":1}']);
  expect(await contextOf(stage.input.last())).toEqual([]);
  await page.click("#toggle");
  await page.click("#toggle");
  expect(await contextOf(stage.input.first())).toEqual([]);
});

test("full screen leaves the sidebar without a reload, and ends by button or Escape", async ({ stage, page }) => {
  const app = await start({ stage, page }, "probe", "layout=sidebar");
  const exit = page.getByRole("button", { name: "Exit full screen" });
  const { width } = page.viewportSize();
  expect(await app.ask("ui/request-display-mode", { mode: "fullscreen" })).toEqual({ mode: "inline" });
  expect(await app.click("ui/request-display-mode", { mode: "pip" })).toEqual({ mode: "inline" });
  for (const leave of [() => exit.click(), () => exit.press("Escape"), () => app.frame.press("button", "Escape")]) {
    expect(await app.click("ui/request-display-mode", { mode: "fullscreen" })).toEqual({ mode: "fullscreen" });
    await expect.poll(app.context).toMatchObject({ displayMode: "fullscreen", containerDimensions: { width } });
    await leave();
    await expect.poll(app.context).toMatchObject({ displayMode: "inline", containerDimensions: { maxHeight: 1200 } });
    await expect(exit).toBeHidden();
    await expect(stage.input).toBeVisible();
  }
});

test("an app's height is followed up to a bound, and it hears of the theme", async ({ stage, page }) => {
  // Emulation would override what a frame takes from its embedder.
  await page.emulateMedia({ colorScheme: null });
  const app = await start({ stage, page });
  for (const [height, expected] of [
    [321, 321],
    ["tall", 321],
    [1e9, 1200],
  ]) {
    await app.ask("ui/notifications/size-changed", { height });
    await expect(page.locator("iframe")).toHaveCSS("height", `${expected}px`);
  }
  expect((await app.context()).theme).toBe("light");
  await page.evaluate(() => document.body.classList.add("dark"));
  const variables = { "--color-background-primary": "rgb(18, 18, 18)" };
  await expect.poll(app.context).toMatchObject({ theme: "dark", styles: { variables } });
  await expect.poll(() => app.frame.evaluate(() => matchMedia("(prefers-color-scheme: dark)").matches)).toBe(true);
});

test("an app gets the domains, permissions, border and modes that it declared", async ({ stage, page, probe }) => {
  stage.tolerate = /Content Security Policy/;
  const reach = ({ frame }, url) => frame.evaluate((url) => fetch(url).then(Boolean, () => false), url);
  const plain = await start({ stage, page }, "plain");
  expect(await reach(plain, `${probe.declared.url}/declared`)).toBe(true);
  expect(await reach(plain, `${probe.undeclared.url}/undeclared`)).toBe(false);
  expect(await plain.frame.evaluate(() => document.featurePolicy.allowsFeature("clipboard-write"))).toBe(true);
  expect(await plain.frame.evaluate(() => document.featurePolicy.allowsFeature("camera"))).toBe(false);
  expect(await plain.click("ui/request-display-mode", { mode: "fullscreen" })).toEqual({ mode: "inline" });
  await expect(page.locator(".vt-app")).toHaveCSS("border-top-width", "0px");

  await show(stage, "probe", {}, "d");
  await expect(page.locator("iframe")).toHaveCount(2);
  expect(await reach(await probeIn(page), `${probe.declared.url}/another-app`)).toBe(false);
  expect(probe.hits).toEqual(["/declared"]);
});

test("an app runs, with an opaque origin, in a page that forbids inline scripts", async ({ stage, page }) => {
  stage.headers = { "content-security-policy": "script-src 'self' 'unsafe-eval'; frame-src 'self'" };
  const { frame } = await start({ stage, page });
  expect(await frame.evaluate(() => origin)).toBe("null");
  await expect(page.locator("iframe")).toHaveAttribute("sandbox", OPAQUE);
});

test.describe("a second origin", () => {
  let second: Awaited<ReturnType<typeof listen>>;
  test.beforeEach(async ({ stage }) => {
    const outer = await (await fetch(`${stage.url}/api/copilot/frame`)).text();
    second = await listen((_, res) => res.writeHead(200, { "content-type": "text/html" }).end(outer));
    stage.tolerate = /allow-scripts and allow-same-origin/;
  });
  test.afterEach(() => second.close());

  test("from sandboxProxyUrl becomes the app's own, with storage", async ({ stage, page }) => {
    const options = JSON.stringify({ mcpApps: { sandboxProxyUrl: second.url } });
    const { frame } = await start({ stage, page }, "probe", `options=${encodeURIComponent(options)}`);
    expect(await frame.evaluate(() => [origin, localStorage.length])).toEqual([second.url, 0]);
  });

  test("from the runtime is used with the runtime's path", async ({ stage, page }) => {
    await page.route("**/info", async (route) =>
      route.fulfill({ json: { ...(await (await route.fetch()).json()), mcpAppsSandboxOrigin: second.url } }),
    );
    const { frame } = await start({ stage, page });
    expect(await frame.evaluate(() => origin)).toBe(second.url);
    await expect(page.locator("iframe")).toHaveAttribute("src", `${second.url}/api/copilot/frame`);
  });
});
