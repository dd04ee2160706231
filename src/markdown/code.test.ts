import { computed } from "@preact/signals-core";
import { expect, it, vi } from "vitest";
import { finished, Screen } from "./fixtures/screen.ts";
import type { MarkdownOptions } from "./markdown.tsx";

/** Attaches the first `<pre>`, as a browser would, and waits for the highlighter. */
async function highlighted(screen: Screen): Promise<[kind: unknown, text: unknown][]> {
  screen.find("pre")[0]?.attributes.use?.(undefined as never);
  await vi.dynamicImportSettled();
  screen.redraw();
  return screen
    .find("span")
    .filter(({ attributes }) => attributes.class !== "vt-md-lines")
    .map(({ attributes, children }) => [attributes.class, children[0]]);
}

it("shows code plain at once, then colours only the tokens that have a colour", async () => {
  const screen = finished('```ts\nconst a = f("b");\n```');
  expect(screen.html).toBe('<div><pre>const a = f("b");\n</pre></div>');
  expect(await highlighted(screen)).toEqual([
    ["vt-md-keyword", "const"],
    ["vt-md-string", '"b"'],
  ]);
});

it("leaves an unknown language plain", async () => {
  expect(await highlighted(finished('```klingon\nconst a = "b";\n```'))).toEqual([]);
});

it("colours a diff by line", async () => {
  expect(await highlighted(finished("```diff\n-a\n+b\n c\n```"))).toEqual([
    ["vt-md-removed", "-a\n"],
    ["vt-md-added", "+b\n"],
  ]);
});

it("carries a comment from one page of lines to the next", async () => {
  const runs = await highlighted(finished(`\`\`\`js\n/*\n${"const\n".repeat(60)}*/\nlet\n\`\`\``));
  expect(runs.filter(([kind]) => kind !== "vt-md-comment")).toEqual([["vt-md-keyword", "let"]]);
});

it.each([
  ["alone", `\`\`\`python title\n${"a = 1\n".repeat(40)}\`\`\`\n\n${"after\n\n".repeat(30)}`],
  ["in an item", `- a\n  \`\`\`python\n${"  a = 1\n".repeat(40)}  \`\`\`\n${"- after\n".repeat(30)}`],
])("frames a block %s once, with its whole language and a live source", (_, text) => {
  const codeBlock = vi.fn<MarkdownOptions["codeBlock"]>(({ body }) => body);
  const screen = new Screen({ codeBlock });
  const code = computed(() => codeBlock.mock.lastCall?.[0].code());
  for (let end = 1; end <= text.length; end++) {
    screen.show(text.slice(0, end), end < text.length);
    if (end === 40) expect(code.value).toMatch(/^a = 1/);
  }
  expect(codeBlock.mock.calls.map(([{ language }]) => language)).toEqual(["python"]);
  expect(code.value).toBe("a = 1\n".repeat(40).trimEnd());
});
