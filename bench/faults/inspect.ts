import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import Database from "better-sqlite3";
import { groupBy } from "@/lib/base/collections";
import { alertEvent } from "@/lib/model/alerts";
import { draftEvent } from "@/lib/model/events/drafts";
import { gateEvent } from "@/lib/model/events/gate";
import { verdictEvent } from "@/lib/model/events/verdicts";
import { readEvents } from "@/lib/store/queries/events";
import { openStore } from "@/lib/store/store";
import { secretOf, type World } from "./world";

/** What must hold after any kill. It opens the store as the next command would, and gives each fault in words. */
export function faultsAfterKills(world: World): string[] {
  const { verdicts, drafts, allowed } = ledgerOf(world);
  const stored = groupBy(verdicts, ({ data }) => data.proposal ?? "");
  const isErased = (proposal: string) => stored.get(proposal)?.[0]?.text === null;
  const messages = world.arrived.filter(({ path }) => path === "/message").map(({ body }) => JSON.parse(body));
  const arrivedIds = new Set(messages.map(({ message_id }) => message_id));
  const files = readdirSync(world.dir, { recursive: true, encoding: "utf8" })
    .map((name) => path.join(world.dir, name))
    .flatMap((file) => (statSync(file).isFile() ? [readFileSync(file)] : []));
  return [
    ...each("An acknowledged event was lost", world.acknowledged, (proposal) => !stored.has(proposal)),
    ...each("An acknowledged draft was lost", world.drafts, (id) => !drafts.has(id)),
    ...each("An event was stored twice", [...stored.keys()], (proposal) => stored.get(proposal)?.length !== 1),
    ...each("A message arrived twice", repeated(messages.map(({ body }) => body)), () => true),
    ...each("A message left with no decision on record", [...arrivedIds], (id) => !allowed.has(id)),
    ...each("A message was called sent and never arrived", world.saidSent, (id) => !arrivedIds.has(id)),
    ...each("An acknowledged erasure was lost", world.saidErased, (proposal) => !isErased(proposal)),
    ...each("Erased text is still in a file", world.erasing.filter(isErased), (proposal) =>
      files.some((bytes) => bytes.includes(secretOf(proposal))),
    ),
    ...world.backups.splice(0).flatMap((backup) => backupFaults(world, backup)),
  ];
}

/** The followed rows and the breaches that the store has yet to catch up with. After a quiet run there must be none. */
export function outstanding(world: World): string[] {
  const { verdicts, openings } = ledgerOf(world);
  const stored = new Set(verdicts.map(({ data }) => data.proposal));
  const told = new Set(alertMessages(world).map(({ alert }) => alert));
  const alerted = new Set(openings.map(({ about }) => about.checker));
  return [
    ...each("A followed row was not loaded", world.followed, (proposal) => !stored.has(proposal)),
    ...each("A failing checker opened no alert", world.failing, (checker) => !alerted.has(checker)),
    ...each(
      "An alert was never delivered",
      openings.map(({ alert }) => alert),
      (alert) => !told.has(alert),
    ),
  ];
}

/** A receiver whose answer was lost gets the alert again, and knows it by its `webhook-id`. A second id is a fault. */
export function alertFaults(world: World): { faults: string[]; alerts: number; resent: number } {
  const { openings } = ledgerOf(world);
  const messages = alertMessages(world);
  const distinct = [...new Map(messages.map(({ id, alert }) => [id, alert])).values()];
  const faults = [
    ...each("An alert opened twice", repeated(openings.map(({ key }) => key)), () => true),
    ...each("An alert arrived under two ids", repeated(distinct), () => true),
  ];
  return { faults, alerts: openings.length, resent: messages.length - distinct.length };
}

function backupFaults(world: World, { file, acknowledged, saidDone }: World["backups"][number]): string[] {
  if (!existsSync(file)) return saidDone ? [`An acknowledged backup is missing: ${file}`] : [];
  const copy = new Database(file);
  try {
    if (copy.pragma("integrity_check", { simple: true }) !== "ok") return [`A backup is damaged: ${file}`];
    const held = new Set(copy.prepare("SELECT leaf ->> '$.data.proposal' FROM ledger").pluck().all());
    return each("A backup lacks an event", world.acknowledged.slice(0, acknowledged), (id) => !held.has(id));
  } finally {
    copy.close();
    rmSync(file);
  }
}

function ledgerOf({ dir }: World) {
  const { db, close } = openStore({ data: dir });
  try {
    return {
      verdicts: readEvents(db, verdictEvent),
      drafts: new Set(readEvents(db, draftEvent).map(({ data }) => data.proposal)),
      allowed: new Set(readEvents(db, gateEvent).map(({ data }) => data.message_id)),
      openings: readEvents(db, alertEvent).flatMap(({ data }) => (data.outcome === "opened" ? data : [])),
    };
  } finally {
    close();
  }
}

function alertMessages({ arrived }: World): { id?: string; alert: string }[] {
  return arrived.flatMap(({ path, id, body }) => {
    const { type, data } = JSON.parse(body);
    return path === "/alert" && type === "alert.opened" ? { id, alert: data.id } : [];
  });
}

function repeated(values: string[]): string[] {
  return [...groupBy(values, (value) => value)].flatMap(([value, same]) => (same.length > 1 ? value : []));
}

function each(fault: string, values: string[], isAtFault: (value: string) => boolean): string[] {
  return values.filter(isAtFault).map((value) => `${fault}: ${value}`);
}
