import { query } from "@/db/connection";
import { compareText, sumOf } from "@/lib/base/collections";
import { startOfDay } from "@/lib/base/days";
import type { Window } from "@/lib/base/window";
import type { PooledPair } from "@/lib/figures/pairs/pooling";
import { LIVE } from "@/lib/model/events/marks";
import type { Stream } from "@/lib/store/queries/streams";
import type { CapKind, Probe } from "./caps";
import { compareModels, describeParty, type ModelRelation } from "./models";
import { markedEvents, type ProbeScope } from "./probe-verdicts";

export interface ModelsSeen {
  probes: Probe[];
  /** The least independent models that the log names in the window. */
  makerModel?: string;
  checkerModel?: string;
  /** Whether the log named models that could be compared. */
  tested: boolean;
}

interface ActiveStream extends Stream {
  verdicts: number;
  /** Undefined where the log does not say enough to compare. */
  relation?: ModelRelation;
}

const LEAST_INDEPENDENT_FIRST = ["same", "unknown", "family", "different", undefined];

/** The caps that follow from names and models. Those are the same for a whole stream, so its rollup counts them. */
export function probeModels(scope: ProbeScope, pair: PooledPair, window: Window): ModelsSeen {
  const [maker, checker] = [describeParty(scope.config, pair.maker), describeParty(scope.config, pair.checker)];
  const active = pair.streams.flatMap((stream): ActiveStream[] => {
    const verdicts = liveVerdicts(scope, stream, window);
    // Most logs name one side's model only. The config's word stands in for the other.
    const [made, checked] = [stream.makerModel || maker.model, stream.checkerModel || checker.model];
    const isComparable = made && checked && (stream.makerModel || stream.checkerModel);
    const relation = isComparable ? compareModels(made, checked, scope.config.families) : undefined;
    return verdicts > 0 ? [{ ...stream, verdicts, relation }] : [];
  });

  const probe = (kind: CapKind, testable: ActiveStream[], found: ActiveStream[], missing: string): Probe => ({
    kind,
    missing,
    checked: sumOf(new Set([...testable, ...found]), ({ verdicts }) => verdicts),
    count: sumOf(found, ({ verdicts }) => verdicts),
    counted: found.length === active.length ? "live" : undefined,
    events: (limit) => markedEvents(scope, found, LIVE, limit),
  });
  const compared = active.filter(({ relation }) => relation);
  const placed = compared.filter(({ relation }) => relation !== "unknown");
  const own = active.filter((stream) => stream.maker === stream.checker || stream.relation === "same");
  const related = active.filter((stream) => stream.relation === "family" && !own.includes(stream));
  // Names are all there is to compare where either party is not a model.
  const byNamesAlone = [maker, checker].some((party) => party.kind && party.kind !== "model");
  const noModels = "maker_model and checker_model";
  const probes = [probe("self_review", byNamesAlone ? active : compared, own, noModels)];
  if (!byNamesAlone || related.length > 0) {
    probes.push(probe("same_family", placed, related, compared.length > 0 ? "the models' families" : noModels));
  }

  const [weakest] = active.toSorted(leastIndependentFirst);
  return {
    probes,
    makerModel: weakest?.makerModel || undefined,
    checkerModel: weakest?.checkerModel || undefined,
    tested: placed.length > 0,
  };
}

/** Repeats are summed over the scope's whole window, so they count only for a stream that is active in these days. */
function liveVerdicts({ db, config, start, marks }: ProbeScope, stream: Stream, { from, to }: Window): number {
  const sum = query<number>(
    db,
    "SELECT total(decided + undecided) FROM daily WHERE stream = ? AND day BETWEEN ? AND ?",
  );
  const counted = sum.pluck().get(stream.id, from, to) ?? 0;
  return counted > 0 || startOfDay(from, config.timezone) === start ? counted + marks([stream], "repeated") : 0;
}

function leastIndependentFirst(a: ActiveStream, b: ActiveStream): number {
  return (
    LEAST_INDEPENDENT_FIRST.indexOf(a.relation) - LEAST_INDEPENDENT_FIRST.indexOf(b.relation) ||
    compareText(b.checkerModel, a.checkerModel) ||
    compareText(b.makerModel, a.makerModel)
  );
}
