import Link from "next/link";
import { ActionButton } from "@/app/_components/action-button";
import { Callout } from "@/app/_components/callout";
import { Disclosure } from "@/app/_components/disclosure";
import { ReasonForm } from "@/app/_components/reason-form";
import { counted } from "@/lib/base/format";
import type { HeldKey } from "@/lib/figures/findings/new-writers";
import { evidenceHref } from "@/lib/model/evidence-filter";

const PATH = "/api/v1/holds";

export function NewWriters({ held, isOwner }: { held: HeldKey[]; isOwner: boolean }) {
  return held.map(({ key, count, feeds }) => (
    <div key={key} className="flex flex-col gap-2">
      <Callout
        tone="warn"
        title={`Rows held from a new key: ${key}`}
        actions={
          <ActionButton path={PATH} body={{ key, outcome: "accepted", feeds }} label={`Accept ${key}`}>
            Accept
          </ActionButton>
        }
      >
        This key is new to {feeds.join(", ")}, which something else already feeds. No figure counts its{" "}
        <Link href={evidenceHref({ key, retracted: "held" })} prefetch={false} className="link">
          {counted(count, "row")}
        </Link>{" "}
        there until it is accepted.
      </Callout>
      {isOwner && (
        <Disclosure summary={`Retract the held rows of ${key}`}>
          <ReasonForm path={PATH} body={{ key, outcome: "retracted" }} field="reason" label="Reason" required>
            Retract these rows
          </ReasonForm>
        </Disclosure>
      )}
    </div>
  ));
}
