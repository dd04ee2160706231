import { scriptedAgent } from "vitrine/testing";
import { e, expect, test } from "../stage.ts";

test("slash commands work by keyboard, and a path is not one", async ({ stage, page }) => {
  await stage.open();
  await stage.input.fill("/s");
  await expect(page.getByRole("option")).toHaveText([/summarise/, /sweep/]);
  await stage.input.press("ArrowDown");
  await stage.input.press("Enter");
  await expect(stage.input).toHaveValue("");
  expect((await stage.probe()).handled).toEqual(["sweep"]);
  (await stage.say("/summarise the week")).finish();
  await stage.idle();
  (await stage.say("/etc/hosts")).finish();
  await expect(page.locator(".vt-user")).toHaveText(["Sum up the week", "/etc/hosts"]);
  await stage.input.fill("/new");
  await stage.input.press("Enter");
  await expect(page.locator(".vt-welcome")).toBeVisible();
});

test("a double click on Send does not stop the reply", async ({ stage, page }) => {
  await stage.open();
  await stage.input.fill("Hi");
  await page.getByRole("button", { name: "Send", exact: true }).dblclick({ delay: 60 });
  await stage.reply(e.text("m", "Hello"));
  await stage.idle();
  await expect(page.locator(".vt-assistant, .vt-marker")).toHaveText(["Hello"]);
});

test("a queued message can be taken back", async ({ stage, page }) => {
  await stage.open();
  const run = await stage.say("One");
  for (const words of ["Two", "Three"]) {
    await stage.input.fill(words);
    await stage.input.press("Enter");
  }
  await page.getByRole("button", { name: "Take back" }).first().click();
  run.finish();
  expect(e.brief((await stage.reply()).messages)).toEqual(["user: One", "user: Three"]);
});

test("the browser's dictation joins the draft", async ({ stage, page }) => {
  await page.addInitScript(() => {
    // Chromium's own needs its maker's service.
    window.SpeechRecognition = class {
      start() {
        for (const transcript of ["good", "good morning"]) this.onresult({ results: [[{ transcript }]] });
      }
      stop() {
        this.onend();
      }
    };
  });
  await stage.open();
  await stage.input.fill("Say");
  await page.getByRole("button", { name: "Dictate" }).click();
  await page.getByRole("button", { name: "Dictate", pressed: true }).click();
  await expect(stage.input).toHaveValue("Say good morning");
  await expect(stage.input).toBeFocused();
});

test.describe("with a transcription route", () => {
  test.use({ runtimeOptions: { transcribe: (audio) => `Heard ${audio.name}` } });

  test("a recording becomes the draft", async ({ stage, page }) => {
    await page.addInitScript(() => {
      navigator.mediaDevices.getUserMedia = async () => {
        const context = new AudioContext();
        const [tone, microphone] = [context.createOscillator(), context.createMediaStreamDestination()];
        tone.connect(microphone);
        tone.start();
        return microphone.stream;
      };
    });
    await stage.open();
    await expect(page.getByRole("button", { name: "Chats" })).toBeVisible();
    await page.getByRole("button", { name: "Dictate" }).click();
    await page.waitForTimeout(600);
    await page.getByRole("button", { name: "Dictate" }).click();
    await expect(stage.input).toHaveValue("Heard speech.webm");
  });
});

test.describe("with scripted agents", () => {
  const suggest = (last) => ({
    name: "suggest",
    args: { suggestions: [{ title: `After ${last}`, message: "Go on" }] },
  });
  const first = scriptedAgent(({ tools, messages }) =>
    tools[0]?.name === "suggest"
      ? { toolCalls: [suggest(messages[0].content.includes("From one") ? "a reply" : "nothing")] }
      : "From one",
  );
  test.use({ runtimeOptions: { agents: { default: first, other: scriptedAgent(() => "From the other") } } });

  test("suggestions are made after each turn, and hooks list them and the threads", async ({ stage, page }, {
    project,
  }) => {
    await stage.open("lists");
    await expect(page.locator(".vt-suggestion")).toHaveText(["After nothing", "Always here"]);
    await page.getByRole("button", { name: "After nothing" }).click();
    await expect(page.locator(".vt-assistant")).toHaveText("From one");
    await expect(page.locator(".vt-suggestion")).toHaveText(["Always here"]);
    if (project.name !== "element")
      await expect(page.locator("output")).toHaveText("Go on | After a reply,Always here");
  });

  test("two chats on a page talk to two agents", async ({ stage, page }) => {
    await stage.open("threads=mine,other");
    for (const index of [0, 1]) {
      await stage.input.nth(index).fill("Who?");
      await stage.input.nth(index).press("Enter");
    }
    await expect(page.locator(".vt-assistant")).toHaveText(["From one", "From the other"]);
  });
});
