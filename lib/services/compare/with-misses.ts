import { z } from "zod";
import { type Db, inSnapshot } from "@/db/connection";
import { compareText } from "@/lib/base/collections";
import { UserError } from "@/lib/base/errors";
import { someOf } from "@/lib/base/format";
import { claimsOffered, compareCheckers, fieldOf } from "@/lib/figures/compare/comparison";
import { contenderNamed } from "@/lib/figures/compare/sides";
import { listMisses } from "@/lib/figures/evidence/misses";
import { reportedIn } from "@/lib/figures/report/comparison";
import { type ComparisonQuery, comparisonSchema } from "@/lib/model/comparison";
import { pairKey, partyNamer } from "@/lib/model/config/pairs";
import type { Config } from "@/lib/model/config/schema";
import { missesSchema } from "@/lib/model/misses";
import { suggestedClaims } from "@/lib/model/suggested-claims";

const LATEST_MISSES = 10;

export const comparisonWithMissesSchema = comparisonSchema.extend({
  suggested_claims: z.array(suggestedClaims).describe("For each pair, what it could claim from today"),
  misses: z
    .array(missesSchema.extend({ maker: z.string(), checker: z.string() }))
    .nullable()
    .describe("Where `a` is given alone: for each of its pairs, the real misses since its last change or alarm"),
});
export type ComparisonWithMisses = z.infer<typeof comparisonWithMissesSchema>;

/** The comparison. Where one checker is named alone, it has that checker's real misses, and only its suggested claims. */
export function comparisonWithMisses(
  db: Db,
  config: Config,
  asked: ComparisonQuery,
  now: number,
): ComparisonWithMisses {
  const { a } = asked;
  return inSnapshot(db, () => {
    const reported = reportedIn(db, config, asked, now);
    const offers = claimsOffered(reported, asked.maker);
    if (a === undefined || asked.b !== undefined)
      return { ...compareCheckers(reported, asked), suggested_claims: offers, misses: null };

    const known = [...new Set(offers.map(({ checker }) => checker))].sort(compareText);
    const wanted = known.includes(a) ? a : partyNamer(config)(a);
    const owner = known.includes(wanted) ? undefined : known.findLast((checker) => a.startsWith(`${checker}@`));
    if (owner) {
      // This refuses a name that the checker never had.
      contenderNamed(fieldOf(reported, asked.maker, "labels"), a);
      throw new UserError(
        `${a} is one model or version of ${owner}. For its figures, name a second checker or version to test it against. For claims and misses, name ${owner}.`,
      );
    }
    if (!known.includes(wanted))
      throw new UserError(
        `No checker is called "${a}".${known.length > 0 ? ` There are: ${someOf(known, 8)}.` : ""}`,
        404,
      );

    const comparison = compareCheckers(reported, { ...asked, a: wanted });
    const suggested_claims = offers.filter(({ checker }) => checker === wanted);
    const own = new Set(suggested_claims.map(pairKey));
    const misses = reported.pairs
      .filter((pair) => own.has(pairKey(pair)))
      .flatMap(({ maker, checker, current: { scope } }) =>
        scope.labels
          ? {
              maker,
              checker,
              ...listMisses(db, config, { maker, checker, ...scope.labels }, { limit: LATEST_MISSES }, now),
            }
          : [],
      );
    return { ...comparison, suggested_claims, misses: misses.sort((one, other) => other.count - one.count) };
  });
}
