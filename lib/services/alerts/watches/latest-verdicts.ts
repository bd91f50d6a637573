import { count, counted, dayName } from "@/lib/base/format";
import { TOLERATED_ERRORS } from "@/lib/figures/pairs/latest";
import { decidedEvents, figuresOf, isIn, isUnexplained, watchFamily } from "./family";
import type { Watch } from "./watch";
import { NOT_IN_REPORT } from "./watch";

/** Well under the half that opens the alert, so that it does not come and go. */
const RECOVERED_SHARE = 0.25;
const FEWEST_TO_RECOVER = 5;

export const watchUndecided: Watch = (context) =>
  watchFamily(context, {
    kind: "mostly_undecided",
    state: "undecided",
    holds: ({ report }) => report.recent.latest.failing,
    opens: (pair) => isIn(context, pair, "undecided"),
    pooled: {
      holds: ({ recent }) => recent.latest.failing,
      opens: (row) => isUnexplained(context, row, "undecided"),
    },
    evidenceOf: ({ recent }) => ({ counted: "undecided", ...recent.latest.days }),
    ending(_, { report }) {
      const { days, verdicts, undecided, errors } = report.recent.latest;
      if (!report.last_active) return NOT_IN_REPORT;
      if (
        verdicts < FEWEST_TO_RECOVER ||
        undecided > verdicts * RECOVERED_SHARE ||
        errors > verdicts * TOLERATED_ERRORS
      )
        return null;
      const summary = `Since ${dayName(days.from)}, ${count(undecided)} of its ${counted(verdicts, "verdict")} were errors or abstentions.`;
      return { resolution: "recovered", summary };
    },
  });

export const watchRejections: Watch = (context) =>
  watchFamily(context, {
    kind: "rejects_everything",
    state: "rejects_everything",
    holds: ({ report }) => report.recent.rejects_everything,
    opens: (pair) => isIn(context, pair, "rejects_everything"),
    evidenceOf: decidedEvents,
    ending(_, { report }) {
      const { verdicts, disagreed, undecided } = report.recent.latest;
      const approved = verdicts - undecided - disagreed;
      if (!report.last_active) return NOT_IN_REPORT;
      // Stray approvals among rejections are no recovery.
      return approved >= FEWEST_TO_RECOVER && approved >= (approved + disagreed) * RECOVERED_SHARE
        ? { resolution: "recovered", summary: `It approves again. ${figuresOf(context, report)}` }
        : null;
    },
  });
