import { Callout } from "@/app/_components/callout";
import { Section } from "@/app/_components/section";
import { requireViewer } from "@/app/_server/viewer";
import { canaryEvent } from "@/lib/model/events/canaries";
import { isWithdrawn } from "@/lib/store/queries/canaries";
import { readEvents } from "@/lib/store/queries/events";
import { WithdrawForm } from "./forms";

/** For an event's page, where any canary can be withdrawn however old it is. Draws nothing for other events. */
export async function WithdrawSection({ seq }: { seq: number }) {
  const { store, isOwner } = await requireViewer();
  const [canary] = readEvents(store.db, canaryEvent, { seq });
  if (!canary || canary.data.source === "drill") return null;
  const { item } = canary.data;
  if (isWithdrawn(store.db, item))
    return <Callout tone="info">This canary was withdrawn, and counts in no figure.</Callout>;
  if (!isOwner) return null;
  return (
    <Section title="Withdraw this canary">
      <WithdrawForm key={item} item={item} />
    </Section>
  );
}
