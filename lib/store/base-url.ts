import { z } from "zod";
import type { Store } from "./store";
import { note } from "./work/notes";

export const DEFAULT_PORT = 4747;

/** Where the server last listened. */
export const servedAtNote = note("served-at", z.string());

/** What links in alerts and logins start with. Never a request's Host header, which the sender chooses. */
export function baseUrl(store: Store): string {
  return store.config().public_url ?? servedAtNote.get(store.db) ?? `http://127.0.0.1:${DEFAULT_PORT}`;
}
