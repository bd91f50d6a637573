import { note } from "@/lib/store/notes";
import type { Store } from "@/lib/store/store";

export const DEFAULT_PORT = 4747;

/** Where the server last listened. */
export const servedAtNote = note<string>("served-at");

/** What links in alerts and logins start with. Never a request's Host header, which the sender chooses. */
export function baseUrl(store: Store): string {
  return store.config().public_url ?? servedAtNote.get(store.db) ?? `http://127.0.0.1:${DEFAULT_PORT}`;
}
