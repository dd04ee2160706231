import type { Reply, Turn } from "vitrine/testing";
import { DASHBOARD } from "./scripted-surfaces.ts";

/** The id of the latest UI whose call matches, read as a model would: from its result, or else from the context. */
function idOf(call: RegExp, { prompt, context }: Turn): string | undefined {
  const parts = prompt.flatMap(({ content }) => (typeof content === "string" ? [] : [...content]));
  const made = parts.findLast(
    (part) => part.type === "tool-call" && call.test(part.toolName + JSON.stringify(part.input)),
  );
  const result = parts.find(
    (part) => part.type === "tool-result" && made?.type === "tool-call" && part.toolCallId === made.toolCallId,
  );
  const listed = [...context.matchAll(/"id":"(ui-\d+)","shows":"([^\s"]*)/g)].findLast(([, , tool = ""]) =>
    call.test(tool),
  );
  return /ui-\d+/.exec(JSON.stringify(result) ?? "")?.[0] ?? listed?.[1];
}

function edit(about: RegExp, call: RegExp, change: object) {
  return {
    about,
    first(turn: Turn): Reply {
      const id = idOf(call, turn);
      return id ? { toolCalls: [{ name: "update_ui", args: { id, ...change } }] } : "Ask me to show that first.";
    },
    after: () => "I changed it where it stands.",
  };
}

/** One edit in each kind of generative UI. */
export const EDITS = [
  edit(/Shanghai.*red/i, /^showWeather.*Shanghai/, { set: [{ path: "/color", value: "red" }] }),
  edit(/bars/i, /^render_a2ui.*"week"/, {
    components: DASHBOARD.components.flatMap((component) =>
      component.id === "volume" ? { ...component, type: "bar" } : [],
    ),
  }),
  edit(/rename/i, /^generateSandboxedUi/, {
    replace: [{ in: "html", find: "<h3>New tickets", with: "<h3>Incoming volume" }],
  }),
  edit(/by account/i, /^countTickets/, { set: [{ path: "/by", value: "account" }] }),
];
