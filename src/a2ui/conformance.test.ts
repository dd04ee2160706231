import { Catalog, DataContext, MessageProcessor } from "@a2ui/web_core/v0_9";
import { BASIC_COMPONENTS, BASIC_FUNCTIONS } from "@a2ui/web_core/v0_9/basic_catalog";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { noOutsideData, outsideSet } from "../protocol/fixtures/outside-data.ts";
import { BASIC } from "./catalog.ts";
import { validateMessage } from "./fixtures/validate-message.ts";
import { Processor } from "./processor.ts";
import { resolve } from "./resolve.ts";

describe.skipIf(noOutsideData)("A2UI's own data", () => {
  const cases = outsideSet("a2ui/v0_9/cases").flatMap(([, { schema, tests }]) =>
    tests.map((one) => ({ ...one, schema })),
  );

  test("has 76 schema cases", () => expect(cases).toHaveLength(76));

  test.for(cases)("$description gets the right verdict", ({ schema, data, valid }) => {
    const faults = validateMessage(data, schema === "client_to_server.json" ? "agent" : BASIC);
    expect(faults.length === 0, faults.join()).toBe(valid);
  });

  test.for([...outsideSet("a2ui/v0_9/examples"), ...outsideSet("a2ui/v0_8/examples")])(
    "the example %s has no fault",
    ([, example]) => {
      const processor = new Processor(() => BASIC);
      processor.feed("example", example.messages ?? example);
      expect(processor.problemOf("example")).toBeUndefined();
    },
  );
});

describe("beside @a2ui/web_core", () => {
  const message = (kind, body) => ({ version: "v0.9", [kind]: { surfaceId: "s", ...body } });
  const create = message("createSurface", { catalogId: "basic" });

  function both(updates) {
    const theirs = new MessageProcessor([new Catalog("basic", "0.9", BASIC_COMPONENTS, BASIC_FUNCTIONS)]);
    const ours = new Processor(() => BASIC);
    const messages = [create, ...updates.map((update) => message("updateDataModel", update))];
    for (const [index, one] of messages.entries()) {
      ours.feed(String(index), [one]);
      try {
        theirs.processMessages([structuredClone(one)]);
      } catch {
        // It throws for a write that we report.
      }
    }
    return { theirs: theirs.model.getSurface("s"), ours: ours.surfaces.value.get("s").surface };
  }

  const keys = fc.array(fc.constantFrom("a", "b", "0", "2", "x~1y"), { minLength: 1, maxLength: 3 });
  const pointer = keys.map((list) => `/${list.join("/")}`);
  const leaf = fc.constantFrom(0, 1, 1234.567, -2, "", "text", "ann@example.com", "12345", true, false, null);
  const value = fc.oneof(
    leaf,
    fc.array(leaf, { maxLength: 3 }),
    fc.dictionary(fc.constantFrom("a", "b"), leaf, { noNullPrototype: true }),
  );
  const update = fc.oneof(
    { weight: 8, arbitrary: fc.record({ path: pointer, value }, { noNullPrototype: true }) },
    { weight: 2, arbitrary: fc.record({ path: pointer }, { noNullPrototype: true }) },
    fc.record({ value: fc.record({ a: value }, { noNullPrototype: true }) }, { noNullPrototype: true }),
  );
  const updates = fc.array(update, { maxLength: 15, size: "max" });

  test("random messages leave the same data, and the same values in any scope", async () => {
    await fc.assert(
      fc.property(updates, keys, pointer, (list, scope, path) => {
        const { theirs, ours } = both(list);
        expect(JSON.stringify(ours.data.get([]))).toBe(JSON.stringify(theirs.dataModel.get("/")));
        const context = new DataContext(theirs, `/${scope.slice(0, 1)}`);
        const within = { data: ours.data, path: [scope[0].replace("~1", "/")], onFault: expect.unreachable };
        // Its templates cannot hold a pointer's escapes.
        const plain = path.replaceAll("x~1y", "b");
        const template = `\${${plain}} and \\\${x} \${${plain.slice(1).replace(/^\d/, "a")}}`;
        for (const dynamic of [
          { path },
          { path: path.slice(1) },
          { call: "formatString", args: { value: template } },
        ]) {
          expect(JSON.stringify(resolve(dynamic, within))).toBe(JSON.stringify(context.resolveDynamicValue(dynamic)));
        }
        // Where the path leads nowhere, it gives no answer, and we say false.
        const required = { call: "required", args: { value: { path } } };
        expect(resolve(required, within)).toBe(context.resolveDynamicValue(required) ?? false);
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  test("every function gives the same value for random arguments", async () => {
    const scope = { path: [], locale: "en-US", onFault: expect.unreachable };
    await expect.poll(() => resolve({ call: "regex", args: { value: "a", pattern: "a" } }, scope)).toBe(true);
    const text = fc.constantFrom("", "a", "12345", "ann@example.com", "ann@example", "Tide 9");
    const number = fc.oneof(
      fc.integer({ min: -3, max: 3 }),
      fc.double({ min: -1e7, max: 1e7, noNaN: true }).map((n) => Number(n.toFixed(3)) + 0),
    );
    const date = fc
      .date({ min: new Date(0), max: new Date(4e12), noInvalidDate: true })
      .map((moment) => moment.toISOString());
    const flags = fc.array(fc.boolean(), { minLength: 2, maxLength: 3 });
    const calls = Object.entries({
      required: { value: text },
      regex: { value: text, pattern: fc.constantFrom("^[0-9]{5}$", "a|9", "^\\w+ \\d$") },
      length: { value: text, min: fc.nat(3), max: fc.nat(8) },
      numeric: { value: number, min: number, max: number },
      email: { value: text },
      and: { values: flags },
      or: { values: flags },
      not: { value: fc.boolean() },
      formatNumber: { value: number, decimals: fc.nat(3), grouping: fc.boolean() },
      formatCurrency: { value: number, currency: fc.constantFrom("USD", "EUR"), decimals: fc.nat(2) },
      formatDate: {
        value: date,
        format: fc.constantFrom("yyyy-MM-dd HH:mm:ss", "EEEE, MMMM d, yy", "E MMM d h:mm a", "M/d H hh"),
      },
      pluralize: { value: fc.nat(3), one: fc.constant("boat"), other: fc.constant("boats") },
      formatString: {
        value: number.map(
          (n) => `\${formatNumber(value: ${n}, decimals: 1)} \${pluralize(value: 1, one: 'a b', other: "c")}`,
        ),
      },
    }).map(([call, args]) => fc.record(args, { noNullPrototype: true }).map((given) => ({ call, args: given })));
    const { theirs, ours } = both([]);
    await fc.assert(
      fc.property(fc.oneof(...calls), (call) => {
        expect(resolve(call, { ...scope, data: ours.data })).toBe(
          new DataContext(theirs, "/").resolveDynamicValue(call),
        );
      }),
      { seed: 1, numRuns: 2000 },
    );
  });
});
