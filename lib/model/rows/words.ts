/** Our word for each of the words that logs use. They match whole: "incorrect" holds "correct". */
export type Words<Ours extends string = string> = ReadonlyMap<string, Ours>;

const YES = "approve approved accept accepted pass passed allow allowed permit permitted yes y true ok";
const NO = "reject rejected fail failed block blocked deny denied refuse refused no n false";

export const VERDICT_WORDS = wordsFor({
  approve: `${YES} lgtm correct`,
  reject: `${NO} veto vetoed incorrect`,
  revise: "revise revised changes_requested request_changes needs_changes needs_revision needs_work",
  abstain: "abstain abstained skip skipped",
  error: "error errored timeout timed_out",
});

export const TRUTH_WORDS = wordsFor({
  good: "good correct valid pass passed yes true ok",
  bad: "bad incorrect invalid wrong fail failed no false",
});

/** Without "failed", which in a gate's log may as well be a delivery that was allowed and then broke. */
export const DECISION_WORDS = wordsFor({ allow: `${YES} sent`, refuse: NO.replace("fail failed ", "") });

export const RESULT_WORDS = wordsFor({
  clean: "clean pass passed ok",
  findings: "findings fail failed",
  error: "error errored crashed",
});

export const FLAG_WORDS = wordsFor({ true: "true t yes y on 1", false: "false f no n off 0" });

/** The field of each type that holds its outcome, with the words that it takes. */
export const OUTCOME_WORDS: Record<string, Words> = {
  verdict: VERDICT_WORDS,
  truth: TRUTH_WORDS,
  decision: DECISION_WORDS,
  result: RESULT_WORDS,
};

export function wordKey(value: unknown): string {
  return typeof value === "object"
    ? ""
    : String(value)
        .trim()
        .toLowerCase()
        .replace(/(?<=\p{L})[\s-]+/gu, "_");
}

function wordsFor<Ours extends string>(spellings: Record<Ours, string>): Words<Ours> {
  const entries = Object.entries(spellings) as [Ours, string][];
  return new Map(entries.flatMap(([ours, theirs]) => theirs.split(" ").map((spelling) => [spelling, ours] as const)));
}
