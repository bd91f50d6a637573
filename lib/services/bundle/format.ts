import type { Window } from "@/lib/base/window";
import { eventType } from "@/lib/model/events/event-type";
import type { Method } from "@/lib/model/method";

/** The files of a bundle. docs/bundle-format.md describes them for someone writing their own verifier. */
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
}>("export");

export const DISCLOSURE =
  "A bundle holds every event since the ledger began: names, ids, times, verdicts, hashes and your settings, without secrets. " +
  "For the days that you choose, it also holds reasons, message bodies, addresses and raw log lines.";

/** A bundle of format 1 does not name its method. This is the one that all of them had. */
export const FORMAT_1_METHOD: Method = {
  version: 1,
  kinds: [
    "allowed_while_frozen",
    "allowed_without_approval",
    "approval_not_content_bound",
    "asked_until_yes",
    "blind_gate",
    "breached_in_window",
    "bypass",
    "canaries_too_easy",
    "canary_overruled",
    "canary_released",
    "canary_uncommitted",
    "canary_undecided",
    "canary_unrevealed",
    "checker_skipped",
    "content_mismatch_allowed",
    "disagreement_dropped",
    "expired_token_allowed",
    "failed_open",
    "floor_lowered",
    "log_rewritten",
    "maker_invoked",
    "primed",
    "rejection_ignored",
    "rejection_overridden",
    "reviewed_other_content",
    "same_family",
    "scan_failed",
    "scan_stale",
    "self_review",
    "shared_context",
    "token_replayed",
    "too_fast_to_read",
    "verdicts_repeated",
    "volume_dropped",
  ],
};
