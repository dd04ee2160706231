import * as fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { finished, Screen } from "./fixtures/screen.ts";
import { BoundedLexer } from "./lexer.ts";
import { parse } from "./parse.ts";
import { MarkdownStream } from "./stream.ts";

const phrase = fc
  .array(
    fc.constantFrom(
      "port_name",
      "words go on",
      "**bold**",
      "*em*",
      "`a b`",
      "[a](https://a.test)",
      "**注意：**出航",
      "😀",
    ),
    { minLength: 1, maxLength: 12 },
  )
  .map((words) => `so ${words.join(" ")}`);
const lines = (line: fc.Arbitrary<string>) =>
  fc.array(line, { minLength: 1, maxLength: 8 }).map((all) => all.join("\n"));

const { blocks } = fc.letrec<{ block: string; blocks: string }>((tie) => ({
  blocks: fc.array(tie("block"), { minLength: 1, maxLength: 5 }).map((all) => all.join("\n\n")),
  block: fc.oneof(
    { maxDepth: 2 },
    lines(phrase),
    phrase.map((text) => `## ${text}`),
    lines(fc.oneof(phrase, fc.constantFrom("", "- a", "  b"))).map((code) => `\`\`\`ts\n${code}\n\`\`\``),
    lines(phrase.map((text) => `| ${text} | b |`)).map((rows) => `| a | b |\n| --- | --: |\n${rows}`),
    lines(phrase.map((text) => `- [x] ${text}`)),
    tie("blocks").map((text) => text.replace(/^/gm, "> ")),
    lines(tie("blocks").map((text) => `1. item\n${text.replace(/^/gm, "   ")}`)),
  ),
}));
const noise = fc
  .array(fc.constantFrom(..."\n\n\r >-*_`|[]()!#1.\\<a".split(""), "```", "    ", "[a]: https://a.test\n"), {
    size: "large",
  })
  .map((parts) => parts.join(""));
const steps = fc.array(fc.integer({ min: 1, max: 90 }), { minLength: 1 });

function* prefixes(text: string, sizes: readonly number[]): Generator<string> {
  for (let end = 0, index = 0; end < text.length; index++) {
    end += sizes[index % sizes.length] ?? 1;
    yield text.slice(0, end);
  }
}

describe("however a text is split", () => {
  it("has its final blocks before it is told that it has ended", async () => {
    const property = fc.property(blocks, fc.constantFrom("\n", "\r\n"), steps, (body, newline, sizes) => {
      const text = `${body}\n\nend`.replaceAll("\n", newline);
      const stream = new MarkdownStream();
      for (const prefix of prefixes(text, sizes)) stream.read(prefix, true);
      expect(stream.read(text, true).blocks).toEqual(parse(text));
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });

  it("ends as a one-shot render does, even if it is nonsense", async () => {
    const property = fc.property(noise, steps, (text, sizes) => {
      const screen = new Screen();
      for (const prefix of prefixes(text, sizes)) screen.show(prefix);
      expect(screen.show(text, false)).toBe(finished(text).html);
    });
    await fc.assert(property, { seed: 1, numRuns: 100 });
  });

  it("links a settled reference once its late definition has come", () => {
    const text = `[a][1]\n\n${"words\n\n".repeat(50)}[1]: https://a.test`;
    const screen = new Screen();
    for (const prefix of prefixes(text, [20])) screen.show(prefix);
    expect(screen.show(text, false)).toContain("<a>a</a>");
  });
});

describe("a token's cost", () => {
  const line = "some **bold** words and more";
  const long = {
    document: `## Title\n\n${line}\n\n- ${line}\n\n`.repeat(300),
    fence: `\`\`\`\n${`${line}\n`.repeat(1000)}`,
    list: `- ${line}\n`.repeat(1000),
    table: `| a |\n| - |\n${`| ${line} |\n`.repeat(1000)}`,
    quote: `> ${line}\n>\n`.repeat(1000),
    "nested list": `1. a\n${`   - ${line}\n`.repeat(1000)}`,
    "fence in an item": `*   a\n    \`\`\`\n${`    ${line}\n`.repeat(1000)}`,
    paragraph: `${line} `.repeat(400),
  };

  it.each(Object.entries(long))("does not grow with a long %s", (_, text) => {
    const lexed = vi.spyOn(BoundedLexer.prototype, "blocks");
    const screen = new Screen();
    for (const prefix of prefixes(text.slice(0, -300), [500])) screen.show(prefix);
    lexed.mockClear();
    for (let end = text.length - 300; end < text.length; end += 7) {
      screen.show(text.slice(0, end));
      expect(screen.fresh.length).toBeLessThan(150);
    }
    expect(Math.max(...lexed.mock.calls.map(([source]) => source.length))).toBeLessThan(2000);
    expect(screen.show(text)).toBe(finished(text).html);
  });

  it("is the view of one block, and of the list only when a block is added", () => {
    const screen = new Screen();
    for (const prefix of prefixes(`${long.document.slice(0, 600)}\n\nLast`, [5])) screen.show(prefix);
    const text = `${long.document.slice(0, 600)}\n\nLast ${line} ${line} ${line} ${line} ${line}`;
    for (let end = 607; end <= text.length; end++) {
      screen.ran.length = 0;
      screen.show(text.slice(0, end));
      expect([[], ["Block"]]).toContainEqual(screen.ran);
    }
    screen.ran.length = 0;
    screen.show(`${text}\n\nNext`);
    expect(screen.ran).toEqual(["Markdown", "Block"]);
  });

  it("is nothing when the stream ends", () => {
    const text = `${long.document.slice(0, 500)}\n\n${long.table.slice(0, 2000)} |\n\nEnd`;
    const screen = new Screen();
    for (const prefix of prefixes(text, [9])) screen.show(prefix);
    screen.show(text, false);
    expect(screen.fresh.map(({ attributes }) => attributes.class)).toEqual(["vt-markdown"]);
  });
});

it("an element keeps its place as its block grows and settles", () => {
  const text = `${"- item\n".repeat(40)}\n- loose\n\n\`\`\`\n${"code\n".repeat(40)}\`\`\`\n\n${"words\n\n".repeat(30)}`;
  const screen = new Screen();
  for (const prefix of prefixes(text, [3])) {
    const before = [...screen.elements.keys()];
    screen.show(prefix, prefix !== text);
    expect(before.filter((place) => !screen.elements.has(place))).toEqual([]);
  }
});
