import type { SQL } from "drizzle-orm";
import { sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import type { Planted } from "@/lib/model/canary/planted";
import { plantedSchema } from "@/lib/model/canary/planted";
import type { PairName } from "@/lib/model/config/pairs";
import { isRevealedBad } from "@/lib/store/queries/canaries";
import { sealedKind } from "./sealed";

/** The canaries that are committed to and not yet revealed, by the proposal id that each travels under. */
export const planted = sealedKind("canary", plantedSchema);

export function plantedFor(db: Db, { maker, checker }: PairName): Planted[] {
  return inSendingOrder(db, sql`value ->> 'maker' = ${maker} AND value ->> 'checker' = ${checker}`);
}

export function plantedWith(db: Db, field: "item" | "run", value: string): Planted[] {
  return inSendingOrder(db, sql`value ->> ${field} = ${value}`);
}

/** Those that Dissent should send now. A pipeline pulls its own, and the Inbox's wait for an agent's draft. */
export function dueToSend(db: Db, now: number): Planted[] {
  return inSendingOrder(
    db,
    sql`value ->> 'sendAt' <= ${now} AND value ->> 'sendBy' >= ${now} AND value ->> 'sent' IS NULL AND value ->> 'via' NOT IN ('pull', 'inbox')`,
  );
}

export function sentOrMissed(db: Db, now: number): Planted[] {
  return inSendingOrder(db, sql`(value ->> 'sent' IS NOT NULL OR value ->> 'sendBy' < ${now})`);
}

/** Whether this is the content of a known-bad canary, revealed or not. A withdrawn one no longer is. */
export function isKnownBadContent(db: Db, contentHash: string): boolean {
  const sealedBad = sql`value ->> 'truth' = 'bad' AND instr(value -> 'hashes', json_quote(${contentHash}))`;
  return isRevealedBad(db, contentHash) || planted.where(db, sealedBad).length > 0;
}

function inSendingOrder(db: Db, condition: SQL): Planted[] {
  return planted.where(db, condition).sort((a, b) => a.sendAt - b.sendAt);
}
