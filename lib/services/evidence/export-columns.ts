/** Every CSV starts with these. Scripts read them by position too, so new columns go after them. */
export const COMMON_COLUMNS = [
  "seq",
  "type",
  "at",
  "maker",
  "checker",
  "verdict",
  "truth",
  "gate",
  "decision",
  "action_class",
  "proposal",
  "token_id",
  "content_hash",
  "message_id",
  "reason",
  "counted",
  "retracted",
  "source",
  "line",
  "import",
  "key",
  "recorded",
  "data",
];

const MAIL = ["recipients", "subject"];

/** What an auditor reads of each type of event, beyond the common columns. */
const OF_TYPE = new Map([
  ["send", ["sender", ...MAIL, "content_hashes", "transport"]],
  ["gate", [...MAIL, "actor", "reason_code", "external", "dry_run", "standing", "override_by"]],
  ["approval", ["approver", "expires"]],
  ["verdict", ["maker_model", "checker_model", "checker_version", "score", "latency_ms", "reviewed_hash", "tags"]],
  ["label", ["by", "category", "note", "tags"]],
  ["canary", ["outcome", "category", "defect", "via", "checker_version"]],
  ["draft", ["sender", ...MAIL, "actor", "pipeline_proposal", "note"]],
  ["draft_edited", [...MAIL, "by"]],
  ["draft_closed", ["outcome", "by"]],
  ["override", ["checkers", "by"]],
  ["revocation", ["by"]],
  ["delivery", ["outcome", "transport", "error"]],
  ["freeze", ["frozen", "by"]],
  ["scan", ["result", "error"]],
]);

/** With no type, those of every type, so that a header never depends on which events there are. */
export function furtherColumns(type?: string): string[] {
  const own = type === undefined ? [...OF_TYPE.values()].flat() : (OF_TYPE.get(type) ?? []);
  return [...new Set(own), "erased", "held"];
}
