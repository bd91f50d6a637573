import Link from "next/link";
import { Badge } from "@/app/_components/badge";
import { Disclosure } from "@/app/_components/disclosure";
import { Pager } from "@/app/_components/pager";
import { type Column, Table } from "@/app/_components/table";
import { Time } from "@/app/_components/time";
import { count, words } from "@/lib/base/format";
import type { GateLog } from "@/lib/figures/gate/gate-logs";
import { type TokenLife, type TokenStep, tokenLives, tokensIn } from "@/lib/figures/gate/token-lives";
import { titleOf } from "@/lib/model/catalogue/alerts";
import { eventHref } from "@/lib/model/evidence-filter";
import { StoryLink } from "../evidence/event-table";
import type { GateView } from "./view";

const PAGE_SIZE = 10;
const MOST_STEPS = 8;

const COLUMNS: Column<TokenLife>[] = [
  { header: "Token", cell: ({ token }) => <StoryLink id={token} /> },
  { header: "First seen", wide: true, cell: ({ steps: [first] }) => first && <Time at={first.at} /> },
  { header: "What became of it", wide: true, cell: (life) => <Life life={life} /> },
];

export function Approvals({ view: { context, audit, query }, gate }: { view: GateView; gate: GateLog }) {
  const tokens = tokensIn(context, audit, gate.name);
  if (tokens.length === 0) return null;
  const page = Math.min(query.page ?? 1, Math.ceil(tokens.length / PAGE_SIZE));
  const lives = tokenLives(context, audit, gate.name, tokens.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE));
  return (
    <Disclosure boxed summary="Approvals, and what became of each" open={query.page !== undefined}>
      <p className="text-muted text-sm">
        A token is the id that {gate.name} gives an approval, and is good for one message. Any at fault come first.
      </p>
      <Table label={"Approvals"} columns={COLUMNS} rows={lives} rowKey={({ token }) => token} />
      <Pager page={page} size={PAGE_SIZE} total={tokens.length} />
    </Disclosure>
  );
}

function Life({ life: { steps, lapsed } }: { life: TokenLife }) {
  const faults = [...new Set(steps.flatMap((step) => step.faults))];
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
      <ol className="flex flex-wrap gap-x-1.5 gap-y-1">
        {steps.slice(0, MOST_STEPS).map((step, index) => (
          <li key={step.seq}>
            {index > 0 && <Arrow />}
            <Link href={eventHref(step.seq)} prefetch={false} className="link">
              {stepName(step)}
            </Link>
          </li>
        ))}
        {steps.length > MOST_STEPS && <li className="text-muted">and {count(steps.length - MOST_STEPS)} more</li>}
        {lapsed !== null && (
          <li className="text-muted">
            <Arrow />
            expired unused
          </li>
        )}
      </ol>
      {faults.map((kind) => (
        <Badge key={kind} tone="bad">
          {titleOf(kind)}
        </Badge>
      ))}
    </div>
  );
}

function Arrow() {
  return (
    <span aria-hidden className="mr-1.5 text-faint">
      →
    </span>
  );
}

function stepName({ what, detail }: TokenStep): string {
  if (what === "delivery") return detail === "sent" || detail === "partly_sent" ? words(detail) : `delivery ${detail}`;
  return detail ? `${words(what)}: ${words(detail)}` : words(what);
}
