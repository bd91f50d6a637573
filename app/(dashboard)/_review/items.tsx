import Link from "next/link";
import { Badge } from "@/app/_components/badge";
import { ButtonLink } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { Disclosure } from "@/app/_components/disclosure";
import { Section } from "@/app/_components/section";
import { Sentences } from "@/app/_components/sentences";
import { Time } from "@/app/_components/time";
import type { Tone } from "@/app/_components/tone";
import { groupBy } from "@/lib/base/collections";
import { count, counted, sentenceCase } from "@/lib/base/format";
import { href } from "@/lib/base/links";
import { titleOf } from "@/lib/model/catalogue/alerts";
import { JUDGES_BADLY, STATES } from "@/lib/model/catalogue/states";
import type { AnsweredItem } from "@/lib/services/review/answers";
import type { ReviewEntry, Urgency } from "@/lib/services/review/entries";
import { isInDoubt, type Review } from "@/lib/services/review/review";
import { ItemControls } from "./item-controls";

const URGENCY_TONES: Record<Urgency, Tone> = { critical: "bad", serious: "warn", warning: "warn", setup: "unknown" };

const ENTRIES_FOLDED = 50;

export function Items({ review }: { review: Review }) {
  const { items, week } = review;
  return (
    <Section title="What needs you">
      {items.length > 0 ? (
        <ol className="card divide-y">
          {items.map((item) => (
            <Item key={week + item.id} item={item} week={week} />
          ))}
        </ol>
      ) : (
        <NothingRaised review={review} />
      )}
    </Section>
  );
}

/** Green only where every pair that runs is sound. */
function NothingRaised({ review }: { review: Review }) {
  const { sound, untested, tooFew } = review.rest;
  const isClear = sound.length > 0 && untested.length + tooFew.length === 0;
  if (isClear && !isInDoubt(review)) {
    return (
      <Callout tone="good" title="Nothing needs you this week">
        {counted(sound.length, "pair is", "pairs are")} sound.
      </Callout>
    );
  }
  return (
    <Callout
      tone="unknown"
      title={`Nothing was raised, but ${isClear ? "see the notices above" : "this is no all clear"}`}
    >
      {sound.length === 0 ? "No pair is shown to be sound." : `${counted(sound.length, "pair is", "pairs are")} sound.`}
      {untested.length > 0 &&
        ` ${counted(untested.length, "pair clears its", "pairs clear their")} floor, with a catch rate that canaries have yet to settle.`}
      {tooFew.length > 0 && ` ${counted(tooFew.length, "pair")} gave too few verdicts to tell.`}
    </Callout>
  );
}

function Item({ item, week }: { item: AnsweredItem; week: string }) {
  const { id, urgency, title, state, through, action, entries, unanswered, notes } = item;
  const lead = entries.find((entry) => entry.title === title);
  const worst = entries[0];
  return (
    <li aria-labelledby={`item-${id}`} className="flex break-inside-avoid flex-col gap-2 p-4">
      <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1">
        <Badge tone={URGENCY_TONES[urgency]}>{sentenceCase(urgency)}</Badge>
        <h3 id={`item-${id}`} className="wrap-anywhere min-w-0 font-semibold">
          {lead ? (
            <Link href={lead.href} prefetch={false} className="underline-offset-[3px] hover:underline">
              {title}
            </Link>
          ) : (
            title
          )}
        </h3>
        <span role="status" className="text-muted text-sm sm:ml-auto">
          {state === "acknowledged" && "Acknowledged"}
          {state === "snoozed" && `Snoozed through ${through}`}
          {state === "open" && unanswered < entries.length && `${count(unanswered)} new since you answered`}
        </span>
      </div>
      <Explanation item={item} />
      {notes.map(({ event, at, by, text }) => (
        <blockquote key={event} className="border-line-strong border-l-2 pl-3">
          <p className="wrap-anywhere whitespace-pre-line">{text}</p>
          <footer className="text-faint text-xs">
            {by}, <Time at={at} />
          </footer>
        </blockquote>
      ))}
      <ItemControls week={week} item={id} state={state}>
        <ButtonLink
          small
          href={action.href}
          variant={state === "open" && urgency === "critical" ? "primary" : undefined}
        >
          {action.label}
        </ButtonLink>
        {worst?.state && JUDGES_BADLY.includes(worst.state) && (
          <ButtonLink small href={href("/compare", { checker: worst.checker })}>
            Find a better checker
          </ButtonLink>
        )}
      </ItemControls>
    </li>
  );
}

/** A sentence of what is wrong and one of what to do. The whole account is folded, as are those once it is answered. */
function Explanation({ item: { state, gist, summary, cause, next, entries } }: { item: AnsweredItem }) {
  const isOpen = state === "open";
  const others = [...groupBy(entries, ({ kind, state }) => (state ? STATES[state].title : titleOf(kind)))]
    .slice(1)
    .map(([title, { length }]) => `${title.toLowerCase()}${length > 1 ? ` (${count(length)})` : ""}`);
  const brief = (
    <>
      <p>
        <Sentences prose={gist} />
      </p>
      {others.length > 0 && <p className="text-muted text-sm">Part of the same trouble: {others.join(", ")}.</p>}
      <p>
        <span className="font-semibold">To do:</span> {next}
      </p>
    </>
  );
  const hasMore = entries.length > 1 || cause !== undefined;
  return (
    <div className="wrap-anywhere flex max-w-4xl flex-col gap-1">
      {isOpen && brief}
      {(hasMore || !isOpen) && (
        <Disclosure summary={entries.length > 1 ? `All ${count(entries.length)} in detail` : "Details"}>
          {!isOpen && brief}
          {cause && <p className="text-muted text-sm">{cause}</p>}
          {entries.length > 1 ? (
            <Entries entries={entries.slice(0, ENTRIES_FOLDED)} />
          ) : (
            hasMore && (
              <p className="text-muted text-sm">
                <Sentences prose={summary} />
              </p>
            )
          )}
          {entries.length > ENTRIES_FOLDED && (
            <p className="text-muted text-sm">
              The Markdown export lists the other {count(entries.length - ENTRIES_FOLDED)}.
            </p>
          )}
        </Disclosure>
      )}
    </div>
  );
}

function Entries({ entries }: { entries: ReviewEntry[] }) {
  return (
    <ul className="flex flex-col gap-1.5 pb-1 text-sm">
      {entries.map((entry) => (
        <li key={entry.key}>
          <Link
            href={entry.href}
            prefetch={false}
            className="block w-fit py-0.5 font-medium underline-offset-[3px] hover:underline"
          >
            {entry.title}
          </Link>
          <span className="text-muted">
            <Sentences prose={entry.summary} />
          </span>
        </li>
      ))}
    </ul>
  );
}
