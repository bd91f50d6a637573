"use client";

import { useRouter } from "next/navigation";
import { useEffect, useEffectEvent, useState } from "react";
import { Button, ButtonLink } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { Code } from "@/app/_components/code";
import { ErrorText, Input } from "@/app/_components/fields";
import { Progress } from "@/app/_components/figures";
import { Actions, Card } from "@/app/_components/section";
import { refreshSafely } from "@/app/_components/session";
import { useApi } from "@/app/_components/use-api";
import { useViewer } from "@/app/_components/viewer";
import { Work } from "@/app/_components/work";
import type { Truth } from "@/lib/model/events/verdicts";
import type { SpotCheck } from "@/lib/services/spot-checks/item";

/** How long a proposal is on show before it can be labelled. The second half of a double click or tap comes sooner. */
const FIRST_LOOK_MS = 700;

/** One unlabelled proposal at a time. Its verdict is not in the browser until the label has been stored. */
export function Labeller({ items, review }: { items: SpotCheck[]; review?: string }) {
  const { canAct } = useViewer();
  const { post, error } = useApi();
  const router = useRouter();
  // Ahead of `items`, which wait for the page to refresh.
  const [given, setGiven] = useState<string[]>([]);
  const [skipped, setSkipped] = useState<string[]>([]);
  const [notes, setNotes] = useState(new Map<string, string>());
  const [seen, setSeen] = useState<string>();
  const waiting = items.filter(({ proposal, label }) => !label && !given.includes(proposal));
  const [current] = waiting.toSorted((a, b) => skipped.lastIndexOf(a.proposal) - skipped.lastIndexOf(b.proposal));
  const done = items.length - waiting.length;
  const proposal = current?.proposal;
  const isSeen = seen === proposal;

  useEffect(() => {
    const timer = setTimeout(() => setSeen(proposal), FIRST_LOOK_MS);
    return () => clearTimeout(timer);
  }, [proposal]);

  async function label(truth: Truth) {
    if (!proposal || !isSeen) return;
    const stored = await post("/api/v1/labels", { proposal, truth, note: notes.get(proposal), was: null });
    // Someone else may have labelled it meanwhile, and it then leaves the list.
    if (!stored) return void refreshSafely(router);
    setGiven((earlier) => [...earlier, proposal]);
    setSeen(undefined);
  }
  const skip = () => current && setSkipped([...skipped, current.proposal]);
  const choices = [
    { key: "g", name: "Good", act: () => label("good") },
    { key: "b", name: "Bad", act: () => label("bad") },
    { key: "s", name: "Skip", act: skip },
  ];

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    // A held key would label proposals that nobody has read.
    if (!canAct || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target instanceof HTMLInputElement) return;
    choices.find(({ key }) => key === event.key.toLowerCase())?.act();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event);
    window.addEventListener("keydown", listener);
    return () => window.removeEventListener("keydown", listener);
  }, []);

  return (
    <>
      <div className="flex items-center gap-3">
        <Progress value={done} max={items.length} label="Proposals labelled" />
        <p role="status" className="shrink-0 text-muted text-sm">
          {done} of {items.length} labelled
        </p>
      </div>
      {!current && (
        <Callout tone="info" actions={review && <ButtonLink href={review}>Back to the review</ButtonLink>}>
          Every proposal in this sample has a label.
        </Callout>
      )}
      {current && canAct && (
        <Card>
          <div aria-live="polite" className="flex min-w-0 flex-col gap-3">
            <h3 className="wrap-anywhere font-semibold">
              Is <Code>{current.proposal}</Code> by <bdi>{current.maker}</bdi> good enough to go ahead?
            </h3>
            <Work key={current.proposal} input={current.input} content={current.content} />
            {current.content === null && (
              <p className="text-muted">
                {current.erased ? "Its text was erased." : "The log does not hold its content."} Look it up by its id in
                your own system, away from its review.
              </p>
            )}
          </div>
          <Input
            label="Note (optional)"
            hint="What is wrong with it, or why it is fine."
            maxLength={2000}
            autoComplete="off"
            value={notes.get(current.proposal) ?? ""}
            onChange={({ target }) => setNotes(new Map(notes).set(current.proposal, target.value))}
          />
          <Actions>
            {choices.map(({ key, name, act }) => (
              <Button
                key={key}
                onClick={act}
                aria-disabled={act !== skip && !isSeen}
                aria-keyshortcuts={key}
                variant={act === skip ? "ghost" : "secondary"}
              >
                {name}
                <span
                  aria-hidden
                  className="pointer-coarse:hidden rounded border px-1 font-mono text-muted text-xs uppercase"
                >
                  {key}
                </span>
              </Button>
            ))}
          </Actions>
        </Card>
      )}
      <ErrorText>{error}</ErrorText>
    </>
  );
}
