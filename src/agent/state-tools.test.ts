import { expect, test } from "vitest";
import { scriptedModel } from "../testing/index.ts";
import { Conversation } from "./fixtures/conversation.ts";
import { defineTool, type ServerTool, type ToolContext } from "./index.ts";

async function play(state: unknown, toolCalls: { name: string; args?: unknown }[], tools: ServerTool[] = []) {
  const model = scriptedModel([{ toolCalls }, "Done"]);
  const chat = new Conversation({ model, tools }, { state });
  const { events } = await chat.say();
  return { chat, model, changes: events.filter(({ type }) => type.startsWith("STATE")) };
}

const update = (...operations: object[]) => ({ name: "update_state", args: { operations } });

test.each([
  [{}, undefined, false],
  [null, undefined, false],
  [{ n: 0 }, undefined, true],
  [{}, true, true],
  [{ n: 0 }, false, false],
])("with the state %j and stateTools %s, their being offered is %s", async (state, stateTools, offered) => {
  const model = scriptedModel(["Ok"]);
  await new Conversation({ model, stateTools }, { state }).say();
  expect(model.turns[0]?.tools).toEqual(offered ? ["update_state", "set_state"] : []);
});

test("a patch goes out as a delta, and the next step sees its effect", async () => {
  const { chat, model, changes } = await play({ list: [], old: 1, due: 5 }, [
    update({ op: "add", path: "/list/-", value: [[1]] }, { op: "remove", path: "/old", value: null }),
    update({ op: "replace", path: "/due", value: null }),
  ]);
  expect(changes.map(({ type }) => type)).toEqual(["STATE_DELTA", "STATE_DELTA"]);
  expect(chat.fold.state).toEqual({ list: [[[1]]], due: null });
  expect(model.turns[1]?.context).toContain('{"list":[[[1]]],"due":null}');
});

test.each([
  [{ op: "replace", path: "/a/b", value: 1 }, 'there is no "a"'],
  [{ op: "add", path: "/a" }, "it has no value"],
  [{ op: "move", path: "/a" }, "operations.1.op"],
])("the bad operation %j changes nothing, and the model is told why", async (operation, cause) => {
  const { chat, changes } = await play({ n: 0 }, [update({ op: "add", path: "/n", value: 1 }, operation)]);
  expect(changes).toEqual([]);
  expect(chat.results[0]?.error).toContain(cause);
});

test("set_state sends a snapshot, but not a quoted one", async () => {
  const set = (state: unknown) => ({ name: "set_state", args: { state } });
  const { chat, changes } = await play({ n: 0 }, [set({ m: 1 }), set('{"m":2}')]);
  expect(changes).toEqual([{ type: "STATE_SNAPSHOT", snapshot: { m: 1 } }]);
  expect(chat.results).toContainEqual(
    expect.objectContaining({ error: expect.stringContaining("expected an object") }),
  );
});

test("server tools read and write the state, and see each other's writes", async () => {
  const count = defineTool({
    name: "count",
    description: "",
    execute: (_, { state, setState }) => setState({ n: (state as { n: number }).n + 1 }),
  });
  const { chat } = await play({ n: 0 }, [{ name: "count" }, { name: "count" }], [count]);
  expect(chat.fold.state).toEqual({ n: 2 });
});

test("a write after the tool has returned is reported", async () => {
  const contexts: ToolContext[] = [];
  const leak = defineTool({ name: "leak", description: "", execute: (_, context) => contexts.push(context) });
  const { chat } = await play({ n: 0 }, [{ name: "leak" }], [leak]);
  contexts[0]?.setState({ n: 1 });
  expect(contexts[0]?.state).toEqual({ n: 0 });
  expect(chat.reports).toMatchObject([{ code: "tool_failed" }]);
});
