import type { Snapshot } from "./runtime-wire.ts";

/** A thread as the inspector exports it, and as the test kit replays it. It is plain JSON. */
export interface Fixture extends Snapshot {
  readonly vitrineFixture: 1;
}
