import { LLMock } from "@copilotkit/aimock";

export const STORY = "Once upon a tide. ".repeat(200);

/** A scripted model behind OpenAI's protocol, on loopback. `env` points a client at it. */
export async function mockModel() {
  const mock = await LLMock.create({ host: "127.0.0.1", port: 0 });
  const calls = (name, args) => ({ toolCalls: [{ name, arguments: JSON.stringify(args) }] });
  mock.on({ predicate: ({ messages }) => messages.at(-1).role === "tool" }, { content: "It is **shown**." });
  mock.onMessage("Weather", calls("showWeather", { city: "Oslo", celsius: 4 }));
  mock.onMessage("Draw", calls("generateSandboxedUi", { html: "<h1>Tides</h1>" }));
  mock.onMessage("Story", { content: STORY }, { latency: 200 });
  return { env: { OPENAI_BASE_URL: `${mock.url}/v1`, OPENAI_API_KEY: "test" }, stop: () => mock.stop() };
}
