import { describe, expect, it } from "vitest";
import { finished, Screen } from "./fixtures/screen.ts";
import { blockedHost } from "./url-policy.ts";

describe("links", () => {
  it.each(["https://a.test/?b=1&c=2", "http://a.test/", "mailto:a@b.test", "tel:+123"])(
    "opens %s in a new tab",
    (href) => {
      expect(finished(`[a](${href})`).find("a")[0]?.attributes).toMatchObject({
        href,
        target: "_blank",
        rel: "noopener noreferrer",
      });
    },
  );

  it.each([
    "javascript:alert(1)",
    "JaVaScRiPt:alert(1)",
    "java&#9;script:alert(1)",
    "&#106;avascript:alert(1)",
    "data:text/html,a",
    "file:///a",
    "/logout",
    "//a.test",
  ])("leaves only the words of a link or image to %s", (address) => {
    expect(finished(`[a](${address}) ![b](${address}) [c]\n\n[c]: ${address}`).html).toBe("<p>a b c</p>");
  });
});

describe("images", () => {
  const allowOrigins = ["https://cdn.test/"];

  it.each([
    ["https://cdn.test.evil.test/a", "cdn.test.evil.test"],
    ["https://cdn.test@evil.test/a", "evil.test"],
    ["https://cdn.test:8443/a", "cdn.test:8443"],
    ["http://cdn.test/a", "cdn.test"],
    ["https://CDN.test:443/a", undefined],
  ])("compares the whole origin of %s", (src, host) => {
    expect(blockedHost(src, allowOrigins)).toBe(host);
  });

  it("loads a blocked image on a click, and no other", () => {
    const screen = finished("![a](https://x.test/a) ![b](https://x.test/b)", { allowOrigins });
    expect(screen.find("img")).toEqual([]);
    expect(screen.html).toContain("Load x.test");
    screen.find("button")[0]?.attributes.onClick?.();
    screen.redraw();
    expect(screen.find("img").map(({ attributes }) => attributes.src)).toEqual(["https://x.test/a"]);
  });

  it.each(["![a](https://cdn.test/a.png) b", "![a][1]\n\n[1]: https://cdn.test/a.png\n"])(
    "never requests half of the address in %j",
    (text) => {
      const screen = new Screen({ allowOrigins });
      const requested = new Set();
      for (let end = 1; end <= text.length; end++) {
        screen.show(text.slice(0, end));
        for (const image of screen.find("img")) requested.add(image.attributes.src);
      }
      expect([...requested]).toEqual(["https://cdn.test/a.png"]);
    },
  );
});
