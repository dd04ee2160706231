import { execFileSync } from "node:child_process";
import { build } from "esbuild";
import { FRAMEWORK_FLAGS } from "./build-apps.ts";
import { e, expect, test } from "./stage.ts";

const CLIENT = `import { createClient } from "vitrine";
  const client = createClient({ runtimeUrl: "/api/copilot", initialState: { count: 0 } });`;

/** Runs a module in plain Node, where a request or a word on stderr is a failure. */
function inNode(code) {
  const guards = "globalThis.fetch = console.warn = console.error = (...why) => { console.log(why); process.exit(1) };";
  return execFileSync(process.execPath, ["--no-warnings", "--input-type=module", "-e", `${guards}\n${code}`], {
    encoding: "utf8",
  }).trim();
}

const renderOnServer = (framework) =>
  inNode(
    `${CLIENT} import { toHtml } from "./e2e/server-rendered/${framework}.js"; console.log(await toHtml(client));`,
  );

// React Native itself is written in Flow, which only its own tools read.
test("every entry but React Native's imports in plain Node", () => {
  const imported = inNode(`
    import "@angular/compiler";
    import { readFileSync } from "node:fs";
    const paths = Object.keys(JSON.parse(readFileSync("package.json", "utf8")).exports).filter((path) => !/\\.\\w+$|native/.test(path));
    for (const path of paths) console.log(path + " " + (Object.keys(await import("vitrine" + path.slice(1))).length > 0));`);
  expect(imported).toContain("./element true");
  expect(imported).not.toContain("false");
});

for (const framework of ["react", "vue"]) {
  test(`${framework} renders on a server and hydrates without a warning, even after its thread has loaded`, async ({
    stage,
    page,
  }) => {
    const markup = renderOnServer(framework);
    expect(markup).toMatch(/0 messages, count 0.*<textarea/);
    const contents = `${CLIENT} import { hydrate } from "./e2e/server-rendered/${framework}.js";
      await client.thread().ready;
      window.served = document.querySelector("textarea");
      hydrate(client, document.getElementById("root"));`;
    const outfile = `e2e/dist/hydrate-${framework}.js`;
    await build({
      stdin: { contents, resolveDir: "." },
      outfile,
      bundle: true,
      format: "esm",
      define: FRAMEWORK_FLAGS,
    });
    stage.body = `<div id="root">${markup}</div><script type="module" src="/hydrate-${framework}.js"></script>`;

    await stage.open();
    await expect(page.getByText("How can I help?")).toBeVisible();
    const { input, finish } = await stage.say("Go");
    finish(e.text("m", "**Hello**"), e.stateSnapshot({ count: 7 }));
    await expect(page.locator("data")).toHaveText(`${input.threadId},${input.threadId},given`);
    await expect(page.locator("output")).toHaveText("2 messages, count 7");
    await page.reload();
    await expect(page.locator("output, strong")).toHaveText(["2 messages, count 7", "Hello"]);
    expect(await page.evaluate(() => window.served === document.querySelector("textarea"))).toBe(true);
  });
}

test("angular renders on a server, and leaves the chat to the browser", () => {
  expect(renderOnServer("angular")).toContain(
    "<output>0 messages, count 0</output><copilot-sidebar></copilot-sidebar>",
  );
});

// Next.js fails a build that does either during a prerender, and prerendered HTML is shared by all visitors.
for (const framework of ["react", "vue", "angular"]) {
  test(`a ${framework} server render reads no clock and no random source, in any hook or view`, () => {
    const output = inNode(`import { createClient } from "vitrine";
      import { toHtml } from "./e2e/server-rendered/${framework}.js";
      import { listNondeterministicCalls } from "./e2e/server-rendered/nondeterminism.js";
      const render = () => toHtml(createClient({ runtimeUrl: "/api/copilot" }), { usesWholeApi: true });
      console.log(JSON.stringify(await listNondeterministicCalls(render)));`);
    // Angular logs its development mode first.
    expect(JSON.parse(output.split("\n").at(-1))).toEqual([]);
  });

  test(`a ${framework} server render has an empty id for the current thread, and keeps a given id`, () => {
    expect(renderOnServer(framework)).toContain("<data>,,given</data>");
  });
}
