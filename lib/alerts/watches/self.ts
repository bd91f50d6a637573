import { type Condition, conditionKey } from "@/lib/alerts/condition";
import { eventHref } from "@/lib/evidence/filter";
import { counted } from "@/lib/format";
import { lastVerificationNote, type Verification } from "@/lib/proof/verification";
import type { Watch } from "./watch";

const CONFIG = "config_unreadable";
const VERIFICATION = "verification_failed";

/** Dissent's own config and ledger. */
export const watchSelf: Watch = ({ db, configProblem }) => {
  const verification = lastVerificationNote.get(db);
  return {
    conditions: [
      ...(configProblem ? [unreadableConfig(configProblem)] : []),
      ...(verification?.ok === false ? [failedVerification(verification)] : []),
    ],
    endingOf({ kind }) {
      if (kind === CONFIG)
        return { resolution: "recovered", summary: "The config can be read again, and is in force." };
      if (!verification) return null;
      return {
        resolution: "recovered",
        summary: `A later verification passed, on ${counted(verification.events, "event")}.`,
      };
    },
  };
};

function unreadableConfig(problem: string): Condition {
  return {
    watch: "self",
    kind: CONFIG,
    key: conditionKey(CONFIG),
    subject: "config",
    severity: "serious",
    title: "The config cannot be read",
    about: {},
    page: "/config",
    summary: problem.replaceAll("\n", "; "),
    next: "Mend the file. Until then the last good config stays in force, and the gate refuses every send.",
  };
}

function failedVerification({ problems }: Verification): Condition {
  const [first] = problems;
  return {
    watch: "self",
    kind: VERIFICATION,
    key: conditionKey(VERIFICATION),
    subject: "ledger",
    severity: "critical",
    title: "The ledger failed its verification",
    about: {},
    page: "/evidence/trail",
    evidence: first?.event === undefined ? undefined : eventHref(first.event),
    summary: `It found ${counted(problems.length, "problem")}. ${first?.message ?? ""}`,
    next: "Run `dissent verify`, and hold the store against a backup or a checkpoint that you kept elsewhere.",
  };
}
