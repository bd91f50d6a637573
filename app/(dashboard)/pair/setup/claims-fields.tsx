"use client";

import { useState } from "react";
import { Callout } from "@/app/_components/callout";
import { Choice, Input } from "@/app/_components/fields";
import { Unknown } from "@/app/_components/figures";
import { Card, Section } from "@/app/_components/section";
import { Stat, Stats } from "@/app/_components/stat";
import { count, counted, percent } from "@/lib/base/format";
import { floorOf } from "@/lib/model/config/pairs";
import { catchRateDoubt } from "@/lib/services/setup/catch-rate-doubt";
import type { PairSetup } from "@/lib/services/setup/pair-setup";
import { daysToDetect } from "@/lib/stats/alarm";

/** What is known of the pair, to show what a claim would mean for it. */
export interface Calibration {
  /** Decided verdicts a day, lately. Zero where there are none. */
  perDay: number;
  alarmOpen: boolean;
  falseAlarmsPerYear?: number;
}

interface ClaimsProps extends Calibration {
  saved: PairSetup;
  setup: PairSetup;
  change(changes: Partial<PairSetup>): void;
}

const CLAIMS = [
  { key: "error_rate", label: "Of 100 proposals, how many does the maker get wrong?", example: "5" },
  { key: "catch_rate", label: "Of 100 wrong ones, how many does the checker catch?", example: "80" },
] as const;

/** Cut to 12 digits, so that 0.07 shows as 7 and 1.1 is stored as 0.011. */
const scaled = (value: number, by: number) => Number((value * by).toPrecision(12));

export function ClaimsFields({ saved, setup, change, perDay, alarmOpen, falseAlarmsPerYear }: ClaimsProps) {
  const initial = (share?: number) => (share === undefined ? "" : String(scaled(share, 100)));
  const [typed, setTyped] = useState({
    error_rate: initial(saved.claims?.error_rate),
    catch_rate: initial(saved.claims?.catch_rate),
  });

  function type(key: keyof typeof typed, text: string) {
    const both = { ...typed, [key]: text };
    const [error_rate = 0, catch_rate = 0] = CLAIMS.map((claim) => scaled(Number(both[claim.key]), 0.01));
    const isValid = [error_rate, catch_rate].every((share) => share > 0 && share < 1);
    setTyped(both);
    change({ claims: isValid ? { error_rate, catch_rate } : undefined });
  }

  const floor = setup.claims && floorOf(setup.claims);
  const isLower = floor !== undefined && saved.claims !== undefined && floor < floorOf(saved.claims);
  const catchRate = setup.claims?.catch_rate;
  const doubt = catchRate && catchRate !== saved.claims?.catch_rate ? catchRateDoubt(catchRate) : undefined;
  const days = floor && perDay > 0 ? daysToDetect({ floor, perDay, falseAlarmsPerYear }) : undefined;
  return (
    <Section
      title="What do you believe?"
      description="Answer from what you expect, not from the log: a floor copied from the log can never be breached."
    >
      <Card>
        <div className="grid items-end gap-3 sm:grid-cols-2">
          {CLAIMS.map(({ key, label, example }) => (
            <Input
              key={key}
              label={label}
              hint={`A percentage: type ${example} for ${example}%.`}
              type="number"
              step="any"
              min={0.0001}
              max={99.9999}
              placeholder={`For example, ${example}`}
              required={Boolean(saved.claims || typed.error_rate || typed.catch_rate)}
              value={typed[key]}
              onChange={({ target }) => type(key, target.value)}
            />
          ))}
        </div>
        {saved.claims && (
          <Choice
            label="Apply these claims to the past as well"
            hint="Otherwise a change counts from today, and earlier days keep the floor that they had."
            checked={setup.apply_to_past ?? false}
            onChange={({ target }) => change({ apply_to_past: target.checked })}
          />
        )}
      </Card>
      <div aria-live="polite" className="flex flex-col gap-3">
        {doubt && (
          <Callout tone="warn" title="These fields take percentages">
            {doubt}
          </Callout>
        )}
        <Stats>
          <Stat
            label="Floor"
            value={floor ? percent(floor) : <Unknown>needs both claims</Unknown>}
            hint="The least that the checker should disagree."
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
