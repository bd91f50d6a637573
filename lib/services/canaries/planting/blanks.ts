import { randomBytes } from "node:crypto";
import type { Db } from "@/db/connection";
import { groupBy } from "@/lib/base/collections";
import { UserError } from "@/lib/base/errors";
import { count, counted } from "@/lib/base/format";
import type { CanaryItem } from "@/lib/model/canary/planted";
import type { MutatorName } from "@/lib/model/config/canaries";
import { partyNamer } from "@/lib/model/config/pairs";
import type { Config } from "@/lib/model/config/schema";
import { draftEvent } from "@/lib/model/events/drafts";
import { listKeys } from "@/lib/services/access/keys";
import { pick, type Random, seededRandom } from "@/lib/stats/random";
import { decidedDraftsOf, wasContentShown } from "@/lib/store/queries/drafts";
import { readEvents } from "@/lib/store/queries/events";
import { ADDED_TEXT, mutateDraft } from "../library/draft-mutators";
import type { Route } from "./route";
import { mutatorsOf } from "./stock";

const SAMPLED = 20;
/** Where a draft allows both, the share of faults that change its own words and add none. */
const CHANGE_SHARE = 0.75;

/**
 * The Inbox's canaries are committed to as blanks, each with its kind of fault, and are filled in when a draft arrives. A
 * commitment made only then would stand beside the copy in the ledger, and give it away.
 */
export function drawBlanks(db: Db, config: Config, route: Route, wanted: number, random: Random): CanaryItem[] {
  const allowed = mutatorsOf(route.settings);
  const fitting = sampleDrafts(db, config, route).flatMap(({ faults }) => (faults.length > 0 ? [faults] : []));
  const added = allowed.filter((fault) => ADDED_TEXT.includes(fault));
  return Array.from({ length: wanted }, () => {
    // With no draft to go by, added text is the likeliest to fit the next one.
    const faults = fitting.length > 0 ? pick(fitting, random) : added.length > 0 ? added : allowed;
    const changes = faults.filter((fault) => !ADDED_TEXT.includes(fault));
    const category = pick(changes.length > 0 && random() < CHANGE_SHARE ? changes : faults, random);
    return {
      item: randomBytes(12).toString("hex"),
      truth: "bad",
      category,
      source: "mutator",
      content: "",
      blank: true,
    };
  });
}

/** Refuses a pair that could never be given a planted draft. */
export function checkPlantable(db: Db, config: Config, { maker, settings }: Route): void {
  if (mutatorsOf(settings).length === 0)
    throw new UserError("A planted draft is a real one that a mutator has changed, and `mutators` is off.", 409);
  if (agentsOf(db, config, maker).length === 0)
    throw new UserError(`A planted draft is made from an agent's real one, and no agent key is named ${maker}.`, 409);
}

/** Why none of the maker's latest drafts could have been copied, if none could. */
export function whyNoneFits(db: Db, config: Config, route: Route): string | undefined {
  const sample = sampleDrafts(db, config, route);
  if (sample.length === 0 || sample.some(({ faults }) => faults.length > 0)) return undefined;
  const causes = [...groupBy(sample, ({ cause }) => cause)].map(([cause, all]) => `${count(all.length)} ${cause}`);
  return `No copy could be made of ${route.maker}'s last ${counted(sample.length, "draft")}: ${causes.join(", and ")}. None is planted until a draft fits.`;
}

/** Only drafts that have left the Inbox, so that nothing here depends on whether a waiting one is planted. */
function sampleDrafts(db: Db, config: Config, route: Route): { faults: MutatorName[]; cause: string }[] {
  return decidedDraftsOf(db, agentsOf(db, config, route.maker), SAMPLED).flatMap((seq) =>
    readEvents(db, draftEvent, { seq }).flatMap(({ data, text }) => {
      if (!text) return [];
      if (wasContentShown(db, data.content_hash, data.held_behind ?? seq))
        return { faults: [], cause: "had been shown already, as an earlier draft or an attempt to send" };
      const faults = mutatorsOf(route.settings).filter((fault) => mutateDraft(fault, text, seededRandom(fault)));
      const cause = text.html?.trim()
        ? "had an HTML part, which takes only `wrong_recipient`"
        : "had no place where one of the pair's `mutators` could put a fault that shows";
      return { faults, cause };
    }),
  );
}

function agentsOf(db: Db, config: Config, maker: string): string[] {
  const partyFor = partyNamer(config);
  return listKeys(db).flatMap(({ role, name }) => (role === "agent" && partyFor(name) === maker ? name : []));
}
