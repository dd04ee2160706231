import type { Caller } from "./access.ts";
import type { Instance } from "./instance.ts";
import type { Library } from "./library.ts";
import type { Modes } from "./modes.ts";
import type { RuntimeOptions } from "./options.ts";
import type { Launcher, Runner } from "./runner.ts";

/** The parts of a runtime whose store is open. */
export interface Services {
  options: RuntimeOptions;
  modes: Modes;
  instance: Instance;
  runner: Runner;
  library: Library;
  launcher(agentId: string, caller: Caller, headers: Headers, purpose?: "aside"): Launcher;
}
