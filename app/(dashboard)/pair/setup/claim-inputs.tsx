import { Callout } from "@/app/_components/callout";
import { Choice, Input } from "@/app/_components/fields";
import { catchRateDoubt } from "@/lib/services/setup/catch-rate-doubt";
import type { Rates } from "@/lib/services/setup/claims";

/** The two claims as percentages, as they stand in their fields. */
export type Typed = Record<keyof Rates, string>;

const CLAIMS = [
  { key: "error_rate", label: "Of 100 proposals, how many does the maker get wrong?", example: "5" },
  { key: "catch_rate", label: "Of 100 wrong ones, how many does the checker catch?", example: "80" },
] as const;

/** Cut to 12 digits, so that 0.07 shows as 7 and 1.1 is stored as 0.011. */
const scaled = (value: number, by: number) => Number((value * by).toPrecision(12));

export function typedOf(claims: Partial<Rates> = {}): Typed {
  const text = (share?: number) => (share === undefined ? "" : String(scaled(share, 100)));
  return { error_rate: text(claims.error_rate), catch_rate: text(claims.catch_rate) };
}

/** Undefined until both fields hold a rate. */
export function ratesOf(typed: Typed): Rates | undefined {
  const [error_rate = 0, catch_rate = 0] = CLAIMS.map(({ key }) => scaled(Number(typed[key]), 0.01));
  return [error_rate, catch_rate].every((share) => share > 0 && share < 1) ? { error_rate, catch_rate } : undefined;
}

interface ClaimInputsProps {
  saved?: Rates;
  typed: Typed;
  required?: boolean;
  change(typed: Typed): void;
}

export function ClaimInputs({ saved, typed, required, change }: ClaimInputsProps) {
  const catchRate = ratesOf(typed)?.catch_rate;
  const doubt = catchRate && catchRate !== saved?.catch_rate ? catchRateDoubt(catchRate) : undefined;
  return (
    <>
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
            required={Boolean(required || saved || typed.error_rate || typed.catch_rate)}
            value={typed[key]}
            onChange={({ target }) => change({ ...typed, [key]: target.value })}
          />
        ))}
      </div>
      <div aria-live="polite" className="empty:sr-only">
        {doubt && (
          <Callout tone="warn" title="These fields take percentages">
            {doubt}
          </Callout>
        )}
      </div>
    </>
  );
}

export function ApplyToPast({ checked, change }: { checked: boolean; change(checked: boolean): void }) {
  return (
    <Choice
      label="Apply these claims to the past as well"
      hint="Otherwise a change counts from today, and earlier days keep their floor."
      checked={checked}
      onChange={({ target }) => change(target.checked)}
    />
  );
}
