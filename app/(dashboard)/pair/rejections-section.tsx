import { ButtonLink } from "@/app/_components/button";
import { Section } from "@/app/_components/section";
import { requireViewer } from "@/app/_server/viewer";
import { count } from "@/lib/base/format";
import { select } from "@/lib/figures/evidence/selection";
import { evidenceHref } from "@/lib/model/evidence-filter";
import { listEvents } from "@/lib/services/evidence/list";
import { EventTable } from "../evidence/event-table";
import type { PairProps } from "./props";

const SHOWN = 8;

export async function RejectionsSection({ pair: { maker, checker, verdicts }, report }: PairProps) {
  const { store, config, now } = await requireViewer();
  const filter = { maker, checker, counted: "disagreed" as const, ...report.window };
  const { events } = listEvents(store.db, select(store.db, config, filter, now), { limit: SHOWN });
  return (
    <Section
      id="rejections"
      title="Latest rejections"
      description="Read a few. A real checker gives reasons that you would have given."
      actions={
        verdicts.disagreed > SHOWN && (
          <ButtonLink href={evidenceHref(filter)}>See all {count(verdicts.disagreed)}</ButtonLink>
        )
      }
    >
      <EventTable label="Latest rejections" events={events} empty="It rejected nothing in these days." />
    </Section>
  );
}
