import { z } from "zod";
import { isRow, type Row } from "@/lib/model/rows/columns";
import { MAX_LINE_BYTES } from "../input/limits";
import type { Head, Input, Reader } from "../input/reader";
import { untilUnreadable } from "../row/batches";
import { readJson } from "../text/json";
import { hasKeys } from "./keys";
import { checked, event, idFrom, optionalText, type RecordPart, readRecords, textOf, UNNAMED_MAKER } from "./records";
import { BROKEN, outcomeOf, type ScoreFields } from "./scores";

/** OPA's decision log, from its console or its upload. Each decision is a verdict by the rule that was asked. */
export const opaReader: Reader = {
  name: "opa",
  recognises: (head) =>
    hasKeys(head, "decision_id", "labels.id", "labels.version") ||
    hasKeys(head, "msg", "level", "diagnostic-addrs") ||
    hasKeys(head, "msg", "level", "client_addr", "req_id", "req_path"),
  async *read(input, { head }) {
    const defined = await definedRules(input, head);
    yield* readRecords(input, head, (record, raw) => partsOf(record, raw, defined), MAX_LINE_BYTES);
  },
};

const DECISION_LOG = "openpolicyagent.org/decision_logs";
const ALLOWING = /^(?:allow|allowed|permit|permitted|authorized|authorised)$/i;
const DENYING = /^(?:deny|denied|denies|violation|violations)$/i;

const pointers = z.array(z.string()).nullish();
const decisionSchema = z.object({
  decision_id: z.string().min(1),
  timestamp: z.string(),
  path: optionalText,
  result: z.unknown().optional(),
  error: z.unknown().optional(),
  erased: pointers,
  masked: pointers,
  bundles: z
    .record(z.string(), z.object({ revision: optionalText }))
    .optional()
    .catch(undefined),
});

const NEVER_DEFINED = "The rule was never defined, so its policy may not have loaded.";

/** A policy that did not load answers just as a rule with no default does. Only an answer elsewhere tells them apart. */
async function definedRules(input: Input, head: Head): Promise<Set<string>> {
  const defined = new Set<string>();
  for await (const items of untilUnreadable(() => readJson(input, head, undefined, { maxBytes: MAX_LINE_BYTES }))) {
    for (const item of items) if ("row" in item && item.row.result !== undefined) defined.add(ruleKey(item.row));
  }
  return defined;
}

