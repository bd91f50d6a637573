import { Badge } from "@/app/_components/badge";
import { count } from "@/lib/base/format";
import { type ClaimState, claimState } from "@/lib/figures/canaries/claim";
import { STATES } from "@/lib/model/catalogue/states";
import type { PairReport } from "@/lib/model/report";

const LOOKS = {
  fails: ["bad", "Catches less than claimed"],
  indiscriminate: ["warn", STATES.indiscriminate.title],
  holds: ["good", "Catches as claimed"],
  needs_decoys: ["unknown", "Too little evidence"],
  needs_answers: ["unknown", "Too little evidence"],
  unsettled: ["unknown", "Too little evidence"],
  unclaimed: ["unknown", STATES.unclaimed.title],
} as const;

/** What canaries say of the claimed catch rate, and how many more it would take to say. */
export function ClaimBadge({ pair }: { pair: PairReport }) {
  const claim = claimState(pair);
  const [tone, label] = LOOKS[claim.state];
  return (
    <span>
      <Badge tone={tone}>{label}</Badge>
      <span className="block font-normal text-faint text-xs">{noteOn(claim, pair)}</span>
    </span>
  );
}

function noteOn(claim: ClaimState, { catch_alarm }: PairReport): string | undefined {
  if (claim.state === "fails" && catch_alarm.open) return "Its alarm is open";
  if (claim.state === "needs_decoys") return "Needs known-good canaries: it may reject everything";
  if (claim.state === "needs_answers") return "Those with no verdict may be misses";
  if (claim.state !== "unsettled") return undefined;
  return claim.more === null ? "Too close to call" : `About ${count(claim.more)} more known-bad canaries would tell`;
}
