"use client";

import { type FormEvent, useState } from "react";
import { Button } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { ErrorText } from "@/app/_components/fields";
import { Actions, Card } from "@/app/_components/section";
import { useApi } from "@/app/_components/use-api";
import { percent } from "@/lib/base/format";
import { floorOf } from "@/lib/model/config/pairs";
import type { Rates } from "@/lib/services/setup/claims";
import { ApplyToPast, ClaimInputs, ratesOf, typedOf } from "../pair/setup/claim-inputs";

export function DefaultClaims({ saved }: { saved?: Rates }) {
  const { post, pending, error } = useApi();
  // What the fields were filled from. `saved` moves on whenever the page is refreshed, and the fields do not.
  const [was, setWas] = useState(saved);
  const [typed, setTyped] = useState(typedOf(saved));
  const [toPast, setToPast] = useState(false);
  const [sent, setSent] = useState<typeof typed>();
  const claims = ratesOf(typed);

  async function save(event: FormEvent) {
    event.preventDefault();
    if (pending || !(await post("/api/v1/defaults", { claims, apply_to_past: toPast, was: { claims: was } }))) return;
    setWas(claims);
    setToPast(false);
    setSent(typed);
  }

  return (
    <form onSubmit={save}>
      <Card>
        <ClaimInputs required saved={was} typed={typed} change={setTyped} />
        {was && <ApplyToPast checked={toPast} change={setToPast} />}
        {toPast && was && claims && floorOf(claims) < floorOf(was) && (
          <Callout tone="warn" title="This will be reported as a lowered floor">
            It asks less of days that have passed.
          </Callout>
        )}
        <Actions>
          <Button type="submit" variant="primary" aria-disabled={pending}>
            Save to the config file
          </Button>
          <p role="status" className="text-muted text-sm">
            {sent === typed && !pending && saved
              ? `Saved. The default floor is ${percent(floorOf(saved))}.`
              : claims && `That is a floor of ${percent(floorOf(claims))}.`}
          </p>
          <ErrorText>{error}</ErrorText>
        </Actions>
      </Card>
    </form>
  );
}
