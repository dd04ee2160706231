import type { StandardSchemaV1 } from "@standard-schema/spec";
import type { SandboxOptions } from "../client/mode.ts";
import { createLenientSchema, type Schema, toJsonSchema } from "../protocol/schema.ts";
import { fromArguments, MAX_SIZE, sizeOf } from "./content.ts";

const text = (description: string) => ({ type: "string", description });
const texts = (description: string) => ({ type: "array", items: { type: "string" }, description });

const JSON_SCHEMA = {
  type: "object",
  properties: {
    initialHeight: { type: "number", description: "The height in pixels to reserve while it is written." },
    placeholderMessages: texts("Two or three short lines to show until the HTML begins."),
    css: text("The stylesheet."),
    html: text("The content of <body>. It shows as you write it."),
    jsFunctions: text("Declarations only. Runs once, when the HTML is whole."),
    jsExpressions: texts(
      "Statements that start the UI. Each runs once, in order, after jsFunctions, and may use await.",
    ),
  },
};

const DESIGN = `Make one compact, finished piece for a chat column 320 to 720 px wide, with no outer card or page title. \
Its height follows its content, so use no vh units or fixed positioning. Take colours, font and radius from the variables \
--vitrine-foreground, -background, -muted, -border, -surface, -accent, -danger, -font and -radius, which follow the app's \
light or dark theme. Use real controls with labels.`;

export function tooLarge(maxSize: number): string {
  return `The UI is over the limit of ${maxSize} characters (openGenerativeUI.maxSize).`;
}

/** Every argument is optional, and `content.ts` forgives a wrong shape. Only a UI with nothing in it, or too much, is refused. */
export function parametersFor({ maxSize = MAX_SIZE }: SandboxOptions): Schema {
  function validate(value: unknown): StandardSchemaV1.Result<unknown> {
    const content = fromArguments(value);
    if (sizeOf(content) > maxSize) return { issues: [{ message: tooLarge(maxSize) }] };
    const isEmpty = !content.html.trim() && !content.jsFunctions && !content.jsExpressions.length;
    return isEmpty ? { issues: [{ path: ["html"], message: "there is nothing to show." }] } : { value };
  }
  return createLenientSchema(JSON_SCHEMA, validate);
}

export function describe(
  { sandboxFunctions = [], libraries = [], designPrompt = DESIGN }: SandboxOptions,
  origins: readonly string[],
): string {
  const network = origins.length
    ? `Its only network is ${origins.join(", ")}: every other request, to a CDN too, is blocked.`
    : "It has no network: fetch, CDN scripts, web fonts and remote images are blocked, so put all data inline and draw with SVG, canvas or CSS.";
  const section = (heading: string, lines: string[]) =>
    lines.length ? [[heading, ...lines.map((line) => `- ${line}`)].join("\n")] : [];
  return [
    "Shows the user an interactive UI that you write in HTML, CSS and JavaScript. Write the arguments in the order of the schema.",
    `It runs in a sandbox with no eval, storage, dialogs or navigation. ${network}`,
    designPrompt,
    ...section(
      "These libraries are loaded already:",
      libraries.map(({ name, description }) => `${name}: ${description}`),
    ),
    ...section(
      "Call the app with `await Websandbox.connection.remote.<name>(args)`:",
      sandboxFunctions.map(
        ({ name, description, parameters }) =>
          `${name}: ${description} args: ${JSON.stringify(toJsonSchema(name, parameters))}`,
      ),
    ),
  ].join("\n\n");
}
