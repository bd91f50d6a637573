import { ButtonLink } from "@/app/_components/button";
import { Progress } from "@/app/_components/figures";
import { Section } from "@/app/_components/section";
import { requireViewer } from "@/app/_server/viewer";
import { count } from "@/lib/base/format";
import { href } from "@/lib/base/links";
import type { Sample } from "@/lib/services/spot-checks/sample";

export async function SpotChecks({ sample: { week, items, labelled } }: { sample: Sample }) {
  const { isOwner } = await requireViewer();
  if (items.length === 0) return null;
  return (
    <Section
      title="Spot checks"
      description="A few of this week's proposals, drawn at random. Your labels measure what the checkers catch in real work."
    >
      <div className="card flex break-inside-avoid flex-wrap items-center gap-x-5 gap-y-3 px-4 py-3">
        <p className="font-medium">
          {count(labelled)} of {count(items.length)} labelled
        </p>
        <div className="flex-1 basis-32">
          <Progress label="Spot checks labelled" value={labelled} max={items.length} />
        </div>
        <ButtonLink href={href("/spot-checks", { week })}>
          {isOwner && labelled < items.length ? "Label them" : "See them"}
        </ButtonLink>
      </div>
    </Section>
  );
}
