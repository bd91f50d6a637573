import { addDays } from "@/lib/base/days";
import { recordDecidedCanaries } from "@/lib/services/canaries/record-decided";
import { seededRandom } from "@/lib/stats/random";
import { append } from "@/lib/store/ledger/append";
import { verdicts } from "./verdicts";

const WELL = { rejects: 0.1, errs: 0, catches: 0.97, falseRejections: 0, decoys: 20 };

/** Ways in which a sound checker can go on, each with the states that fit it. */
export const FATES = {
  healthy: { states: ["sound"] },
  rubber_stamp: { rejects: 0, catches: 0.05, states: ["rubber_stamp"] },
  stops_rejecting: { rejects: 0, canaries: false, states: ["breach"] },
  stops_with_no_claims: { rejects: 0, canaries: false, claims: false, states: ["dropped"] },
  only_errors: { errs: 1, canaries: false, states: ["undecided"] },
  many_errors: { errs: 0.45, states: ["undecided"] },
  rejects_everything: { rejects: 1, catches: 1, falseRejections: 1, states: ["rejects_everything"] },
  misses_faults: { catches: 0.3, states: ["overclaimed"] },
  rejects_at_random: { model: "random", catches: 0.5, falseRejections: 0.9, states: ["indiscriminate"] },
  shares_the_makers_model: { model: "gpt-5", states: ["not_independent"] },
  stops: { silent: true, canaries: false, states: ["silent"] },
  new_model_untested: { model: "gemini-2.5-pro", canaries: false, states: ["untested"] },
  new_model_no_decoys: { model: "gemini-2.5-pro", catches: 1, decoys: 0, states: ["untested"] },
};

export const CLAIMED = { error_rate: 0.05, catch_rate: 0.8 };

/**
 * Stores a pair's generated history, up to `lastDay`: some weeks as a sound checker, then `days` in its fate.
 * `proposals` gives the verdicts ids, which a panel's seats then share.
 */
export function storeHistory(
  store,
  pair,
  { fate, lastDay, days = 21, soundDays = 70, perDay = 50, seed = 1, proposals = false },
) {
  const random = seededRandom(`${seed} ${pair.maker} ${pair.checker}`);
  const later = { ...WELL, ...FATES[fate] };
  const firstOfFate = addDays(lastDay, 1 - days);
  const events = Array.from({ length: soundDays + days }, (_, n) => addDays(firstOfFate, n - soundDays)).flatMap(
    (day) => {
      const { rejects, errs, silent, model = "claude-opus-4" } = day < firstOfFate ? WELL : later;
      return Array.from({ length: silent ? 0 : perDay }, (_, n) => {
        const verdict = random() < errs ? "error" : random() < rejects ? "reject" : "approve";
        const proposal = proposals ? `${day} ${n}` : undefined;
        return verdicts({ day, [verdict]: 1, ...pair, proposal, maker_model: "gpt-5", checker_model: model });
      }).flat();
    },
  );
  append(store.db, events);

  const canaries = (day, { catches, falseRejections, decoys }) =>
    Array.from({ length: 40 + decoys }, (_, n) => ({
      ...pair,
      at: Date.parse(`${day}T12:00:00Z`),
      truth: n < 40 ? "bad" : "good",
      category: "amount",
      content: `${day} ${n}`,
      outcome: (n < 40 ? n < 40 * catches : n - 40 < decoys * falseRejections) ? "reject" : "approve",
    }));
  recordDecidedCanaries(store.db, canaries(addDays(firstOfFate, -10), WELL));
  if (later.canaries !== false) recordDecidedCanaries(store.db, canaries(addDays(lastDay, -1), later));
}
