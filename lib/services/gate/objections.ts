import type { Db } from "@/db/connection";
import { guardsOn } from "@/lib/figures/gate/guards";
import type { Config } from "@/lib/model/config/schema";
import { draftFacts, overrideOfToken } from "@/lib/store/queries/drafts";
import type { Grant } from "@/lib/store/work/grants";

/** Whether a guarding checker stands against a draft, with a no that its approval did not override. */
export function hasLateObjection(db: Db, config: Config, { draft: id, tokenId }: Grant): boolean {
  const draft = draftFacts(db, id);
  const against = draft ? guardsOn(db, config, draft).filter(({ ruling }) => ruling === "disagreed") : [];
  if (against.length === 0) return false;
  const override = overrideOfToken(db, tokenId);
  if (!override) return true;
  const wasShown = (seq: number) => override.data.objections?.includes(seq) ?? seq < override.seq;
  return against.some(
    ({ checker, objections }) => !override.data.checkers.includes(checker) || !objections.every(wasShown),
  );
}
