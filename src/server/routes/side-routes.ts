import { coded, VitrineError } from "../../protocol/errors.ts";
import { randomId } from "../../protocol/random-id.ts";
import { Feed } from "../feed.ts";
import { toRunInput } from "../request.ts";
import { eventSink } from "../sinks.ts";
import { checkAgent, type Routes } from "./route.ts";

/** CopilotKit's client sends a file in a form, and ours base64. */
function audioIn({ audio, mimeType = (audio as Blob | undefined)?.type }: Record<string, unknown>): File {
  const [, extension] = /^(?:audio|video)\/(\w+)/.exec(String(mimeType)) ?? [];
  try {
    const content = typeof audio === "string" && audio ? Uint8Array.fromBase64(audio) : audio;
    if (!extension || !(content instanceof Blob || content instanceof Uint8Array))
      throw new Error("A field is missing.");
    return new File([content as BlobPart], `speech.${extension}`, { type: String(mimeType) });
  } catch (error) {
    throw coded(error, "invalid_request", 'The body must be { audio: base64, mimeType: "audio/…" }.');
  }
}

/** What a chat asks beside its conversation. Nothing of it is stored. */
export const SIDE_ROUTES: Routes = {
  async "POST /agent/:agentId/suggest"(call) {
    const { runner, instance, launcher } = call.services;
    const agentId = checkAgent(call, call.params.agentId);
    const input = { ...toRunInput(call.body), threadId: randomId() };
    const launch = launcher(agentId, { user: call.caller.user }, call.request.headers, "aside");
    const open = () => eventSink(new Feed(instance.settings.heartbeatMs));
    return (await runner.runStateless(agentId, input, launch, open)).feed.response;
  },

  async "POST /transcribe"({ services, body, caller: { user }, request: { signal } }) {
    const { transcribe } = services.options;
    if (!transcribe) throw new VitrineError("not_found", "The runtime has no transcribe option.");
    return Response.json({ text: await transcribe(audioIn(body), { user, signal }) });
  },
};
