import type { VitrineError } from "../protocol/errors.ts";
import type { Rating } from "../protocol/notes.ts";
import type { ContentPart, Interrupt, Message, Usage } from "../protocol/types.ts";
import type { Readable } from "./readable.ts";

/** `waiting` means that an interrupt or a call needs a person. */
export type ThreadStatus = "idle" | "running" | "waiting" | "error";

/**
 * One conversation with one agent. The promises here settle when the turn ends or waits for a person. They do not
 * reject: a failure lands in `error`.
 */
export interface Thread<State = unknown> {
  readonly agentId: string;
  readonly threadId: string;
  /** Resolves when stored history has loaded, or has failed to. Loading starts when the thread is first used. */
  readonly ready: Promise<void>;
  readonly messages: Readable<readonly Message[]>;
  /** Whether a long thread has stored messages before those. */
  readonly hasOlder: Readable<boolean>;
  /** The places at which the thread has branched: which of `count` branches it is on at each. */
  readonly forks: Readable<readonly { id: string; index: number; count: number }[]>;
  /** The state that the app and the agent share. Treat it as immutable. */
  readonly state: Readable<State>;
  readonly status: Readable<ThreadStatus>;
  readonly error: Readable<VitrineError | undefined>;
  /** The interrupts that have no answer yet. */
  readonly interrupts: Readable<readonly Interrupt[]>;
  /** The tokens that the latest run used, if its agent says. */
  readonly usage: Readable<readonly Usage[] | undefined>;

  /** Sends a message, after the turn that is going if there is one. Whatever waits for the person is declined. */
  send(content: string | ContentPart[]): Promise<void>;
  /** Changes the shared state. What the agent changes meanwhile is kept too. */
  setState(next: State | ((current: State) => State)): void;
  /** Answers a call of a tool that has no handler. Only the first answer counts. */
  respond(toolCallId: string, result: unknown): Promise<void>;
  /** Answers an interrupt. The agent goes on once every open one has an answer. */
  resolve(interruptId: string, payload?: unknown): Promise<void>;
  cancel(interruptId: string): Promise<void>;
  /** Sends `content` in place of a user message. What followed that stays, as another branch. */
  edit(messageId: string, content: string | ContentPart[]): Promise<void>;
  /** Has a reply made again, by default the last, on a new branch. The tools that it ran are not run again. */
  regenerate(messageId?: string): Promise<void>;
  selectBranch(forkId: string, index: number): Promise<void>;
  /** Stores what the person thinks of a message, and tells the runtime's `onFeedback`. */
  rate(messageId: string, rating: Rating): void;
  /** Puts the page of history before the first of `messages` in front of them. */
  loadOlder(): Promise<void>;
  /** Tries again what failed. */
  retry(): Promise<void>;
  /** Ends the turn, and keeps what has arrived. */
  stop(): void;
}
