import { counted } from "@/lib/base/format";
import { eventHref } from "@/lib/model/evidence-filter";
import type { Verification } from "@/lib/model/proof/verification";
import { lastVerificationNote } from "@/lib/services/proof/checkpoint";
import type { Condition } from "./condition";
import { newCondition } from "./condition";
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
  const summary = problem.replaceAll("\n", "; ");
  return newCondition(CONFIG, [], { subject: "config", title: "The config cannot be read", about: {}, summary });
}

function failedVerification({ problems }: Verification): Condition {
  const [first] = problems;
  return newCondition(VERIFICATION, [], {
    subject: "ledger",
    title: "The ledger failed its verification",
    about: {},
    evidence: first?.event === undefined ? undefined : eventHref(first.event),
    summary: `It found ${counted(problems.length, "problem")}. ${first?.message ?? ""}`,
  });
}
