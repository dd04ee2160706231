import { base64Of } from "./attachments/base64.ts";
import type { Conversation } from "./conversation.ts";

/** Listens until `stop` is aborted or the speech ends, and tells `hear` all that it has understood so far. */
type Listener = (conversation: Conversation, hear: (text: string) => void, stop: AbortSignal) => Promise<void>;

interface Recognition {
  start(): void;
  stop(): void;
}

export const byBrowser: Listener = ({ chat }, hear, stop) =>
  new Promise((resolve, reject) => {
    const recognition = Object.assign(
      new (
        (Reflect.get(globalThis, "SpeechRecognition") ??
          Reflect.get(globalThis, "webkitSpeechRecognition")) as new () => Recognition
      )(),
      {
        lang: chat.locale,
        continuous: true,
        interimResults: true,
        onresult: ({ results }: { results: SpeechRecognitionResultList }) =>
          hear(Array.from(results, (result) => result[0]?.transcript).join("")),
        onerror: ({ error }: { error: string }) =>
          error === "no-speech" || error === "aborted" ? resolve() : reject(new Error(error)),
        onend: () => resolve(),
      },
    );
    if (stop.aborted) return resolve();
    stop.addEventListener("abort", () => recognition.stop());
    recognition.start();
  });

export const byRuntime: Listener = async ({ chat }, hear, stop) => {
  const microphone = await navigator.mediaDevices.getUserMedia({ audio: true });
  const recording = new Promise<Blob | undefined>((resolve) => {
    // The person may have changed their mind while the browser was asking for permission.
    if (stop.aborted) return resolve(undefined);
    const recorder = new MediaRecorder(microphone);
    recorder.ondataavailable = ({ data }) => resolve(data);
    stop.addEventListener("abort", () => recorder.stop());
    recorder.start();
  });
  const audio = await recording.finally(() => microphone.getTracks().map((track) => track.stop()));
  if (!audio?.size) return;
  const body = { audio: await base64Of(audio), mimeType: audio.type };
  hear((await chat.client.connection.ask<{ text: string }>("/transcribe", {}, "POST", body)).text);
};
