import { expect, test } from "vitest";
import { scriptedAgent } from "../../testing/index.ts";
import { eventsOf, stage } from "../fixtures/stage.ts";

test("a run for suggestions passes the developer's middleware, and is not stored", async () => {
  const seen = [];
  const note = (input, next, { isAside }) => seen.push(isAside) && next(input);
  const { post, tab } = await stage({
    agents: { default: scriptedAgent(["Hi"]) },
    middleware: [note],
    identifyUser: () => ({ id: "ann" }),
  });
  expect((await eventsOf(await post("suggest"))).at(-1).type).toBe("RUN_FINISHED");
  expect([seen, (await tab().client.threads.list()).threads]).toEqual([[true], []]);
});

test("transcription gets the bytes, and refuses what is not audio", async () => {
  const { runtimeUrl } = await stage({ transcribe: (audio) => audio.text() });
  const ask = async (body) =>
    (await fetch(`${runtimeUrl}/transcribe`, { method: "POST", body: JSON.stringify(body) })).json();
  expect(await ask({ audio: btoa("Hello"), mimeType: "audio/ogg" })).toEqual({ text: "Hello" });
  for (const body of [{}, { audio: "%", mimeType: "audio/ogg" }, { audio: btoa("x"), mimeType: "text/html" }])
    expect(await ask(body)).toMatchObject({ code: "invalid_request" });
});

test("speech may also come as a file in a form, as CopilotKit's client sends it", async () => {
  const { runtimeUrl } = await stage({ transcribe: async (audio) => `${audio.name} ${await audio.text()}` });
  const body = new FormData();
  body.append("audio", new Blob(["Ahoy"], { type: "audio/webm" }), "../recording.webm");
  const response = await fetch(`${runtimeUrl}/transcribe`, { method: "POST", body });
  expect(await response.json()).toEqual({ text: "speech.webm Ahoy" });
});
