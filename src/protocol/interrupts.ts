import type { Fold } from "./fold.ts";

export function hasExpired({ expiresAt }: { expiresAt?: string }): boolean {
  return expiresAt !== undefined && Date.parse(expiresAt) <= Date.now();
}

/** Whether the agent is about to go on from where it paused. It may then finish calls that its interrupts did not name. */
export function isResuming({ standing }: Fold): boolean {
  return standing.answers.some(({ status }) => status === "resolved");
}
