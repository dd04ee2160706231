const encoder = new TextEncoder();
const HEARTBEAT = ":\n\n";

/** Past this many unread characters a reader is sent no more until it has read some. What it misses waits in the store. */
const ROOM = 256 * 1024;

const HEADERS = {
  "content-type": "text/event-stream",
  "cache-control": "no-cache, no-transform",
  "x-accel-buffering": "no",
};

/** Where a feed's text goes. */
interface Outlet {
  /** Returns whether it wants more. If not, it calls the feed's `resume` when it does. */
  write(text: string): boolean;
  end(): void;
}

const feeds = new WeakMap<object, Feed>();

/** One connection's stream of SSE frames. */
export class Feed {
  /** The feed behind a response that nobody has begun to read. A host can `divert` that, and spare each frame a web stream. */
  static of({ body }: Response): Feed | undefined {
    return body && !body.locked ? feeds.get(body) : undefined;
  }

  readonly response: Response;
  isOpen = true;
  #outlet: Outlet | undefined;
  #isWanted = false;
  #unread = "";
  #isQuiet = true;
  readonly #waiting: (() => void)[] = [];
  readonly #onClose: (() => void)[] = [];
  readonly #heartbeat: ReturnType<typeof setInterval>;

  constructor(heartbeatMs: number, headers: Record<string, string> = {}) {
    const start = (controller: ReadableStreamDefaultController<Uint8Array>) => {
      const write = (text: string) => {
        // A stream that has more readers waiting pulls again from within `enqueue`.
        this.#isWanted = false;
        controller.enqueue(encoder.encode(text));
        return this.#isWanted;
      };
      this.#outlet = { write, end: () => controller.close() };
    };
    const body = new ReadableStream({ start, pull: this.resume, cancel: this.cancel }, { highWaterMark: 0 });
    this.response = new Response(body, { headers: { ...HEADERS, ...headers } });
    feeds.set(body, this);
    this.#heartbeat = setInterval(() => {
      if (this.#isQuiet && this.hasRoom) this.write(HEARTBEAT);
      else this.#isQuiet = true;
    }, heartbeatMs / 2);
  }

  get hasRoom(): boolean {
    return this.isOpen && this.#unread.length < ROOM;
  }

  /** Resolves once there is room, or the stream has ended. */
  room(): Promise<void> | undefined {
    return this.hasRoom || !this.isOpen ? undefined : new Promise((resolve) => this.#waiting.push(resolve));
  }

  write(frames: string): void {
    if (!this.isOpen) return;
    this.#isQuiet = false;
    this.#unread += frames;
    if (this.#isWanted) this.#flush();
  }

  /** Calls `listener` once either side has ended the stream. */
  onClose(listener: () => void): void {
    if (this.isOpen) this.#onClose.push(listener);
    else listener();
  }

  /** The reader still gets what has been written. */
  close(): void {
    this.isOpen = false;
    clearInterval(this.#heartbeat);
    this.#flush();
    for (const listener of this.#onClose.splice(0)) listener();
  }

  divert(outlet: Outlet): void {
    this.#outlet = outlet;
    this.resume();
  }

  readonly resume = (): void => {
    this.#isWanted = true;
    this.#flush();
  };

  /** The reader has left. */
  readonly cancel = (): void => {
    [this.#outlet, this.#unread] = [undefined, ""];
    this.close();
  };

  #flush(): void {
    const [outlet, text] = [this.#outlet, this.#unread];
    if (outlet && this.#isWanted) {
      this.#unread = "";
      if (text) this.#isWanted = outlet.write(text);
      if (!this.isOpen && this.#outlet) {
        this.#outlet = undefined;
        outlet.end();
      }
    }
    if (this.#waiting.length && (this.hasRoom || !this.isOpen))
      for (const resolve of this.#waiting.splice(0)) resolve();
  }
}
