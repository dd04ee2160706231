import { expect, test } from "vitest";
import { Height } from "./height.ts";

/** The height after ten reports, `pause` apart, of a page that is always 16 pixels taller than its frame. */
function chase(pause: number): number {
  const height = new Height();
  for (let i = 0; i < 10; i++) height.report(height.pixels.value + 16, i * pause);
  return height.pixels.value;
}

test("a page that grows whenever its frame does is followed for three steps only", () => {
  expect(chase(16)).toBe(200 + 3 * 16);
});

test("a page that grows by a row now and then is followed all the way", () => {
  expect(chase(1000)).toBe(200 + 10 * 16);
});
