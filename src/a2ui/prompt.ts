import type { ToolDescription } from "../protocol/types.ts";
import type { Catalog } from "./catalog.ts";
import { FUNCTIONS } from "./dynamic-types.ts";
import { signatureOf } from "./types.ts";

const GUIDELINES = `Shows the user an interface that you compose from the components below. Prefer it to prose for forms, \
comparisons and dashboards. Using a surfaceId again updates that surface: components are replaced by id, and data whole. For a small change, \
prefer update_ui if you have it.

Components are a flat list of {id, component, ...properties}. One has the id "root"; write it first, as each shows when it \
is written. Use no component or property that is not listed. In a list of choices, the first is the default. Any component \
also takes weight (its share of a Row or Column) and accessibility:{label}.

- Id is another component's id. Children is Id[], or {componentId, path} to repeat one component for each item of a list.
- Str, Num, Bool, Strs and Any are a literal, {"path":"/pointer/into/data"}, or {"call":name,"args":{…}}. Inside a repeated \
component, a path with no leading slash starts at the item. Put lists and whatever may change in data, and bind to it.
- An input writes to the path that its value is bound to, and sends nothing.
- Action is {"event":{"name":…,"context":{key:Any}}}, which sends you the context, or {"functionCall":{"call":"openUrl","args":{…}}}. \
Bind a form's fields in its button's context.
- Checks is [{condition:Bool, message}]. One that fails shows its message on an input, and disables a Button.
- In formatString, \${/path} and \${formatNumber(value:\${/n})} are filled in. formatDate takes a TR35 pattern. A regex has no \
backreferences, and lookaheads only at its start.
- Remote images, video and audio load only after the user clicks, so do not rely on them.

Example: {"surfaceId":"signup","components":[{"id":"root","component":"Column","children":["email","go"]},{"id":"email",\
"component":"TextField","label":"Email","value":{"path":"/email"}},{"id":"go","component":"Button","child":"go-text","action":\
{"event":{"name":"signup","context":{"email":{"path":"/email"}}}}},{"id":"go-text","component":"Text","text":"Sign up"}],"data":{"email":""}}`;

const PARAMETERS = {
  type: "object",
  properties: {
    surfaceId: { type: "string" },
    components: {
      type: "array",
      items: {
        type: "object",
        properties: { id: { type: "string" }, component: { type: "string" } },
        required: ["id", "component"],
        additionalProperties: true,
      },
    },
    data: { type: "object", additionalProperties: true },
  },
  required: ["surfaceId", "components"],
};

/** All that a model is told of A2UI: one tool, with the catalog as type signatures in its description. */
export function describeTool(name: string, catalog: Catalog): ToolDescription & { parameters: typeof PARAMETERS } {
  const components = Object.entries(catalog).map(
    ([component, { fields, description, open }]) =>
      `${component} ${open ? "{…}" : signatureOf(fields)}${description ? ` // ${description}` : ""}`,
  );
  const functions = Object.entries(FUNCTIONS).flatMap(([call, { args }]) =>
    call.startsWith("@") ? [] : `${call} ${args.signature}`,
  );
  return {
    name,
    description: [GUIDELINES, "Components:", components.join("\n"), "Functions:", functions.join("\n")].join("\n\n"),
    parameters: PARAMETERS,
  };
}
