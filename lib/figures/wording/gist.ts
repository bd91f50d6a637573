import { count, counted, percent, percentRange } from "@/lib/base/format";
import { catchEvidence, measuredCatch } from "@/lib/figures/canaries/claim";
import { REJECTS_TOO_LITTLE, STATES, severityOf } from "@/lib/model/catalogue/states";
import type { EvidenceFilter } from "@/lib/model/evidence-filter";
import type { PairReport } from "@/lib/model/report";
import { isIndiscriminate } from "@/lib/stats/diagnosis";
import type { Prose } from "./prose";
import { link } from "./prose";
import { silenceSentence, undecidedProse } from "./sentences";

/** What is wrong with a pair, in one sentence with the figures that show it. "It" is the checker. */
export function pairGist(pair: PairReport, zone: string): Prose {
  const { maker, checker, state, claims, recent } = pair;
  const member = recent.seats.find((seat) => seat.state === state);
  if (member && severityOf(state)) return [`Its member ${member.checker} ${STATES[state].one}.`];

  const measured = measuredCatch(recent);
  const caught =
    measured && (measured.estimate.rate === null ? percentRange(measured.estimate) : percent(measured.estimate.rate));
  const catches =
    caught && `catches ${caught} of known faults${claims ? ` where you claim ${percent(claims.catch_rate)}` : ""}`;
  const rejected = rejections(pair, { maker, checker });

  const [model] = recent.failing_models;
  if (state === "undecided" && recent.latest.failing) return undecidedProse(recent, { maker, checker });
  if (state === "silent") return [silenceSentence(pair, zone) || STATES.silent.cause];
  if (state === "below" && model) {
    const { disagreed, decided } = model.verdicts;
    return [`As ${model.name} it rejected only ${count(disagreed)} of ${counted(decided, "proposal")}.`];
  }
  if (state === "overclaimed" && catches) return [`It ${catches}.`];
  if (state === "indiscriminate") {
    const { catch: bad, falseRejection: good } = catchEvidence(recent).find(isIndiscriminate) ?? {};
    if (typeof bad?.rate === "number" && typeof good === "number")
      return [`It rejects ${percent(bad.rate)} of bad work and ${percent(good)} of good work.`];
  }
  if (REJECTS_TOO_LITTLE.includes(state) && rejected.length > 0) {
    const { change, since } = pair.current;
    const isSinceChange = change && since === recent.days?.from;
    const opening = isSinceChange ? `Since it changed from ${change.from} to ${change.to} it has ` : "It ";
    return [opening, ...rejected, state === "rubber_stamp" && catches ? `, and ${catches}.` : "."];
  }
  return [STATES[state].cause];
}

function rejections({ recent, alarm, drop_alarm }: PairReport, names: EvidenceFilter): Prose {
  const { days, verdicts, disagreement, floor, p_value } = recent;
  if (!days || !disagreement) return [];
  const usual = drop_alarm.open && !alarm.open ? drop_alarm.usual_rate : null;
  const against =
    usual !== null ? `, down from ${percent(usual)}` : floor === null ? "" : `, against a floor of ${percent(floor)}`;
  return [
    "rejected ",
    link(verdicts.disagreed, { ...names, ...days, counted: "disagreed" }),
    " of ",
    link(verdicts.decided, { ...names, ...days, counted: "decided" }),
    ` proposals (${percent(disagreement.rate)})${against}`,
    alarm.open && p_value === null ? ", which has not yet made up for its fall" : "",
  ];
}
