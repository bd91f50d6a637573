import { Badge } from "@/app/_components/badge";
import { Disclosure } from "@/app/_components/disclosure";
import { Section } from "@/app/_components/section";
import type { Tone } from "@/app/_components/tone";
import { count, someOf } from "@/lib/base/format";
import type { Change } from "@/lib/services/review/changes";

const DIRECTIONS: Record<Change["direction"], { label: string; tone: Tone }> = {
  worse: { label: "Worse", tone: "warn" },
  other: { label: "Changed", tone: "neutral" },
  better: { label: "Better", tone: "good" },
};
const SHOWN = 8;

export function Changes({ changes }: { changes: Change[] | null }) {
  if (!changes) return null;
  if (changes.length === 0)
    return <Section title="Since last week" description="No state, finding or claim has changed." />;
  return (
    <Section title="Since last week">
      <ChangeList changes={changes.slice(0, SHOWN)} />
      {changes.length > SHOWN && (
        <Disclosure summary={`${count(changes.length - SHOWN)} more`}>
          <ChangeList changes={changes.slice(SHOWN)} />
        </Disclosure>
      )}
    </Section>
  );
}

function ChangeList({ changes }: { changes: Change[] }) {
  return (
    <ul className="card divide-y">
      {changes.map(({ direction, what, subjects }) => (
        <li key={direction + what} className="grid break-inside-avoid grid-cols-[5.75rem_minmax(0,1fr)] px-4 py-2.5">
          <span>
            <Badge tone={DIRECTIONS[direction].tone}>{DIRECTIONS[direction].label}</Badge>
          </span>
          <p className="wrap-anywhere">
            <span className="block font-medium">{what}</span>
            <span className="text-muted text-sm">{someOf(subjects)}</span>
          </p>
        </li>
      ))}
    </ul>
  );
}
