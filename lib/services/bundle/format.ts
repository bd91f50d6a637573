import type { Window } from "@/lib/base/window";
import { eventType } from "@/lib/model/events/event-type";
import type { Method } from "@/lib/model/method";
import type { SourceGap } from "@/lib/model/report";

/** The files of a bundle. docs/reference/bundle-format.md describes them for someone writing their own verifier. */
export const FILES = {
  events: "events.jsonl",
  report: "report.json",
  config: "config.json",
  checkpoint: "checkpoint.txt",
  key: "public-key.txt",
  summary: "summary.md",
} as const;

/** These are made before the export is recorded, so the checkpoint covers them through their digests. */
export const SIGNED_FILES = [FILES.report, FILES.config, FILES.summary] as const;
export type SignedFiles = Record<(typeof SIGNED_FILES)[number], string>;

export const BUNDLE_FORMAT = 2;

/** A bundle's last event. Its time is the report's `now`, and `files` holds SHA-256 digests in hex. */
export const bundleEvent = eventType<{
  format: "bundle";
  version: number;
  window: Window;
  files: SignedFiles;
  method?: Method;
  /** What the store knew to be missing from the ledger, which the report took into account. */
  gaps?: SourceGap[];
}>("export");

export const DISCLOSURE =
  "A bundle holds every event since the ledger began: names, ids, times, verdicts, hashes and your settings, without secrets. " +
  "For the days that you choose, it also holds reasons, message bodies, addresses and raw log lines.";
