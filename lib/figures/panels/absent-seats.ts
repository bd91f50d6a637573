import type { Db } from "@/db/connection";
import type { Window } from "@/lib/base/window";
import { countsIn } from "@/lib/figures/pairs/days";
import { streamDays } from "@/lib/figures/pairs/history";
import { pooledPairs } from "@/lib/figures/pairs/pooling";
import { partyNamer } from "@/lib/model/config/pairs";
import type { Config } from "@/lib/model/config/schema";
import { seatOf } from "@/lib/model/panel-votes";

export interface AbsentSeats {
  maker: string;
  seats: string[];
}

/** For each maker before a declared panel, the seats that cast no vote on its work in a window while another did. */
export function absentSeats(db: Db, config: Config, name: string, window: Window): AbsentSeats[] {
  const partyFor = partyNamer(config);
  return pooledPairs(db, config).flatMap(({ maker, panel }) => {
    if (panel?.name !== name) return [];
    const voting = panel.streams.filter(({ id }) => {
      const { decided, undecided } = countsIn(streamDays(db, id, window.to), window);
      return decided + undecided > 0;
    });
    const voted = new Set(voting.map(({ checker }) => seatOf(panel, checker, partyFor(checker))));
    const seats = panel.seats.filter((seat) => !voted.has(seat));
    return voted.size > 0 && seats.length > 0 ? { maker, seats } : [];
  });
}
