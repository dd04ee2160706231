import { type LanguageModelMiddleware, UnsupportedFunctionalityError } from "ai";
import { createOmissionNote } from "./prompt/media.ts";
import type { WrappedModel } from "./providers.ts";

type CallOptions = Parameters<WrappedModel["doStream"]>[0];

async function startStream(
  model: WrappedModel,
  options: CallOptions,
): Promise<Awaited<ReturnType<WrappedModel["doStream"]>>> {
  try {
    return await model.doStream(options);
  } catch (error) {
    const files = options.prompt
      .flatMap((message) => (message.role === "user" ? message.content : []))
      .filter((part) => part.type === "file");
    if (!UnsupportedFunctionalityError.isInstance(error) || !files.length) throw error;
    const namedFiles = files.filter(({ mediaType }) => error.functionality.includes(mediaType));
    const unsupported = new Set(namedFiles.length ? namedFiles : files);
    const prompt = options.prompt.map((message) => {
      if (message.role !== "user") return message;
      const content = message.content.map((part) =>
        part.type === "file" && unsupported.has(part) ? createOmissionNote(part.filename) : part,
      );
      return { ...message, content };
    });
    return startStream(model, { ...options, prompt });
  }
}

/** Replaces with a note each file whose type the provider's package throws on. No package lists the types that it sends. */
export const skipUnsupportedFiles: LanguageModelMiddleware = {
  wrapStream: ({ model, params }) => startStream(model, params),
};
