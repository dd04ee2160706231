import { useState } from "react";
import { useAgentContext, useHumanInTheLoop } from "vitrine/react";
import { z } from "zod";
import { ACCOUNTS } from "./data.ts";

/** A tool that waits for the person. */
export function Accounts() {
  const [accounts, setAccounts] = useState(ACCOUNTS);

  useAgentContext({ description: "The accounts", value: accounts });
  useHumanInTheLoop({
    name: "deleteAccount",
    description: "Deletes an account, if the person approves.",
    parameters: z.object({ accountId: z.string() }),
    render({ status, args, result, respond }) {
      const name = ACCOUNTS.find(({ id }) => id === args.accountId)?.name ?? args.accountId;
      const approve = () => {
        setAccounts((all) => all.filter(({ id }) => id !== args.accountId));
        respond("deleted");
      };
      return (
        <div className="card approval">
          <div>
            <strong>Delete {name}?</strong>
            <small>Its data and seats go with it.</small>
          </div>
          {status === "executing" && (
            <>
              <button type="button" onClick={() => respond("kept")}>
                Keep
              </button>
              <button type="button" className="danger" onClick={approve}>
                Delete
              </button>
            </>
          )}
          {(status === "complete" || status === "error") && (
            <span className="badge">{result === "deleted" ? "Deleted" : "Kept"}</span>
          )}
        </div>
      );
    },
  });

  return (
    <section className="card" aria-label="Accounts">
      <header>
        <h2>Accounts</h2>
      </header>
      <ul>
        {accounts.map(({ id, name, plan, seats }) => (
          <li key={id}>
            <div>
              {name}
              <small>
                {id} · {seats} seats
              </small>
            </div>
            <span className="badge">{plan}</span>
          </li>
        ))}
      </ul>
    </section>
  );
}
