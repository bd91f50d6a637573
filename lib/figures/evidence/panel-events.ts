import type { Db } from "@/db/connection";
import { UserError } from "@/lib/base/errors";
import { instantsOf, requestedWindow } from "@/lib/base/window";
import { changeFinder } from "@/lib/figures/pairs/changes";
import { resolveWindow } from "@/lib/figures/pairs/extent";
import { decidingVotes } from "@/lib/figures/pairs/panel-counts";
import { pooledPairs } from "@/lib/figures/pairs/pooling";
import { findPanels, jointAnswers } from "@/lib/figures/panels/joint";
import { partyNamer } from "@/lib/model/config/pairs";
import type { Config } from "@/lib/model/config/schema";
import { DECIDED, LIVE, MARKS } from "@/lib/model/events/marks";
import type { EvidenceFilter } from "@/lib/model/evidence-filter";

const WINDOW = { week: undefined, from: undefined, to: undefined };

/** The events behind a panel's counts, where the filter asks for them. */
export function panelEvents(db: Db, config: Config, filter: EvidenceFilter, now: number): NamedEvents | undefined {
  const { panel: id, joint, maker, checker, counted } = filter;
  const window = () => resolveWindow(db, requestedWindow(filter), config.timezone, now);
  if (joint && !id) throw new UserError("A joint count needs its panel.");
  if (id) {
    const panels = findPanels({
      db,
      config,
      sampleWindow: window(),
      histories: pooledPairs(db, config),
      changesOf: changeFinder(db, config, window().to),
    });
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

export interface NamedEvents {
  seqs: number[];
  /** The parts of the filter that `seqs` already answers, each set to undefined. */
  answered: EvidenceFilter;
}
