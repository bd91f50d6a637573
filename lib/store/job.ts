import type { Store } from "./store";

/** Work that `serve` does on a timer. A job never overlaps itself, but another process may be running the same one. */
export interface Job {
  name: string;
  /** The pause between one run's end and the next one's start. A daily job wakes often and asks whether it is due. */
  everyMs: number;
  /** `stopping` aborts when the server shuts down. */
  run(store: Store, now: number, stopping: AbortSignal): void | Promise<void>;
}
