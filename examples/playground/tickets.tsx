import { useState } from "react";
import { useAgentContext, useFrontendTool } from "vitrine/react";
import { z } from "zod";
import { PRIORITIES, TICKETS } from "./data.ts";

const FILTERS = ["all", ...PRIORITIES] as const;
const matching = (filter: string) => TICKETS.filter(({ priority }) => filter === "all" || priority === filter);

/** A frontend tool that changes the page, and context that tells the model what is on it. */
export function Tickets() {
  const [filter, setFilter] = useState<(typeof FILTERS)[number]>("all");

  useAgentContext({ description: "The tickets on screen", value: matching(filter) });
  useFrontendTool({
    name: "filterTickets",
    description: "Filters the list of tickets by priority.",
    parameters: z.object({ priority: z.enum(FILTERS) }),
    handler({ priority }) {
      setFilter(priority);
      return `The list now shows ${matching(priority).length} of ${TICKETS.length} tickets.`;
    },
  });

  return (
    <section className="card" aria-label="Tickets">
      <header>
        <h2>Tickets</h2>
        <div className="filters">
          {FILTERS.map((name) => (
            <button key={name} type="button" aria-pressed={name === filter} onClick={() => setFilter(name)}>
              {name}
            </button>
          ))}
        </div>
      </header>
      <ul>
        {matching(filter).map(({ id, subject, account, priority }) => (
          <li key={id}>
            <div>
              {subject}
              <small>
                #{id} · {account}
              </small>
            </div>
            <span className="badge" data-priority={priority}>
              {priority}
            </span>
          </li>
        ))}
      </ul>
    </section>
  );
}
