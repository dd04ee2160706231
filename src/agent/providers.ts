import type { LanguageModel, wrapLanguageModel } from "ai";
import { VitrineError } from "../protocol/errors.ts";
import { own } from "../protocol/json.ts";

/** A model from any provider package whose specification is v3 or v4. */
export type ModelObject = Exclude<LanguageModel, string | { specificationVersion: "v2" }>;

/** A model as middleware sees it: in the one version that the installed SDK speaks. */
export type WrappedModel = ReturnType<typeof wrapLanguageModel>;

/** `provider/model`. Any string is taken, since it often comes from the environment, and is checked at once. */
export type ModelName = `${keyof typeof FACTORIES}/${string}` | (string & {});

export interface ModelOptions {
  /** A name such as "openai/gpt-4o", whose `@ai-sdk/…` package you install, or an AI SDK model object. */
  model: ModelName | ModelObject;
  /** For a model given by name. Default: the provider's own environment variable, such as `OPENAI_API_KEY`. */
  apiKey?: string | undefined;
  /** For a model given by name. "openai-compatible/…" needs it. */
  baseURL?: string | undefined;
}

/** What each `@ai-sdk/…` package calls its factory. */
const FACTORIES = {
  openai: "createOpenAI",
  anthropic: "createAnthropic",
  google: "createGoogleGenerativeAI",
  "openai-compatible": "createOpenAICompatible",
};

type ProviderPackage = Record<string, (settings: object) => (modelId: string) => ModelObject>;

function misconfigured(message: string, options?: ErrorOptions): never {
  throw new VitrineError("invalid_config", message, options);
}

async function importProvider(name: string): Promise<ProviderPackage> {
  try {
    // Hidden from bundlers, which would fail the build over each provider that is not installed.
    return await import(/* webpackIgnore: true */ /* @vite-ignore */ name);
  } catch (cause) {
    const remedy = `Run "npm install ${name}" and restart the server. If your server is bundled, import it yourself and pass a model object.`;
    return misconfigured(`The package ${name} could not be loaded. ${remedy}`, { cause });
  }
}

/** Our peer ranges admit any provider, since another library's old copy must not block an install. */
function checkVersion(model: ModelObject | null): void {
  if (!model || !(model.specificationVersion >= "v3"))
    misconfigured("The model's specificationVersion must be v3 or v4. Upgrade its provider package.");
  // Middleware relabels a model with the SDK's own version, which would hide a provider that is too new for it.
  if (model.specificationVersion > "v4")
    misconfigured(`The provider "${model.provider}" is too new for AI SDK 7. Install an earlier major version of it.`);
}

/** Checks the options now, and loads the model later. No string gets to the SDK, which would send it to a hosted gateway. */
export function modelLoader({ model, apiKey, baseURL }: ModelOptions): () => Promise<ModelObject> {
  if (typeof model === "object") {
    checkVersion(model);
    if (apiKey ?? baseURL)
      misconfigured("apiKey and baseURL do not apply to a model object. Set them on its provider.");
    return async () => model;
  }
  const [, provider = "", modelId = ""] = /^([^/]+)\/(.+)$/.exec(model) ?? [];
  const factory = own(FACTORIES, provider);
  if (!factory) {
    const forms = Object.keys(FACTORIES).map((name) => `"${name}/…"`);
    misconfigured(`Unknown model "${model}". Write ${forms.join(", ")}, or pass an AI SDK model object.`);
  }
  const compatible = provider === "openai-compatible";
  if (compatible && !baseURL)
    misconfigured(`The model "${model}" needs a baseURL, such as "http://127.0.0.1:11434/v1".`);
  const settings = { apiKey, baseURL, ...(compatible && { name: "openaiCompatible", includeUsage: true }) };
  return async () => {
    const create = (await importProvider(`@ai-sdk/${provider}`))[factory] as ProviderPackage[string];
    const loaded = create(settings)(modelId);
    checkVersion(loaded);
    return loaded;
  };
}
