import type { SandboxOptions } from "vitrine";
import { z } from "zod";
import { VOLUME } from "./data.ts";

/** What the model's own HTML may use. */
export const sandbox: SandboxOptions = {
  libraries: [{ name: "Chart", description: "Chart.js 4", url: "/chart.umd.min.js" }],
  sandboxFunctions: [
    {
      name: "ticketVolume",
      description: "Gives { labels, counts } of new tickets.",
      parameters: z.object({ per: z.enum(["day", "week"]) }),
      readOnly: true,
      handler: ({ per }: { per: keyof typeof VOLUME }) => VOLUME[per],
    },
  ],
};
