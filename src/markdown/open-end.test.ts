import { describe, expect, it } from "vitest";
import { finished, frames, Screen } from "./fixtures/screen.ts";

/** What must only ever grow: the opening tags and the text, up to the last of them. */
const opened = (html: string) => html.replace(/(<\/\w+>|<td>|\n)+$/, "");

describe("at every prefix", () => {
  it.each([
    "**注意：**出航します",
    "これは**「重要」**です",
    "**$12** or $15",
    "Set port_name and max_retry_count, then 2*3 and *.ts too",
    "Some **bold**, *slanted*, ***both***, __heavy__ and ~~struck~~ words",
    "A **bold `code` and *more* here** end",
    "Run `npm i **x** [y` or ``a ` b`` now",
    "As shown [1] and in a[0], done",
    "Tom &amp; Jerry &#169; \\*not\\* a<br>b",
    "Title\n- one\n- **two**\n  - three\n\nAfter",
    "Steps:\n\n1. one\n2. two\n\n3. three",
    "- [ ] open\n- [x] done",
    "Intro\n\n| name | total |\n| :-- | --: |\n| **a** | `1` |\n| b | 2 |\n\nAfter",
    "Intro\n| a | b |\n|---|---|\n| c | d |",
    "Code:\n```ts\nconst a = `**`;\n- b\n```\nAfter",
    "1. Run\n   ```sh\n   ls *\n   ```\n2. Done",
    "## A **head**\n\n> quoted *words*\n> and more\n\n---\n\nEnd",
    "An image ![alt](https://a.test/a.png) here",
  ])("nothing is taken back in %j", (text) => {
    const end = finished(text).html;
    const all = frames(text);
    for (const frame of all) expect(end.slice(0, opened(frame).length)).toBe(opened(frame));
    expect(all.at(-1)).toBe(end);
  });

  it.each(['See [the **docs**](https://a.test/x_(y) "Title") now', "See <https://a.test/x> now"])(
    "a link shows its words but never its markup in %j",
    (text) => {
      const words = (html: string) => html.replace(/<.*?>/g, "");
      const end = words(finished(text).html);
      for (const frame of frames(text)) expect(end.slice(0, words(frame).length)).toBe(words(frame));
    },
  );
});

it.each([
  "The answer is",
  "42",
  "It costs 5 * 3",
  "R&D at AT&T",
  "a | b",
  "x < y",
  "a [0, 1) interval",
  "Hello!",
  "注意",
])("the last word of %j is not held back", (text) => {
  expect(new Screen().show(text)).toContain(`${text.split(" ").at(-1)}</p>`);
});

it("a line of code is not held back for looking like markup", () => {
  expect(new Screen().show("```yaml\n---")).toContain("---");
});
