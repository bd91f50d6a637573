import { ChevronLeft, ChevronRight } from "lucide-react";
import Link from "next/link";
import { buttonClass } from "@/app/_components/button";
import { Actions } from "@/app/_components/section";
import { Time } from "@/app/_components/time";
import type { Db } from "@/db/connection";
import { count } from "@/lib/base/format";
import { draftHref } from "@/lib/base/links";
import { type DraftFacts, draftTitle } from "@/lib/store/queries/drafts";
import { ExactText } from "./exact-text";
import { Key } from "./shortcuts";

const LISTED = 25;

interface QueueProps {
  waiting: DraftFacts[];
  current: string | undefined;
}

export function Queue({ db, waiting, current }: QueueProps & { db: Db }) {
  return (
    <nav aria-label="Waiting drafts" className="card min-w-0 divide-y overflow-hidden">
      <h2 className="px-4 py-3 font-semibold">{count(waiting.length)} waiting</h2>
      {waiting.slice(0, LISTED).map(({ proposal, text_seq, actor, at }) => (
        <Link
          key={proposal}
          href={draftHref(proposal)}
          prefetch={false}
          aria-current={proposal === current ? "true" : undefined}
          className="block px-4 py-2.5 -outline-offset-2 hover:bg-sunken aria-[current]:bg-sunken"
        >
          <span className="line-clamp-2 font-medium">
            <DraftTitle title={draftTitle(db, text_seq)} />
          </span>
          <span className="wrap-anywhere text-muted text-xs">
            {actor}, <Time at={at} />
          </span>
        </Link>
      ))}
      {waiting.length > LISTED && <p className="px-4 py-2.5 text-muted">and {count(waiting.length - LISTED)} more</p>}
    </nav>
  );
}

export function DraftTitle({ title }: { title: string | null }) {
  return title === null ? "(erased)" : <ExactText text={title.replace(/\s+/g, " ").trim() || "(no text)"} />;
}

/** From a decided draft, the next is the oldest that waits. */
export function Steps({ waiting, current }: QueueProps) {
  const position = waiting.findIndex(({ proposal }) => proposal === current);
  const [previous, next] = [waiting[position - 1], waiting[position + 1]];
  if (!previous && !next) return null;
  return (
    <Actions>
      {previous && (
        <Link
          href={draftHref(previous.proposal)}
          prefetch={false}
          aria-keyshortcuts="ArrowLeft"
          className={buttonClass()}
        >
          <ChevronLeft aria-hidden />
          Previous <Hint arrow="←" />
        </Link>
      )}
      {next && (
        <Link
          href={draftHref(next.proposal)}
          prefetch={false}
          aria-keyshortcuts="ArrowRight"
          className={buttonClass({ variant: position < 0 ? "primary" : "secondary" })}
        >
          Next draft <Hint arrow="→" />
          <ChevronRight aria-hidden />
        </Link>
      )}
    </Actions>
  );
}

function Hint({ arrow }: { arrow: string }) {
  return (
    <span aria-hidden className="text-xs pointer-coarse:hidden">
      <Key>{arrow}</Key>
    </span>
  );
}
