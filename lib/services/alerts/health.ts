import { channelHealth } from "@/lib/notify/channel-state";
import { isErasureUnfinished } from "@/lib/store/ledger/erase-text";
import { openOf, readAlerts } from "@/lib/store/queries/alerts";
import { isRetracting } from "@/lib/store/queries/retracting";
import { reusable } from "@/lib/store/reuse";
import type { Store } from "@/lib/store/store";
import { lastPassNote, passProblemNote, pingNote, unstoredOf } from "./pass-notes";

/** The server makes a pass every minute. */
const STALE_AFTER_MS = 10 * 60_000;
const FIRST_PASS_WITHIN_MS = 2 * 60_000;

export interface PassHealth {
  /** `starting` is a server that has not had time for its first pass. */
  status: "ok" | "starting" | "stale";
  lastPass: number | null;
  /** Why the latest attempt did not finish. */
  problem: string | null;
}

export interface PingHealth {
  at: number | null;
  error: string | null;
}

/** What every page must say for as long as it holds. */
export interface Warning {
  title: string;
  detail: string;
}

/** Every page shows it, and there may be thousands of alerts to read. */
export const openAlertCount = reusable("open alerts", (db) => openOf(readAlerts(db)).length);

export function passHealth({ db }: Store, now: number, uptimeMs = process.uptime() * 1000): PassHealth {
  const lastPass = lastPassNote.get(db) ?? null;
  const { problem } = unstoredOf({ db });
  if (problem) return { status: "stale", lastPass, problem };
  const isFresh = lastPass !== null && Math.abs(now - lastPass) <= STALE_AFTER_MS;
  const status = isFresh ? "ok" : uptimeMs < FIRST_PASS_WITHIN_MS ? "starting" : "stale";
  return { status, lastPass, problem: passProblemNote.get(db) ?? null };
}

/** Null where no ping is configured. */
export function pingHealth(store: Store): PingHealth | null {
  return store.config().alerts.ping ? (pingNote.get(store.db) ?? { at: null, error: null }) : null;
}

/** Why the owner might not hear of a fault just now. */
export function healthWarnings(store: Store, now: number, uptimeMs?: number): Warning[] {
  const { status, problem } = passHealth(store, now, uptimeMs);
  const warnings = channelHealth(store).flatMap(({ name, status, error }) => {
    if (status === "off")
      return { title: `The channel ${name} is switched off`, detail: `${error} Test it to switch it on.` };
    return status === "failing" ? { title: `Alerts are not reaching ${name}`, detail: error ?? "" } : [];
  });
  if (status === "stale") {
    const detail = problem ?? "No pass has finished in the last 10 minutes. The server's log may say why.";
    warnings.unshift({ title: "Alerts are not being evaluated", detail });
  }
  const pingError = pingHealth(store)?.error;
  if (pingError) warnings.push({ title: "The dead-man ping is failing", detail: pingError });
  if (isRetracting(store.db)) {
    const detail = "Part of the import is still counted. Reports and alerts wait until it has ended.";
    warnings.push({ title: "A retraction is under way", detail });
  }
  if (isErasureUnfinished(store.db, now)) {
    const detail = "The database's files may still hold the text. It may need free disk of twice their size.";
    warnings.push({ title: "An erasure is unfinished", detail });
  }
  return warnings;
}
