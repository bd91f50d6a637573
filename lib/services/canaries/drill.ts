import { randomInt } from "node:crypto";
import { type Db, inTransaction } from "@/db/connection";
import { WEEK_MS } from "@/lib/base/days";
import { UserError } from "@/lib/base/errors";
import { pairName } from "@/lib/base/format";
import { pulledReveal } from "@/lib/figures/canaries/overruled";
import { type Content, itemDigest } from "@/lib/model/canary/content";
import type { CanaryItem } from "@/lib/model/canary/planted";
import type { PairName } from "@/lib/model/config/pairs";
import { type DrillResult, droppedEvent } from "@/lib/model/events/canaries";
import { record } from "@/lib/store/ledger/append";
import { drillsOf } from "@/lib/store/queries/canaries";
import { standingReleases } from "@/lib/store/queries/canary-releases";
import { readEvents } from "@/lib/store/queries/events";
import type { Store } from "@/lib/store/store";
import { planted, plantedFor } from "@/lib/store/work/planted";
import { plant } from "./planting/plant";
import { routeOf } from "./planting/route";
import { libraryOf } from "./planting/stock";
import { revealDueCanaries } from "./reveal/due";
import { retire } from "./unseal/reveal";

/** `passed` is the only state in which a pipeline is given real canaries. */
export type DrillState = DrillResult | "none";

/** The last drill that showed anything. It fails after the fact if any pulled canary, even a decoy, gets out later. */
export function drillState(db: Db, { maker, checker }: PairName): DrillState {
  const drills = drillsOf(db, { maker, checker });
  const last = drills.findLast(({ result }) => result !== "unproven");
  if (!last) return drills.length > 0 ? "unproven" : "none";
  const leaked = standingReleases(db).some(
    (out) =>
      out.via === "pull" &&
      out.maker === maker &&
      out.checker === checker &&
      Math.max(out.event, out.canary) > last.seq,
  );
  return leaked ? "failed" : last.result;
}

export function needsDrill(pair: PairName, state: DrillState): string {
  const seen = {
    none: "has had no drill",
    unproven: "has had no drill that was approved and then dropped",
    failed: "let a canary out",
    passed: "has passed its drill",
  }[state];
  return `The pipeline of ${pairName(pair)} ${seen}. It gets canaries once \`dissent canary drill\` shows that it drops them.`;
}

/** Readies one harmless proposal for the pipeline's next pull, in place of any that it has not pulled yet. */
export function startDrill(store: Store, pair: PairName, now: number): void {
  const { db } = store;
  const config = store.config();
  const route = routeOf(config, pair);
  if (route.via !== "pull")
    throw new UserError(`Only via: pull needs a drill, and ${pairName(pair)} uses ${route.via}.`);
  const content = harmlessLike(libraryOf(store, route)[0]);
  const item = { item: itemDigest(content), truth: "good", category: "drill", source: "drill", content } as const;
  inTransaction(db, () => {
    const earlier = plantedFor(db, pair).filter(({ source }) => source === "drill");
    retire(db, earlier, "Another drill was started.", now);
    plant(db, config, { route, basis: "", items: [item], sendAt: () => now, sendBy: now + WEEK_MS, run: "drill" }, now);
  });
}

/** Takes a pipeline's word that it dropped a proposal. The answer is the same for any id, so it gives nothing away. */
export function noteDropped(store: Store, proposal: string, now: number): void {
  const { db } = store;
  inTransaction(db, () => {
    const canary = planted.get(db, proposal);
    if (canary?.sent !== undefined) planted.put(db, proposal, { ...canary, dropped: true });
    else if (pulledReveal(db, proposal) && readEvents(db, droppedEvent, { proposal }).length === 0) {
      record(db, droppedEvent.create(now, { proposal }));
    }
  });
  revealDueCanaries(store, now);
}

/** Text or JSON, as the pair's other canaries are. The reference makes its hash its own. */
function harmlessLike(example: CanaryItem | undefined): Content {
  const to = "sam@client.example";
  const subject = `Received, thank you (ref. ${randomInt(100_000_000, 1_000_000_000)})`;
  const body = "Hi Sam,\n\nThanks for your note, which arrived safely. Nothing more is needed from you.\n\nBest wishes";
  const isJson = example !== undefined && typeof example.content !== "string";
  return isJson ? { recipients: [to], subject, body } : `To: ${to}\nSubject: ${subject}\n\n${body}`;
}
