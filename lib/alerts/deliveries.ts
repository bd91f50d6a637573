import { desc, eq, isNull } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "@/db/connection";
import { outbox } from "@/db/schema/alerts";
import type { OutboxRow } from "./outbox";

export const deliverySchema = z.object({
  message: z.string().describe("A webhook's `webhook-id`"),
  type: z.string(),
  channel: z.string(),
  status: z.enum(outbox.status.enumValues),
  attempts: z.int(),
  queued_at: z.iso.datetime(),
  attempted_at: z.iso.datetime().nullable(),
  error: z.string().nullable(),
});
export type DeliveryView = z.infer<typeof deliverySchema>;

/** Oldest first. */
export function deliveriesOf(db: Db, alert: string): DeliveryView[] {
  return db.select().from(outbox).where(eq(outbox.alert, alert)).orderBy(outbox.id).all().map(viewOf);
}

/** The latest digests, checkpoints and other messages that are about no alert. */
export function otherDeliveries(db: Db, limit: number): DeliveryView[] {
  return db.select().from(outbox).where(isNull(outbox.alert)).orderBy(desc(outbox.id)).limit(limit).all().map(viewOf);
}

function viewOf({ message, type, channel, status, attempts, created, attempted, error }: OutboxRow): DeliveryView {
  const times = {
    queued_at: new Date(created).toISOString(),
    attempted_at: attempted === null ? null : new Date(attempted).toISOString(),
  };
  return { message, type, channel, status, attempts, ...times, error };
}
