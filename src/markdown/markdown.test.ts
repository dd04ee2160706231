import { describe, expect, it } from "vitest";
import { finished, Screen } from "./fixtures/screen.ts";
import { MAX_DEPTH, MAX_MARKS } from "./lexer.ts";
import { plainText } from "./markdown.tsx";

describe("a finished text", () => {
  it.each([
    ["headings", "# One\n\nTwo\n---", "<h1>One</h1><h2>Two</h2>"],
    ["spans", "*a* **b** ~~c~~ `d`", "<p><em>a</em> <strong>b</strong> <del>c</del> <code>d</code></p>"],
    ["ranges with tildes as text", "5~10 or 20~30", "<p>5~10 or 20~30</p>"],
    [
      "autolinks",
      "<https://a.test> www.b.test c@d.test",
      "<p><a>https://a.test</a> <a>www.b.test</a> <a>c@d.test</a></p>",
    ],
    ["reference links", "[a][1]\n\n[1]: https://a.test", "<p><a>a</a></p>"],
    ["quotes and rules", "> a\n> > b\n\n***", "<blockquote><p>a</p><blockquote><p>b</p></blockquote></blockquote><hr>"],
    ["nested lists", "1. a\n   - b\n2. c", "<ol><li>a<ul><li>b</li></ul></li><li>c</li></ol>"],
    ["loose lists", "- a\n\n  b\n- c", "<ul><li>a<p>b</p></li><li>c</li></ul>"],
    ["tasks", "- [x] a\n\n- [ ] b", "<ul><li><label><input>a</label></li><li><label><input>b</label></li></ul>"],
    ["code", "```\n<a>\n\n&amp;\n```\n\n    b", "<div><pre>&lt;a>\n\n&amp;\n</pre></div><div><pre>b\n</pre></div>"],
    ["hard breaks", "a  \nb\\\nc<br/>d", "<p>a<br>b<br>c<br>d</p>"],
    ["escapes", "\\*a\\* \\&amp;", "<p>*a* &amp;</p>"],
    ["character references", "&copy; &#65;&#x42; &amp;lt; &#0; &constructor;", "<p>© AB &lt; \ufffd &constructor;</p>"],
    ["CRLF", "a\r\n\r\n- b\r\n- c", "<p>a</p><ul><li>b</li><li>c</li></ul>"],
    ["raw HTML as text", "<script>a</script>\n\nb <i>c</i>", "<p>&lt;script>a&lt;/script></p><p>b &lt;i>c&lt;/i></p>"],
    [
      "CJK emphasis",
      "これは**「重要」**です `：**出`",
      "<p>これは<strong>「重要」</strong>です <code>：**出</code></p>",
    ],
    ["markup that never closed as text", "**a [b", "<p>**a [b</p>"],
  ])("draws %s", (_, text, html) => {
    expect(finished(text).html).toBe(html);
  });

  it("keeps a list's first number, its looseness and the state of its tasks", () => {
    const screen = finished("3. [x] a\n\n4. [ ] b");
    expect(screen.find("ol")[0]?.attributes).toMatchObject({ start: 3, class: expect.stringContaining("vt-md-loose") });
    expect(screen.find("input").map(({ attributes }) => attributes.checked)).toEqual([true, false]);
  });

  it("aligns a table's columns, in a wrapper that a keyboard can reach", () => {
    const screen = finished("| a | b |\n| :-: | --: |\n| c | d |");
    expect(screen.find("td").map(({ attributes }) => attributes.class)).toEqual([
      "vt-md-td vt-md-center",
      "vt-md-td vt-md-right",
    ]);
    expect(screen.find("div")[1]?.attributes.tabIndex).toBe(0);
  });

  it("needs no subview but its root", () => {
    expect(finished("# a\n\n**b**\n\n- c\n\n| d |\n| - |\n| e |").ran).toEqual(["Markdown"]);
  });

  it("can be replaced, and can start to stream again", () => {
    const screen = new Screen();
    screen.show(`${"settled\n\n".repeat(40)}\`\`\`\nold\n\`\`\``);
    expect(screen.show("```\nnew\n```", false)).toBe("<div><pre>new\n</pre></div>");
    expect(screen.show("```\nnewer\n```\n**a")).toBe("<div><pre>newer\n</pre></div><p><strong>a</strong></p>");
    expect(screen.show("", false)).toBe("");
  });
});

describe("past a limit", () => {
  it("shows deep nesting as text", () => {
    const screen = finished(`${">".repeat(10_000)} a`);
    expect(screen.find("blockquote")).toHaveLength(MAX_DEPTH + 1);
    expect(screen.html).toContain(">>> a");
  });

  it.each(["[", "*", "*a ", "![a](", "_a", "<a "])("shows a flood of %j as text", (mark) => {
    const text = `a ${mark.repeat(MAX_MARKS * 5)}b`;
    expect(plainText(text)).toBe(text);
    expect(new Screen().show(text)).toMatch(/^<p>[^<]+<\/p>$/);
  });

  it("reads a paragraph with too many delimiters a sentence at a time", () => {
    expect(finished("It is **so**. ".repeat(MAX_MARKS)).find("strong")).toHaveLength(MAX_MARKS);
  });

  it("shows as text a table whose short rows would pad out to a million cells", () => {
    const text = `${"|a".repeat(1000)}\n${"|-".repeat(1000)}\n${"b\n".repeat(1000)}`;
    expect(finished(text).find("td")).toEqual([]);
  });
});

describe("plainText", () => {
  it("gives the words, a line for each block, item and row", () => {
    const text =
      "# A **b**\n\n- [c](https://x.test)\n  - ![d](https://x.test)\n\n| e | f |\n|-|-|\n| g | h |\n\n```\ni\nj\n```";
    expect(plainText(text)).toBe("A b\nc\nd\ne, f\ng, h\ni\nj");
  });
});
