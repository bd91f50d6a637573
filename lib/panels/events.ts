import type { Db } from "@/db/connection";
import { partyNamer } from "@/lib/config/pairs";
import type { Config } from "@/lib/config/schema";
import { UserError } from "@/lib/errors";
import type { EvidenceFilter } from "@/lib/evidence/filter";
import type { NamedEvents } from "@/lib/evidence/named-events";
import { DECIDED, LIVE, MARKS } from "@/lib/ledger/marks";
import { resolveWindow } from "@/lib/report/extent";
import { pooledPairs } from "@/lib/report/pooling";
import { instantsOf, requestedWindow } from "@/lib/time/window";
import { decidingVotes } from "./derived";
import { findPanels, jointAnswers } from "./joint";

const WINDOW = { week: undefined, from: undefined, to: undefined };

/** The events behind a panel's counts, where the filter asks for them. */
export function panelEvents(db: Db, config: Config, filter: EvidenceFilter, now: number): NamedEvents | undefined {
  const { panel: id, joint, maker, checker, counted } = filter;
  const window = () => resolveWindow(db, requestedWindow(filter), config.timezone, now);
  if (joint && !id) throw new UserError("A joint count needs its panel.");
  if (id) {
    const panels = findPanels({ db, config, sampleWindow: window(), histories: pooledPairs(db, config) });
    const answers = panels.flatMap((panel) => (panel.id === id ? jointAnswers(panel, joint ?? "bad", checker) : []));
    return { seqs: answers.map(({ seq }) => seq), answered: { ...WINDOW, checker: undefined } };
  }
  if (!checker || !counted || !Object.hasOwn(config.panels, checker)) return undefined;
  const bits = { ...MARKS, decided: DECIDED, live: LIVE }[counted];
  const party = maker && partyNamer(config)(maker);
  const span = instantsOf(window(), config.timezone);
  const seqs = pooledPairs(db, config).flatMap((pair) =>
    pair.panel?.name === checker && pair.maker === (party ?? pair.maker)
      ? decidingVotes(db, pair.panel, bits, span)
      : [],
  );
  return { seqs, answered: { ...WINDOW, checker: undefined, counted: undefined } };
}
