import { z } from "zod";
import type { Row } from "@/lib/model/rows/columns";
import { Occurrences } from "@/lib/store/imports/occurrences";
import { MAX_LINE_BYTES } from "../input/limits";
import type { Reader } from "../input/reader";
import { hasKeys } from "./keys";
import { checked, event, idFrom, type RecordPart, readRecords, tagsOf, UNNAMED_MAKER } from "./records";

/** claude-deploy-kit's audit log. A line gives one gate decision, and a verdict for each gate that judged it. */
export const deployKitReader: Reader = {
  name: "deploy-kit",
  // A long payload can push `decisions` out of the head, but the keys are sorted and the spacing is Python's.
  recognises: (head) =>
    hasKeys(head, "action.kind", "decisions", "blocked_by") ||
    (/^\{"action": \{"kind": [^\n]*$/.test(head.text) && hasKeys(head, "action.metadata", "action.payload")),
  async *read(input, { head }) {
    const occurrences = new Occurrences();
    const convert = (record: Row, raw: string) =>
      checked("a claude-deploy-kit audit line", auditLine, record, (line) => {
        // Where the log's clock is fixed, two real attempts are identical lines, so lines are numbered among their equals.
        const attempt = idFrom(line.ts, line.action.kind, line.action.payload);
        return eventsOf(line, `${attempt}-${occurrences.next(attempt)}`, (fields) => event(fields, record, raw));
      });
    try {
      yield* readRecords(input, head, convert, MAX_LINE_BYTES);
    } finally {
      occurrences.close();
    }
  },
};

const decision = z.object({ gate: z.string(), allowed: z.boolean(), reason: z.string() });
type Decision = z.infer<typeof decision>;

const auditLine = z.object({
  ts: z.string(),
  action: z.object({ kind: z.string(), payload: z.string() }),
  decisions: z.array(decision),
});

const PASSED_THROUGH = /^not a \w+ action; not (?:inspected|evaluated)$/;
const BY_APPROVER = /^kind .* (?:approved|approval denied)$/s;
const BROKEN_SCORER = /^scorer raised |^score -?(?:nan|inf) /;
const SCORED = /^score (-?\d+(?:\.\d+)?) (?:>=|<) threshold /;
const NO_APPROVER = "requires approval but no approver is configured";

function* eventsOf(
  line: z.infer<typeof auditLine>,
  proposal: string,
  toEvent: (fields: Row) => RecordPart,
): Generator<RecordPart> {
  const { ts: at, action } = line;
  // The executor delivers what the gates have allowed, so its failure is no refusal.
  const decisions = line.decisions.filter(({ gate }) => gate !== "executor");
  const refusal = decisions.find(({ allowed }) => !allowed);
  const outcome = { decision: refusal ? "refuse" : "allow", reason: refusal?.reason };
  const ofAction = { at, proposal, actor: UNNAMED_MAKER, action_class: action.kind };
  yield toEvent({ type: "gate", id: proposal, gate: "claude-deploy-kit", ...ofAction, ...outcome });
  for (const [index, each] of decisions.entries()) {
    if (each.allowed && PASSED_THROUGH.test(each.reason)) {
      yield { skipped: "a gate that did not look at this kind of action" };
      continue;
    }
    const tags = tagsOf({ kind: action.kind });
    const made = { at, proposal, maker: UNNAMED_MAKER, content: action.payload, tags };
    yield toEvent({ type: "verdict", id: `${proposal}:${index}`, ...made, ...judgement(each), reason: each.reason });
  }
}

function judgement({ gate, allowed, reason }: Decision) {
  const verdict = allowed ? "approve" : "reject";
  if (gate === "policy" && reason.endsWith(NO_APPROVER))
    return { checker: "approver", verdict: "error", error: reason };
  if (gate === "policy" && BY_APPROVER.test(reason)) return { checker: "approver", verdict };
  if (BROKEN_SCORER.test(reason)) return { checker: gate, verdict: "error", error: reason };
  const score = SCORED.exec(reason)?.[1];
  return { checker: gate, verdict, ...(score && { score: Number(score), score_direction: "higher" }) };
}
