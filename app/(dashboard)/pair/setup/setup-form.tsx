"use client";

import { useRouter } from "next/navigation";
import { type FormEvent, type ReactNode, useState } from "react";
import { Button, ButtonLink } from "@/app/_components/button";
import { Choice, ErrorText, Input, Select } from "@/app/_components/fields";
import { Actions, Card, Section } from "@/app/_components/section";
import { Term } from "@/app/_components/term";
import { useApi } from "@/app/_components/use-api";
import { useViewer } from "@/app/_components/viewer";
import { pairHref } from "@/lib/base/links";
import { assessIndependence } from "@/lib/figures/independence/axes";
import type { Families } from "@/lib/figures/independence/models";
import { type Axis, type Level, PARTY_KINDS } from "@/lib/model/config/axes";
import type { PairName } from "@/lib/model/config/pairs";
import type { PairAnswers, PairSetup } from "@/lib/services/setup/pair-setup";
import { LevelBadge } from "../level-badge";
import { type Calibration, ClaimsFields } from "./claims-fields";
import { QUESTIONS } from "./questions";

interface SetupProps extends Calibration {
  pair: PairName;
  answers: PairAnswers;
  families: Families;
}

/** The two claims and a question for each axis, with what follows from the answers as they are given. */
export function SetupForm({ pair, answers, families, ...calibration }: SetupProps) {
  const { canAct } = useViewer();
  const { post, pending, error } = useApi();
  const router = useRouter();
  // What the form was filled from. `answers` moves on whenever the page is refreshed, and the form does not.
  const [saved] = useState(answers);
  const [setup, setSetup] = useState<PairSetup>({ ...pair, ...saved });
  const change = (changes: Partial<PairSetup>) => setSetup({ ...setup, ...changes });
  const { axes } = assessIndependence({
    maker: { name: setup.maker, ...known(setup.maker_party) },
    checker: { name: setup.checker, ...known(setup.checker_party) },
    declared: known(setup),
    families,
  });

  async function save(event: FormEvent) {
    event.preventDefault();
    if (pending || !(await post("/api/v1/pairs/setup", { ...setup, was: saved }, { refresh: false }))) return;
    router.push(pairHref(setup));
    // Otherwise Back would show this form as it was before the save.
    router.refresh();
  }

  return (
    <form onSubmit={save} className="max-w-4xl">
      <fieldset disabled={!canAct} className="flex min-w-0 flex-col gap-8">
        <ClaimsFields saved={saved} setup={setup} change={change} {...calibration} />
        <Section
          title="How is the checker built?"
          description={
            <>
              Your answers give its <Term of="independence">independence</Term> from the maker. Leave what you do not
              know.
            </>
          }
        >
          <Card flush>
            <AxisRow axis="model" level={axes.model.level}>
              <p className="font-medium">Who makes, and who checks?</p>
              {(["maker", "checker"] as const).map((role) => {
                const key = `${role}_party` as const;
                const party = setup[key];
                if (!party && setup.maker === setup.checker) return <p key={role}>It is the checker too.</p>;
                if (!party) return <p key={role}>{setup[role]} is a panel. Set up each of its members.</p>;
                const props = { name: setup[role], role, party, hasFamily: Boolean(saved[key]?.family) };
                return <PartyFields key={role} {...props} change={(changed) => change({ [key]: changed })} />;
              })}
            </AxisRow>
            {Object.entries(QUESTIONS).map(([axis, questions]) => (
              <AxisRow key={axis} axis={axis} level={axes[axis as Axis].level}>
                {questions.map(({ key, text, answers }) => (
                  <fieldset key={key} className="min-w-0">
                    <legend className="mb-1 font-medium">{text}</legend>
                    {[...Object.entries(answers), [null, "I do not know"]].map(([value, label]) => (
                      <Choice
                        key={label}
                        type="radio"
                        name={key}
                        label={label}
                        checked={(setup[key] ?? null) === value}
                        onChange={() => change({ [key]: value })}
                      />
                    ))}
                  </fieldset>
                ))}
              </AxisRow>
            ))}
          </Card>
        </Section>
        {canAct && (
          <Actions>
            <Button type="submit" variant="primary" aria-disabled={pending}>
              Save to the config file
            </Button>
            <ButtonLink href={pairHref(setup)} variant="ghost">
              Cancel
            </ButtonLink>
            <ErrorText>{error}</ErrorText>
          </Actions>
        )}
      </fieldset>
    </form>
  );
}

/** Without the answers that were set back to unknown. */
function known<Answers extends object>(answers?: Answers) {
  const given = Object.entries(answers ?? {}).filter(([, value]) => value !== null);
  return Object.fromEntries(given) as { [Key in keyof Answers]: Exclude<Answers[Key], null> };
}

function AxisRow({ axis, level, children }: { axis: string; level: Level; children: ReactNode }) {
  return (
    <div className="grid gap-x-6 gap-y-2 p-4 sm:grid-cols-[7rem_minmax(0,1fr)]">
      <div className="flex items-center gap-x-2 gap-y-1 sm:flex-col sm:items-start">
        <h3 className="text-muted capitalize">{axis}</h3>
        <LevelBadge level={level} claimed />
      </div>
      <div className="flex min-w-0 flex-col gap-3">{children}</div>
    </div>
  );
}

type PartyAnswer = NonNullable<PairSetup["maker_party"]>;

interface PartyProps {
  name: string;
  role: string;
  party: PartyAnswer;
  /** The pair's page asks for a family only where the model's name gives none. Here that answer can be changed. */
  hasFamily: boolean;
  change(party: PartyAnswer): void;
}

const KIND_NAMES = { model: "A model", human: "A person, or people", program: "A program" };

function PartyFields({ name, role, party, hasFamily, change }: PartyProps) {
  const { kind, model, family } = party;
  return (
    <div className="wrap-anywhere grid gap-3 sm:grid-cols-2">
      <Select
        label={`The ${role}, ${name}, is`}
        value={kind ?? ""}
        onChange={({ target }) => change({ ...party, kind: PARTY_KINDS.find((one) => one === target.value) ?? null })}
      >
        <option value="">I do not know</option>
        {PARTY_KINDS.map((one) => (
          <option key={one} value={one}>
            {KIND_NAMES[one]}
          </option>
        ))}
      </Select>
      {(kind ?? "model") === "model" && (
        <Input
          label={`The ${role}'s model`}
          placeholder="Left empty, the logs decide"
          defaultValue={model ?? ""}
          onChange={({ target }) => change({ ...party, model: target.value.trim() || null })}
        />
      )}
      {hasFamily && (
        <Input
          label={`The ${role}'s model family`}
          placeholder="Left empty, the model's name decides"
          defaultValue={family ?? ""}
          onChange={({ target }) => change({ ...party, family: target.value.trim() || null })}
        />
      )}
    </div>
  );
}
