import { FINDING_KINDS } from "./catalogue/findings";
import { AXES } from "./config/axes";

/** How a report's figures were worked out. A bundle's signature covers it. */
export interface Method {
  version: number;
  /** The kinds of finding that were looked for. */
  kinds: string[];
}

/** The rule that an ingested row never displaces a verdict or label that was given in Dissent. */
export const OWN_DECISIONS = "own_decisions";

/**
 * What each version of the method added or changed: a field of the report, as its path without list positions, or a kind of
 * finding or alert. A new kind of finding needs no entry.
 */
const CHANGES: Record<number, string[]> = {
  2: [
    OWN_DECISIONS,
    ...["pairs", "checkers"].flatMap((list) =>
      ["state", "status", "alarm", "drop_alarm", "recent", "verdicts_needed", "last_90_days"].map(
        (field) => `${list}.${field}`,
      ),
    ),
    ...[
      "current",
      "before",
      "diagnosis",
      "catch_alarm",
      "implied_ceiling",
      "independence",
      "corrected_error",
      "expected_escapes",
      "escapes_error_rate",
    ].map((field) => `pairs.${field}`),
    ...["catch", "error", "false_rejection"].map((field) => `pairs.labels.${field}`),
    ...["pairs.canaries.undecided_bad", "checkers.pooled_state", "panels"],
    ...[
      "log_rewritten",
      "canary_uncommitted",
      "canary_undecided",
      "canaries_too_easy",
      "breached_in_window",
      "floor_lowered",
    ],
    ...["disagreement_dropped", "volume_dropped", "asked_until_yes", "bypass", "token_replayed"],
    ...[
      "floor_breach",
      "checker_breach",
      "dropped",
      "mostly_undecided",
      "rejects_everything",
      "catch_alarm",
      "indiscriminate",
    ],
    ...["overclaimed", "not_independent", "below_floor", "pair_silent", "import_interrupted"],
  ],
  3: [
    // A draft of the built-in gate is held to the verdicts on its content and its pipeline's proposal, and to its override.
    ...["checker_skipped", "failed_open", "rejection_overridden", "rejection_ignored"],
    // A dated claim is supported only by later trials.
    ...["pairs.state", "pairs.diagnosis", "pairs.recent", "checkers.state", "panels.state", "panels.seats.state"],
    // Labels are no longer stratified on a checker that was run on the labelled work alone.
    ...["labels", "current.labels", "before.labels"].flatMap((path) =>
      ["catch", "error", "false_rejection"].map((field) => `pairs.${path}.${field}`),
    ),
    "pairs.expected_escapes",
    "pairs.escapes_error_rate",
    ...["catch", "false_rejection", "balanced_accuracy"].map((field) => `panels.seats.${field}`),
    ...["expected", "missed_by_all_share", "effective_checkers"].map((field) => `panels.${field}`),
    // Each axis says what its level rests on, and the score is out of the known axes.
    "pairs.independence.out_of",
    ...AXES.flatMap((axis) => ["basis", "at_most"].map((field) => `pairs.independence.axes.${axis}.${field}`)),
  ],
};

export const METHOD: Method = { version: Math.max(...Object.keys(CHANGES).map(Number)), kinds: FINDING_KINDS };

/** Whether today's method may give another value for a field, or for a kind of finding, than an earlier or later one did. */
export function hasMethodChanged(then: Method, figure: { field: string } | { kind: string }): boolean {
  if (then.version > METHOD.version) return true;
  const changed = Object.entries(CHANGES).flatMap(([version, names]) => (Number(version) > then.version ? names : []));
  if ("field" in figure) return changed.some((name) => `${figure.field}.`.startsWith(`${name}.`));
  return changed.includes(figure.kind) || then.kinds.includes(figure.kind) !== METHOD.kinds.includes(figure.kind);
}

/** Bundles and stores of format 1 do not name their method. This is the one that all of them had. */
export const FIRST_METHOD: Method = {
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
