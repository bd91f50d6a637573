import { evaluate } from "@/lib/services/alerts/evaluate";
import { append } from "@/lib/store/ledger/append";
import { DEFAULTS } from "./alerts";
import { tempStore } from "./store";
import { verdicts } from "./verdicts";

/** A store that can be given verdicts, and passes at chosen times. */
export function alertingStore(settings: object = { defaults: DEFAULTS }) {
  const store = tempStore(JSON.stringify(settings));
  return {
    store,
    load: (...batches: Parameters<typeof verdicts>[0][]) => append(store.db, batches.flatMap(verdicts)),
    /** At 18:00 UTC, where only a day is given. Gives what changed, as "opened floor_breach a → b". */
    pass(when: string | number): string[] {
      const evaluation = evaluate(store, typeof when === "number" ? when : Date.parse(`${when}T18:00:00Z`));
      if (!evaluation) throw new Error("The pass was put off");
      return [...evaluation.resolved, ...evaluation.opened].map(
        ({ facts, closing }) => `${closing?.data.resolution ?? "opened"} ${facts.kind} ${facts.subject}`,
      );
    },
  };
}
