import type { Db } from "@/db/connection";
import { guardsOn } from "@/lib/figures/gate/guards";
import type { Config } from "@/lib/model/config/schema";
import { draftFacts, overrideOfToken } from "@/lib/store/queries/drafts";
import type { Grant } from "@/lib/store/work/grants";

/** Whether a guarding checker has turned a draft down since its approval, which did not override that checker. */
export function hasLateObjection(db: Db, config: Config, { draft: id, tokenId }: Grant): boolean {
  const draft = draftFacts(db, id);
  const against = draft ? guardsOn(db, config, draft).filter(({ ruling }) => ruling === "disagreed") : [];
  return against.some(({ checker }) => !overrideOfToken(db, tokenId)?.data.checkers.includes(checker));
}
