import type { Db } from "@/db/connection";
import { query } from "@/db/connection";
import { isUndatedBenchmark } from "@/lib/figures/pairs/undated";
import { partyNamer } from "@/lib/model/config/pairs";
import type { Config } from "@/lib/model/config/schema";
import { allStreams } from "@/lib/store/queries/streams";

const GATE_TYPES = ["gate", "approval", "freeze", "send", "scan"];

/** Which parts of Dissent this store makes use of, so that the rest can stay out of the owner's way. */
export function partsInUse(db: Db, config: Config) {
  const partyFor = partyNamer(config);
  const hasEvent = (type: string) => query(db, "SELECT 1 FROM events WHERE type = ? LIMIT 1").get(type) !== undefined;
  const hasBuiltInGate = Object.keys(config.gate.transports).length > 0 || hasEvent("draft");
  return {
    inbox: hasBuiltInGate,
    gate: hasBuiltInGate || Object.keys(config.gates).length > 0 || GATE_TYPES.some(hasEvent),
    panels: new Set(allStreams(db).map(({ checker }) => partyFor(checker))).size > 1,
    benchmark: isUndatedBenchmark(db),
  };
}
