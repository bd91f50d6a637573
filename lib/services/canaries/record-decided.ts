import type { Db } from "@/db/connection";
import { newId, newSecret } from "@/lib/base/ids";
import { type Content, contentHashes, contentText, itemDigest } from "@/lib/model/canary/content";
import type { PairName } from "@/lib/model/config/pairs";
import {
  type CanaryOutcome,
  type CanarySource,
  type CanaryVia,
  canaryEvent,
  commitmentEvent,
  commitmentOf,
} from "@/lib/model/events/canaries";
import type { Truth } from "@/lib/model/events/verdicts";
import { append } from "@/lib/store/ledger/append";

export interface DecidedCanary extends PairName {
  at: number;
  truth: Truth;
  category: string;
  /** A checker's second canary with the same content is no trial. */
  content: Content;
  outcome: CanaryOutcome;
  name?: string;
  defect?: string;
  reason?: string;
  proposal?: string;
  /** The checker party's `version` at the time. */
  checker_version?: string;
  via?: CanaryVia;
  source?: CanarySource;
}

/** Records canaries whose outcomes are already known, after one commitment to them all. For generated data. */
export function recordDecidedCanaries(db: Db, canaries: readonly DecidedCanary[]): void {
  const reveals = canaries
    .toSorted((a, b) => a.at - b.at)
    .map(({ at, content, defect, reason, proposal = newId("p"), via = "command", source = "library", ...rest }) => {
      const made = { salt: newSecret(), item: itemDigest(content), sent: at, content_hashes: contentHashes(content) };
      const text = { content: contentText(content), defect, reason };
      return canaryEvent.create(at, { ...rest, ...made, proposal, via, source }, text);
    });
  const [first, last] = [reveals[0], reveals.at(-1)];
  if (!first || !last) return;
  const commitments = reveals.map(({ data }) => commitmentOf(data)).sort();
  append(db, [commitmentEvent.create(first.at, { commitments, due: last.at }), ...reveals]);
}