/** One instance may lack a policy that another has. */
function ruleKey({ labels, path }: Row): string {
  return idFrom(isRow(labels) && labels.id, typeof path === "string" && path.replace(/^\//, ""));
}

/** The revision of the policy, as a digest where there are several or it is too long for a name. */
function versionOf(bundles: Record<string, { revision?: string }> = {}): string | undefined {
  const revisions = Object.values(bundles)
    .flatMap(({ revision }) => revision ?? [])
    .sort();
  const [only = ""] = revisions;
  return revisions.length > 1 || only.length > 64 ? idFrom(revisions) : only || undefined;
}

function partsOf(record: Row, raw: string, defined: Set<string>): Iterable<RecordPart> {
  if (record.msg !== undefined && record.decision_id === undefined && record.type !== DECISION_LOG) {
    return [{ skipped: "a message of OPA's that is no decision" }];
  }
  return checked("an OPA decision", decisionSchema, record, function* (decision) {
    const { decision_id: id, timestamp: at, result, error, erased, masked } = decision;
    const path = decision.path?.replace(/^\//, "");
    if (!path) return yield { skipped: "an ad hoc query, which names no rule" };
    if ([...(erased ?? []), ...(masked ?? [])].some((pointer) => isOutcomeAt(pointer))) {
      return yield { problem: "OPA's mask hides this decision's result. Mask only the input.", raw };
    }
    const outcome = error ? { ...BROKEN, reason: errorText(error) } : answerOf(path.split("/").at(-1) ?? "", result);
    const isUnloaded = result === undefined && !defined.has(ruleKey(record));
    const failure = error ? textOf(error) : isUnloaded ? NEVER_DEFINED : undefined;
    const given = { input: textOf(record.input), checker_version: versionOf(decision.bundles) };
    const asVerdict = { maker: UNNAMED_MAKER, checker: path, ...outcome, ...given, error: failure };
    // For `--type gate`, where a rule that broke has allowed nothing.
    const asGate = { gate: path, decision: outcome.verdict === "error" ? "refuse" : outcome.verdict };
    yield event({ id, at, proposal: id, ...asVerdict, ...asGate }, record, raw);
  });
}

function isOutcomeAt(pointer: string): boolean {
  const [, root, rule] = pointer.split("/");
  return root === "result" && (rule === undefined || ALLOWING.test(rule) || DENYING.test(rule));
}

/** The console gives an error as text, and the upload as an object. Only its code is in both. */
function errorText(error: unknown): string | undefined {
  return /\b[a-z_]{1,40}_error\b/.exec(JSON.stringify(error))?.[0];
}

type Answer = ScoreFields & { reason?: string };

function answerOf(rule: string, result: unknown): Answer {
  const known = ruleAnswer(rule, result) ?? (isRow(result) ? wrappedAnswer(rule, result) : undefined);
  if (known) return known;
  return result === undefined || result === null ? { verdict: "abstain" } : outcomeOf(result);
}

/** A rule with no default is undefined where it does not hold, which its caller reads as false. */
function ruleAnswer(rule: string, result: unknown): Answer | undefined {
  const isDenying = DENYING.test(rule);
  if (isDenying && Array.isArray(result)) {
    return { verdict: result.length > 0 ? "reject" : "approve", reason: reasonsIn(result) };
  }
  const holds = result === true || result === "true";
  const isKnown = holds || result === false || result === "false" || result === undefined;
  if (!isKnown || !(isDenying || ALLOWING.test(rule))) return undefined;
  return { verdict: holds === isDenying ? "reject" : "approve" };
}

function wrappedAnswer(rule: string, result: Row): Answer | undefined {
  // Kubernetes' AdmissionReview.
  const { response } = result;
  const admission = isRow(response) ? objectAnswer({ reason: response.status, ...response }) : undefined;
  const reason = Object.keys(result).filter((key) => result[key] !== false);
  const violations = keyedAnswer(rule, result);
  return objectAnswer(result) ?? admission ?? (violations && { ...violations, reason: reasonsIn(reason) });
}

/** Since Rego v1, `deny[message] if` gives an object with a key for each violation, where it gave a list. */
function keyedAnswer(rule: string, result: unknown): Answer | undefined {
  if (!DENYING.test(rule) || !isRow(result)) return undefined;
  return { verdict: Object.values(result).some((holds) => holds !== false) ? "reject" : "approve" };
}

/** A whole package, or a rule such as `{"allow": false, "reasons": [...]}`. One refusal in it is enough. */
function objectAnswer(result: Row): Answer | undefined {
  const rules = Object.keys(result).filter((key) => ALLOWING.test(key) || DENYING.test(key));
  const answers = rules.sort().map((rule) => ruleAnswer(rule, result[rule]) ?? keyedAnswer(rule, result[rule]));
  const refusals = answers.filter((answer) => answer?.verdict === "reject");
  if (refusals.length === 0 && (rules.length === 0 || answers.includes(undefined))) return undefined;
  const reason = refusals.find((answer) => answer?.reason)?.reason ?? reasonsIn(result.reasons ?? result.reason);
  return { verdict: refusals.length > 0 ? "reject" : "approve", reason };
}

function reasonsIn(value: unknown): string | undefined {
  const reasons = [value].flat().map((item) => (isRow(item) ? (item.msg ?? item.message) : item));
  return reasons.filter((reason) => typeof reason === "string").join("; ") || undefined;
}
