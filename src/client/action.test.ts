import { expect, test } from "vitest";
import { routeAction } from "./action.ts";

const [handler, render] = [() => {}, () => {}];

function kindOf(action) {
  const { tool, renderer } = routeAction({ name: "f", ...action });
  return renderer ? "renderer" : tool && (tool.handler ? "frontend" : "person");
}

test.for([
  [{ name: "*", render, handler }, "renderer"],
  [{ renderAndWaitForResponse: render, handler }, "person"],
  [{ available: "enabled", render }, "frontend"],
  [{ available: "remote", handler }, "frontend"],
  [{ available: "frontend", handler, render }, "renderer"],
  [{ available: "disabled", handler, render }, "renderer"],
  [{ available: "disabled", handler }, undefined],
  [{ handler }, "frontend"],
  [{ render }, "renderer"],
])("the action %o is routed to %s", ([action, kind]) => expect(kindOf(action)).toBe(kind));

test("a list of parameters becomes JSON Schema", () => {
  const parameters = [
    { name: "size", enum: ["s"], description: "Size" },
    { name: "rows", type: "object[]", required: false, attributes: [{ name: "n", type: "number" }] },
  ];
  expect(routeAction({ name: "f", parameters, handler }).tool.parameters).toEqual({
    type: "object",
    properties: {
      size: { type: "string", enum: ["s"], description: "Size" },
      rows: { type: "array", items: { type: "object", properties: { n: { type: "number" } }, required: ["n"] } },
    },
    required: ["size"],
  });
});
