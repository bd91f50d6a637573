"use client";

import { useState } from "react";
import { Callout } from "@/app/_components/callout";
import { Unknown } from "@/app/_components/figures";
import { Card, Section } from "@/app/_components/section";
import { Stat, Stats } from "@/app/_components/stat";
import { Term } from "@/app/_components/term";
import type { Day } from "@/lib/base/days";
import { count, counted, percent } from "@/lib/base/format";
import { floorOf } from "@/lib/model/config/pairs";
import type { SuggestedClaims } from "@/lib/model/suggested-claims";
import { isOffered } from "@/lib/model/suggested-claims";
import type { PairAnswers, PairSetup } from "@/lib/services/setup/pair-setup";
import { daysToDetect } from "@/lib/stats/alarm";
import type { Typed } from "./claim-inputs";
import { ApplyToPast, ClaimInputs, ratesOf, typedOf } from "./claim-inputs";
import { Offer } from "./offer";

/** What is known of the pair, to show what a claim would mean for it. */
export interface Calibration {
  /** Decided verdicts a day, lately. Zero where there are none. */
  perDay: number;
  alarmOpen: boolean;
  falseAlarmsPerYear?: number;
  offer?: SuggestedClaims;
  today: Day;
}

interface ClaimsProps extends Calibration {
  saved: PairAnswers;
  setup: PairSetup;
  change(changes: Partial<PairSetup>): void;
}

export function ClaimsFields({
  saved,
  setup,
  change,
  offer,
  today,
  perDay,
  alarmOpen,
  falseAlarmsPerYear,
}: ClaimsProps) {
  const [typed, setTyped] = useState(typedOf(saved.claims));
  const [isTaken, setTaken] = useState(false);

  /** Claims that started from the offer stay dated, however they are then rounded. */
  function type(both: Typed, fromOffer = isTaken) {
    const claims = ratesOf(both);
    const isDated = claims && (fromOffer || isOffered(offer, claims));
    setTyped(both);
    setTaken(fromOffer);
    change(isDated ? { claims: { ...claims, from: today }, apply_to_past: false } : { claims });
  }

  function take() {
    const offered = typedOf({ error_rate: offer?.error_rate?.claim, catch_rate: offer?.catch_rate?.claim });
    type(
      { error_rate: offered.error_rate || typed.error_rate, catch_rate: offered.catch_rate || typed.catch_rate },
      true,
    );
  }

  const floor = setup.claims && floorOf(setup.claims);
  const isLower = floor !== undefined && saved.claims !== undefined && floor < floorOf(saved.claims);
  const days = floor && perDay > 0 ? daysToDetect({ floor, perDay, falseAlarmsPerYear }) : undefined;
  return (
    <Section
      title="What do you claim?"
      description={
        <>
          Your two <Term of="claims">claims</Term>, about the <Term of="maker">maker</Term> and the{" "}
          <Term of="checker">checker</Term>, multiply to give the <Term of="floor">floor</Term>.
        </>
      }
    >
      {offer && <Offer offer={offer} take={take} />}
      <Card>
        <ClaimInputs saved={saved.claims} typed={typed} change={type} />
        {isTaken || setup.claims?.from ? (
          <p className="text-muted text-sm">
            These claims count from today. Only later canaries or labels can support them.
          </p>
        ) : (
          saved.claims && (
            <ApplyToPast checked={setup.apply_to_past ?? false} change={(apply_to_past) => change({ apply_to_past })} />
          )
        )}
      </Card>
      <div aria-live="polite" className="flex flex-col gap-3">
        <Stats>
          <Stat
            label="Floor"
            value={floor ? percent(floor) : <Unknown>needs both claims</Unknown>}
            hint="The least that the checker should reject."
          />
          <Stat
            label="A rubber stamp would be noticed in"
            value={days === undefined ? <Unknown /> : days === null ? "over ten years" : counted(days, "day")}
            hint={perDay > 0 ? `At this pair's ${volume(perDay)}.` : "This pair has no verdicts yet."}
          />
        </Stats>
        {isLower && (alarmOpen || setup.apply_to_past) && (
          <Callout tone="warn" title="This will be reported as a lowered floor">
            {alarmOpen ? "The alarm is open, and claiming less restarts it." : "It asks less of days that have passed."}
          </Callout>
        )}
      </div>
    </Section>
  );
}

function volume(perDay: number): string {
  return `${perDay < 10 ? Number(perDay.toPrecision(2)) : count(perDay)} ${perDay === 1 ? "verdict" : "verdicts"} a day`;
}
