import { ButtonLink } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { counted } from "@/lib/base/format";
import { countEvents } from "@/lib/figures/evidence/pages";
import { select } from "@/lib/figures/evidence/selection";
import { evidenceHref } from "@/lib/model/evidence-filter";
import type { GateView } from "./view";

const NAMES = { gate: "decision", approval: "approval", freeze: "freeze", send: "send", scan: "scan" };

/** A retraction can take a finding away, so it is never silent. Retracted verdicts are no concern of this page. */
export function Retracted({ view: { context }, now }: { view: GateView; now: number }) {
  const { db, config, window } = context;
  const links = Object.entries(NAMES).flatMap(([type, name]) => {
    const filter = { type, retracted: "only", ...window } as const;
    const found = countEvents(db, select(db, config, filter, now), -1);
    return found === 0 ? (
      []
    ) : (
      <ButtonLink key={type} small href={evidenceHref(filter)}>
        See {counted(found, name)}
      </ButtonLink>
    );
  });
  if (links.length === 0) return null;
  return (
    <Callout tone="warn" actions={links}>
      Some events of these days were retracted, so nothing on this page counts them.
    </Callout>
  );
}
