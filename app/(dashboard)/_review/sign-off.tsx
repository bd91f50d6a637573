import Link from "next/link";
import { ButtonLink } from "@/app/_components/button";
import { Callout } from "@/app/_components/callout";
import { Section } from "@/app/_components/section";
import { Table } from "@/app/_components/table";
import { Time } from "@/app/_components/time";
import { OwnerOnly } from "@/app/_components/viewer";
import { count, counted } from "@/lib/base/format";
import { href } from "@/lib/base/links";
import { eventHref } from "@/lib/model/evidence-filter";
import { hasChanged, type Review } from "@/lib/services/review/review";
import { SignOffForm } from "./sign-off-form";
import { Weeks } from "./weeks";

const DIFFERENCES_SHOWN = 50;

export function SignOff({ review }: { review: Review }) {
  const { week, version, items, signOffs, differences, report, today } = review;
  const open = items.filter(({ state }) => state === "open").length;
  const cautions = [
    open > 0 && `${counted(open, "item is", "items are")} still open, and the sign-off will say so.`,
    report.window.to >= today && "The week is not over: what arrives later will show as a difference.",
  ];
  return (
    <Section
      id="sign-off"
      title="Sign-off"
      description="A sign-off puts this week's figures and the config in the ledger. Later data never rewrites it."
      actions={<ButtonLink href={href("/evidence/trail", { ...report.window })}>Export the evidence</ButtonLink>}
    >
      <Weeks weeks={review.weeks} current={week} />
      <div role="status" className="flex flex-col gap-2">
        {signOffs.length === 0 && <p className="text-muted text-sm">{week} has not been signed off.</p>}
        {signOffs.map(({ seq, at, origin, data, text }, index) => (
          <Callout
            key={seq}
            tone={index === 0 && differences.length === 0 ? "good" : "neutral"}
            title={
              <>
                Signed off by {origin.key} on <Time at={at} />
              </>
            }
          >
            {count(data.items.acknowledged)} acknowledged, {count(data.items.snoozed)} snoozed, {count(data.items.open)}{" "}
            left open.{" "}
            <Link href={eventHref(seq)} prefetch={false} className="link">
              Event {seq}
            </Link>
            {text?.note && <p className="mt-1 whitespace-pre-line text-ink">{text.note}</p>}
          </Callout>
        ))}
      </div>
      {differences.length > 0 && (
        <>
          <h3 className="font-semibold">Changed since it was signed</h3>
          <Table
            label="Figures that changed after the sign-off"
            rows={differences.slice(0, DIFFERENCES_SHOWN)}
            rowKey={(_, index) => index}
            columns={[
              { header: "Subject", cell: ({ subject }) => subject },
              { header: "Figure", wide: true, cell: ({ figure }) => figure },
              { header: "As signed", cell: ({ signed }) => signed },
              { header: "Now", cell: ({ now }) => now, className: "font-medium" },
            ]}
          />
          {differences.length > DIFFERENCES_SHOWN && (
            <p className="text-muted text-sm">The Markdown export lists all {count(differences.length)}.</p>
          )}
        </>
      )}
      {(signOffs.length === 0 || hasChanged(review)) && (
        <OwnerOnly>
          <SignOffForm
            key={week}
            week={week}
            version={version}
            label={signOffs.length > 0 ? `Sign off ${week} again` : `Sign off ${week}`}
            caution={cautions.filter(Boolean).join(" ")}
          />
        </OwnerOnly>
      )}
    </Section>
  );
}
