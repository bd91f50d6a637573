import Link from "next/link";
import { ActionButton } from "@/app/_components/action-button";
import { Unknown } from "@/app/_components/figures";
import type { Db } from "@/db/connection";
import { count } from "@/lib/base/format";
import { eventViews } from "@/lib/figures/evidence/event-view";
import type { SendState } from "@/lib/figures/gate/reconcile";
import type { SendText } from "@/lib/model/events/gate";
import { eventHref } from "@/lib/model/evidence-filter";

export const STATES: Record<SendState, { label: string; meaning: string }> = {
  unmatched: { label: "Around the gate", meaning: "No allowed decision accounts for these." },
  matched: { label: "Through the gate", meaning: "An allowed decision has the same message id or content hash." },
  probable: {
    label: "Probable match",
    meaning: "An allowed decision has the same subject and all its recipients, within ten minutes.",
  },
  to_owner: { label: "To the owner", meaning: "Every recipient is one of gate.owner_addresses." },
  by_hand: { label: "By hand", meaning: "A reconcile.by_hand rule fits, or the owner marked the group." },
  not_reconciled: { label: "Not known", meaning: "No gate's log that can be matched covers the time." },
};

const MOST_RECIPIENTS = 3;

/** A send's subject over its recipients. */
export function Envelope({ db, seq }: { db: Db; seq: number }) {
  const [event] = eventViews(db, [seq]);
  const { subject, recipients = [] }: SendText = event?.text ?? {};
  const more = recipients.length - MOST_RECIPIENTS;
  return (
    <>
      <bdi className="wrap-anywhere block">
        {subject || <Unknown>{event?.erased ? "erased" : "no subject"}</Unknown>}
      </bdi>
      <bdi className="wrap-anywhere block text-muted text-xs">
        {recipients.slice(0, MOST_RECIPIENTS).join(", ")}
        {more > 0 && ` and ${count(more)} more`}
      </bdi>
    </>
  );
}

export function EventLink({ seq }: { seq: number }) {
  return (
    <Link href={eventHref(seq)} prefetch={false} className="link">
      #{seq}
    </Link>
  );
}

export function ByHandButton({ group }: { group: string | null }) {
  if (group === null) return null;
  return (
    <ActionButton
      small
      path="/api/v1/sends/by-hand"
      body={{ group }}
      confirm="Record that you write this message by hand? Past and future ones like it will no longer be reported."
    >
      I write this by hand
    </ActionButton>
  );
}
