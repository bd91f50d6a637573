"use client";

import { useEffect, useEffectEvent, useRef, useState } from "react";
import { Button } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { Code, CodeBlock } from "@/app/_components/code";
import { ErrorText } from "@/app/_components/fields";
import { Progress } from "@/app/_components/figures";
import { Actions, Card } from "@/app/_components/section";
import { useApi } from "@/app/_components/use-api";
import { useViewer } from "@/app/_components/viewer";
import type { Truth } from "@/lib/model/events/verdicts";
import type { SpotCheck } from "@/lib/services/spot-checks/item";

/** One unlabelled proposal at a time. Its verdict is not in the browser until the label has been stored. */
export function Labeller({ items }: { items: SpotCheck[] }) {
  const { canAct } = useViewer();
  const { post, error } = useApi();
  // Ahead of `items`, which wait for the page to refresh.
  const [given, setGiven] = useState<string[]>([]);
  const [skipped, setSkipped] = useState<string[]>([]);
  const isSending = useRef(false);
  const waiting = items.filter(({ proposal, result }) => !result && !given.includes(proposal));
  const [current] = waiting.toSorted((a, b) => skipped.lastIndexOf(a.proposal) - skipped.lastIndexOf(b.proposal));
  const done = items.length - waiting.length;

  async function label(truth: Truth) {
    if (!current || isSending.current) return;
    isSending.current = true;
    const stored = await post("/api/v1/labels", { proposal: current.proposal, truth });
    if (stored) setGiven((earlier) => [...earlier, current.proposal]);
    isSending.current = false;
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
      {!current && <Callout tone="info">Every proposal in this sample has a label.</Callout>}
      {current && canAct && (
        <Card>
          <div aria-live="polite" className="flex min-w-0 flex-col gap-3">
            <h3 className="wrap-anywhere font-semibold">
              Is <Code>{current.proposal}</Code> by <bdi>{current.maker}</bdi> good enough to go ahead?
            </h3>
            {current.content === null ? (
              <p className="text-muted">
                The log does not hold its content. Look it up by its id in your own system, away from its review.
              </p>
            ) : (
              <CodeBlock key={current.proposal} text={current.content} scroll="The proposal" />
            )}
          </div>
          <Actions>
            {choices.map(({ key, name, act }) => (
              <Button key={key} onClick={act} aria-keyshortcuts={key} variant={act === skip ? "ghost" : "secondary"}>
                {name}
                <span
                  aria-hidden
                  className="pointer-coarse:hidden rounded border px-1 font-mono text-muted text-xs uppercase"
                >
                  {key}
                </span>
              </Button>
            ))}
            <ErrorText>{error}</ErrorText>
          </Actions>
        </Card>
      )}
    </>
  );
}
