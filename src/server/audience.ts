import { addressKey, type ThreadAddress } from "../stores/thread-store.ts";
import { Follower, type FollowerHost, type Following } from "./follower.ts";

/** Everyone who is reading a thread through this process. */
export class Audience {
  readonly #followers = new Map<string, Set<Follower>>();
  readonly #host: FollowerHost;

  constructor(host: FollowerHost) {
    this.#host = host;
  }

  get all(): Follower[] {
    return [...this.#followers.values()].flatMap((followers) => [...followers]);
  }

  /** By a thread's address, or the key of that. */
  of(address: ThreadAddress | string): Iterable<Follower> {
    return this.#followers.get(typeof address === "string" ? address : addressKey(address)) ?? [];
  }

  /** It stays until its feed closes. */
  add(following: Following): Follower {
    const follower = new Follower(this.#host, following);
    const key = addressKey(following.address);
    const followers = this.#followers.getOrInsertComputed(key, () => new Set()).add(follower);
    following.sink.feed.onClose(() => {
      followers.delete(follower);
      if (!followers.size) this.#followers.delete(key);
    });
    return follower;
  }
}
