import type { ToolCallPart } from "ai";
import { isObject, type JsonObject } from "../../protocol/json.ts";
import { toJsonSchema } from "../../protocol/schema.ts";
import { toPortableName, toUniqueName } from "../../protocol/tool-names.ts";
import type { ToolDescription } from "../../protocol/types.ts";
import { toPortableSchema } from "./tool-schema.ts";

/** A tool as a provider gets it. */
export interface PortableTool {
  readonly name: string;
  readonly description: string;
  readonly schema: JsonObject;
}

/** Anthropic's rule for the names of a tool's top-level parameters. */
const PARAMETER_NAME = /^[\w.-]{1,64}$/;

/** The namespaces under which OpenAI and Gemini present tools to a model, which sometimes repeats them in a call. */
const NAMESPACE = /^(functions|default_api)[.:]/;

/** Maps each of `names` that is not valid to a portable name that no other has. */
function createAliases(names: readonly string[], isValid: (name: string) => boolean): Map<string, string> {
  const usedNames = new Set(names.filter(isValid));
  const aliases = new Map<string, string>();
  for (const name of names.filter((name) => !isValid(name))) {
    const alias = toUniqueName(name, usedNames);
    usedNames.add(alias);
    aliases.set(name, alias);
  }
  return aliases;
}

const invert = (aliases: ReadonlyMap<string, string>) =>
  new Map(aliases.entries().map(([name, alias]) => [alias, name]));

function renameKeys(object: JsonObject, aliases: ReadonlyMap<string, string> | undefined): JsonObject {
  if (!aliases?.size) return object;
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [aliases.get(key) ?? key, value]));
}

/** Translates tools and calls between the app's names and schemas and those that every provider accepts. */
export class ToolCatalog {
  readonly tools: readonly PortableTool[];
  readonly #aliases: ReadonlyMap<string, string>;
  readonly #originalNames: ReadonlyMap<string, string>;
  readonly #parameterAliases = new Map<string, ReadonlyMap<string, string>>();

  constructor(tools: readonly Pick<ToolDescription, "name" | "description" | "parameters">[]) {
    const names = tools.map(({ name }) => name);
    this.#aliases = createAliases(names, (name) => toPortableName(name) === name);
    this.#originalNames = new Map(names.map((name) => [this.#aliases.get(name) ?? name, name]));
    this.tools = tools.map(({ name, description, parameters }) => {
      const schema = toPortableSchema(toJsonSchema(name, isObject(parameters) ? parameters : undefined));
      const properties = schema.properties as JsonObject;
      const aliases = createAliases(Object.keys(properties), (key) => PARAMETER_NAME.test(key));
      this.#parameterAliases.set(name, aliases);
      schema.properties = renameKeys(properties, aliases);
      schema.required &&= (schema.required as string[]).map((key) => aliases.get(key) ?? key);
      return { name: this.#aliases.get(name) ?? name, description, schema };
    });
  }

  /** Translates a call in the history. Its tool may since have been removed, or never have existed. */
  toPortableCall(name: string, input: JsonObject): Pick<ToolCallPart, "toolName" | "input"> {
    return {
      toolName: this.#aliases.get(name) ?? toPortableName(name),
      input: renameKeys(input, this.#parameterAliases.get(name)),
    };
  }

  /** Returns the app's name for the tool that the model called. An unknown name is returned unchanged. */
  getOriginalName(calledName: string): string {
    return (
      this.#originalNames.get(calledName) ?? this.#originalNames.get(calledName.replace(NAMESPACE, "")) ?? calledName
    );
  }

  /** Returns a function that restores the app's parameter names in a call of the tool `name`, if any was changed. */
  getArgumentMapper(name: string): ((input: JsonObject) => JsonObject) | undefined {
    const aliases = this.#parameterAliases.get(name);
    return aliases?.size ? (input) => renameKeys(input, invert(aliases)) : undefined;
  }
}
