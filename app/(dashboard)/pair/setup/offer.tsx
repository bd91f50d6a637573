import type { ReactNode } from "react";
import { Button, ButtonLink } from "@/app/_components/button";
import { CodeBlock } from "@/app/_components/code";
import { Rate, Unknown } from "@/app/_components/figures";
import { Card } from "@/app/_components/section";
import { Term } from "@/app/_components/term";
import { counted, percent } from "@/lib/base/format";
import type { MeasuredClaim, SuggestedClaims } from "@/lib/model/suggested-claims";

/** The claims that the pair's measurements allow, and what to do about any that are not measured. */
export function Offer({ offer, take }: { offer: SuggestedClaims; take(): void }) {
  const { error_rate, catch_rate, next } = offer;
  const isMeasured = Boolean(error_rate || catch_rate);
  return (
    <Card
      flush
      title={isMeasured ? "Claims from what is measured" : "No claim to offer yet"}
      description={isMeasured && "The lower end of each 95% interval, for the checker as it is now."}
      actions={isMeasured && <Button onClick={take}>{offer.claims ? "Use these claims" : "Use this claim"}</Button>}
    >
      {isMeasured && (
        <div className="grid gap-3 px-4 py-3 sm:grid-cols-2">
          <Measured name="The maker gets wrong" measured={error_rate} />
          <Measured name="The checker catches" measured={catch_rate}>
            <Term of="false_rejections" />: <Rate value={catch_rate?.false_rejection} missing="not measured" />
            {catch_rate && catch_rate.undecided > 0 && (
              <span className="block">
                It counts {counted(catch_rate.undecided, "bad item")} with no verdict as missed.
              </span>
            )}
          </Measured>
        </div>
      )}
      {next.map(({ text, link, command }) => (
        <div key={link.href} className="flex flex-wrap items-center justify-between gap-x-6 gap-y-2 px-4 py-3">
          <p className="min-w-0 flex-1 basis-64 text-muted text-sm">{text}</p>
          <ButtonLink small href={link.href}>
            {link.label}
          </ButtonLink>
          {command && (
            <div className="min-w-0 basis-full">
              <CodeBlock text={command} copy />
            </div>
          )}
        </div>
      ))}
    </Card>
  );
}

interface MeasuredProps {
  name: string;
  measured: MeasuredClaim | null;
  children?: ReactNode;
}

function Measured({ name, measured, children }: MeasuredProps) {
  return (
    <div>
      <p className="font-medium">
        {name}: {measured ? `at least ${percent(measured.claim)}` : <Unknown>not measured</Unknown>}
      </p>
      {measured && (
        <p className="text-muted text-sm">
          By {measured.source}: <Rate value={measured.interval} />
          {children && <span className="block">{children}</span>}
        </p>
      )}
    </div>
  );
}
