import { type Db, inTransaction, prepared } from "@/db/connection";
import { reassessmentEvent, type SetAside } from "@/lib/model/events/gate";
import { wholeText } from "@/lib/model/events/stored-text";
import { type SendRules, whySetAside } from "@/lib/model/send-rules";
import { record } from "@/lib/store/ledger/append";

/**
 * Applies the owner's addresses and the `by_hand` rules to the sends that were stored before them. The outcome is
 * recorded, since the text that it rests on can be erased. A send whose text is already gone stays as it was.
 */
export function reassessSends(db: Db, rules: SendRules, now: number): void {
  inTransaction(db, () => {
    const changed: Record<SetAside | "neither", number[]> = { to_owner: [], by_hand: [], neither: [] };
    const stored = prepared<{ seq: number; set_aside: SetAside | null; leaf: string; text: string }>(
      db,
      "SELECT seq, set_aside, leaf, text FROM sends CROSS JOIN ledger USING (seq) WHERE text IS NOT NULL ORDER BY seq",
    );
    for (const { seq, set_aside, ...row } of stored.iterate()) {
      const why = whySetAside(JSON.parse(wholeText(row) ?? "{}"), rules) ?? null;
      if (why !== set_aside) changed[why ?? "neither"].push(seq);
    }
    if (Object.values(changed).some((seqs) => seqs.length > 0)) record(db, reassessmentEvent.create(now, changed));
  });
}
