import Link from "next/link";
import { Failure, FailureList } from "@/app/_components/failure";
import { Section } from "@/app/_components/section";
import { requireViewer } from "@/app/_server/viewer";
import { words } from "@/lib/base/format";
import { listMisses } from "@/lib/figures/evidence/misses";
import { storyHref } from "@/lib/model/evidence-filter";
import type { Miss } from "@/lib/model/misses";
import type { PairReport } from "@/lib/model/report";
import type { PairProps } from "./props";

const LISTS = [
  { counted: "missed", title: "Labelled bad, and approved", limit: 8 },
  { counted: "false_rejection", title: "Labelled good, and rejected", limit: 3 },
] as const;

export function hasMisses({ current: { labels } }: PairReport): boolean {
  return labels.bad - labels.caught + labels.false_rejections > 0;
}

/** The real work on which labels say that the checker was wrong, in its current stint. */
export async function MissesSection({ pair: { maker, checker, current } }: PairProps) {
  const { store, config, now } = await requireViewer();
  const { scope } = current;
  return (
    <Section id="misses" title="Real misses" description="Where a label says that the checker was wrong, newest first.">
      {LISTS.map(({ counted, title, limit }) => {
        const filter = { maker, checker, counted, ...scope.labels };
        const { count, evidence, items } = listMisses(store.db, config, filter, { limit }, now);
        return (
          <FailureList key={counted} title={title} total={count} evidence={evidence}>
            {items.map((miss) => (
              <RealFailure key={miss.event} miss={miss} />
            ))}
          </FailureList>
        );
      })}
    </Section>
  );
}

function RealFailure({ miss: { label, proposal, maker: _maker, checker: _checker, ...verdict } }: { miss: Miss }) {
  return (
    <Failure
      {...verdict}
      headline={label.note ?? (label.erased ? "The label's text was erased" : "The label has no note")}
      category={label.category && words(label.category)}
      source={
        <>
          <Link href={storyHref(proposal)} prefetch={false} className="link">
            {proposal}
          </Link>
          {label.by && (
            <>
              , labelled by <bdi>{label.by}</bdi>
            </>
          )}
        </>
      }
    />
  );
}
