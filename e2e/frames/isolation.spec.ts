import { expect, listen, test as staged } from "../stage.ts";
import { generate, withOptions } from "./generate.ts";

const test = staged.extend({
  /** A second server on loopback, which notes each request that reaches it. */
  async outside({ stage }, use) {
    stage.tolerate =
      /Content Security Policy|Failed to fetch|sandbox|Blocked|ERR_BLOCKED|Failed to (load|decode)|Unsafe attempt/i;
    const hits = [];
    const { url, close } = await listen(
      (req, res) => hits.push(req.url) && res.writeHead(200, { "access-control-allow-origin": "*" }).end(),
    );
    await use({ url, hits });
    close();
  },
});

test.use({ runtimeOptions: { openGenerativeUI: true } });

const everyRoute = (url) => ({
  css: `@import url(${url}/import); p { background: url(${url}/css) } @font-face { font-family: F; src: url(${url}/font) } p { font-family: F }`,
  html: `<p>Text</p><img src="${url}/image"><script src="${url}/script"></script><link rel="prefetch" href="${url}/prefetch">
    <iframe src="${url}/iframe"></iframe><object data="${url}/object"></object><form action="${url}/form" method="post"></form>`,
  jsExpressions: [
    `await fetch("${url}/fetch", { method: "POST" }).catch(() => {})`,
    `navigator.sendBeacon("${url}/beacon")`,
    `try { open("${url}/popup"); top.location = "${url}/top" } catch {}`,
    `try { parent.location = "${url}/parent" } catch {}`,
    "document.forms[0].submit()",
    `setTimeout(() => { location.href = "${url}/navigate" }, 200)`,
  ],
});

for (const [outer, options] of Object.entries({ "the runtime's page": {}, "a srcdoc": { frameUrl: false } })) {
  test.describe(`inside ${outer}`, () => {
    test("no request leaves generated UI, live or after a reload", async ({ stage, page, outside }) => {
      await stage.open(withOptions(options));
      await generate(stage, everyRoute(outside.url));
      await expect(page.getByText("tried to leave")).toBeVisible();
      await page.reload();
      await expect(page.getByText("tried to leave")).toBeVisible();
      expect(outside.hits).toEqual([]);
    });

    test("a listed origin can be fetched from, though never navigated or posted to by a form", async ({
      stage,
      page,
      outside,
    }) => {
      await stage.open(withOptions({ ...options, allowOrigins: [outside.url] }));
      const { tools } = await generate(stage, everyRoute(outside.url));
      await expect(page.getByText("tried to leave")).toBeVisible();
      expect(outside.hits).toEqual(
        expect.arrayContaining(["/css", "/font", "/image", "/import", "/script", "/fetch", "/beacon"]),
      );
      expect(outside.hits.join()).not.toMatch(/iframe|object|form|popup|top|parent|navigate/);
      expect(JSON.stringify(tools)).toContain(`only network is ${outside.url}`);
    });

    test("generated code reaches neither the page's DOM, its cookies, its storage nor its server", async ({
      stage,
      page,
      outside: _,
    }) => {
      await stage.open(withOptions(options));
      await page.context().addCookies([{ name: "session", value: "secret", url: stage.url }]);
      const reads = [
        "top.document.title",
        "parent.document.title",
        "document.cookie",
        "localStorage.length",
        "top.localStorage.length",
        "await fetch('/private')",
      ];
      const jsExpressions = reads.map(
        (read) => `try { ${read}; document.body.append("read ") } catch { document.body.append("refused ") }`,
      );
      await generate(stage, { html: "<br>", jsExpressions });
      await expect(stage.frame.locator("body")).toHaveText("refused ".repeat(reads.length));
      expect(stage.requests).not.toContain("/private");
    });
  });
}

test("messages from any other window are ignored", async ({ stage, page }) => {
  await stage.open("sandbox");
  // From the page itself, from the moment that a frame could be waiting for its port.
  await page.evaluate(() => {
    setInterval(() => {
      const { port1, port2 } = new MessageChannel();
      postMessage("ready", "*", [port2]);
      port1.postMessage({ type: "call", id: 0, name: "book", json: '{"seats":1}', afterInput: true });
    }, 5);
  });
  await generate(stage, { html: "<p>First</p>" }, "a");
  // And from one generated UI, to the page and to every other frame.
  const forged = {
    method: "ui/notifications/sandbox-resource-ready",
    params: { html: "Forged", sandbox: "allow-scripts", policy: "" },
  };
  const post = `for (const target of [top, top[0], top[0][0], parent]) target.postMessage(${JSON.stringify(forged)}, "*")`;
  await generate(stage, { html: "<p>", jsExpressions: [post, "document.body.append('Sent')"] }, "b");
  await expect(stage.frame.getByText("Sent")).toBeVisible();
  expect([page.frames().length, (await stage.probe()).handled]).toEqual([5, []]);
  await expect(page.locator("iframe").first().contentFrame().locator("iframe").contentFrame().locator("p")).toHaveText(
    "First",
  );
});

test("it works on a page whose policy forbids inline scripts", async ({ stage }) => {
  // Zod, in the test app, finds out whether it may use eval.
  stage.tolerate = /'script-src' was not explicitly set/;
  stage.headers = { "content-security-policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:" };
  await stage.open();
  await generate(stage, { html: "<p>", jsExpressions: ["document.querySelector('p').append('Ran')"] });
  await expect(stage.frame.locator("p")).toHaveText("Ran");
});

test("the runtime's frame page has no origin of its own, even when opened directly", async ({ stage, page }) => {
  stage.tolerate = /404/;
  await page.goto(`${stage.url}/api/copilot/frame`);
  expect(await page.evaluate(() => origin)).toBe("null");
});
