import { Badge } from "@/app/_components/badge";
import { count } from "@/lib/base/format";
import { type ClaimState, claimState } from "@/lib/figures/canaries/claim";
import type { PairReport } from "@/lib/model/report";

const LOOKS = {
  fails: ["bad", "Refuted"],
  indiscriminate: ["warn", "Indiscriminate"],
  holds: ["good", "Supported"],
  needs_decoys: ["unknown", "Needs decoys"],
  needs_answers: ["unknown", "Needs answers"],
  unsettled: ["unknown", "Unsettled"],
  unclaimed: ["unknown", "No claim"],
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
  if (claim.state === "fails" && catch_alarm.open) return "Catch alarm open";
  if (claim.state === "needs_decoys") return "It may simply reject everything";
  if (claim.state === "needs_answers") return "Those with no verdict may be misses";
  if (claim.state !== "unsettled") return undefined;
  return claim.more === null ? "Too close to call" : `About ${count(claim.more)} more known-bad to settle`;
}
