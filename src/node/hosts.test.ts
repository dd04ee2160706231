import { getRequestListener } from "@hono/node-server";
import compression from "compression";
import express from "express";
import { Hono } from "hono";
import { expect, test } from "vitest";
import * as e from "../protocol/fixtures/events.ts";
import { serve, stage } from "../server/fixtures/stage.ts";
import { toNodeListener } from "./index.ts";

const HOSTS = {
  Express: (runtime) => express().use("/api/copilot", toNodeListener(runtime)),
  "Express with a body parser and compression": (runtime) =>
    express()
      .use(compression({ threshold: 0 }), express.json())
      .use("/api/copilot", toNodeListener(runtime)),
  Hono: (runtime) =>
    getRequestListener(new Hono().all("/api/copilot/*", ({ req }) => runtime.fetch(req.raw)).fetch, {
      overrideGlobalObjects: false,
    }),
};

test.each(Object.entries(HOSTS))("%s streams as the agent speaks, stops, and keeps the thread", async (_, host) => {
  const { runtime, tab, next } = await stage();
  const runtimeUrl = `${(await serve(host(runtime))).url}/api/copilot`;
  const { client, thread, errors } = tab({ runtimeUrl });
  const sent = thread.send("Grüße 你好");
  const run = await next();
  run.emit(e.textStart("m"), e.textDelta("m", "Half"));
  await expect.poll(() => thread.messages.get().at(-1).content).toBe("Half");
  thread.stop();
  await sent;
  expect(run.context.signal.aborted).toBe(true);

  const again = tab({ runtimeUrl }).thread;
  await again.ready;
  expect(e.brief(again.messages.get())).toEqual(["user: Grüße 你好", "assistant: Half"]);
  expect(await client.threads.update(thread, { name: "New" })).toMatchObject({ name: "New" });
  await client.threads.delete(thread);
  expect([(await client.threads.list()).threads, errors]).toEqual([[], []]);
});
