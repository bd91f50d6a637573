import { z } from "zod";
import { UserError } from "@/lib/base/errors";
import { configEvent } from "@/lib/model/events/config";
import { ANSWERS, answerEvent, signOffEvent } from "@/lib/model/review";
import { createCheckpoint } from "@/lib/services/proof/checkpoint";
import { record } from "@/lib/store/ledger/append";
import { readEvents } from "@/lib/store/queries/events";
import type { Store } from "@/lib/store/store";
import { addWeeks } from "./calendar";
import { buildAgenda, figuresAsDrawn } from "./review";

const week = z.string().describe("An ISO week, such as 2026-W40");
const note = z.string().trim().max(4000).optional();

export const answerRequest = z
  .strictObject({
    week,
    item: z.string().describe("The item's id in that week's review"),
    outcome: z.enum(ANSWERS),
    weeks: z.int().min(1).max(13).default(4).describe("How many weeks after this one a snooze covers"),
    note,
    was: z
      .enum(["open", "acknowledged", "snoozed"])
      .optional()
      .describe("The item's state as you saw it. Another is a 409."),
  })
  .refine(({ outcome, note }) => outcome !== "noted" || note, { path: ["note"], message: "Write the note first" });

export const signOffRequest = z.strictObject({
  week,
  version: z.string().describe("The version of the review that was read"),
  note,
});

const CHANGED = "New data has changed this review since it was drawn. Reload it and read it again.";

/** Acknowledges, snoozes, reopens or notes an item. Gives the event's number. */
export function answerItem(store: Store, request: z.infer<typeof answerRequest>, by: string, now: number): number {
  const { outcome, note } = request;
  const { week, items } = buildAgenda(store.db, store.config(), request.week, now);
  const item = items.find(({ id }) => id === request.item);
  if (!item) throw new UserError(CHANGED, 409);
  if (request.was && request.was !== item.state && outcome !== "noted")
    throw new UserError(`This item is now ${item.state}. Reload the page to see it.`, 409);
  const entries = item.entries.map(({ key }) => key);
  const through = outcome === "snoozed" ? addWeeks(week, request.weeks) : undefined;
  return record(
    store.db,
    answerEvent.create(now, { week, outcome, entries, through }, note ? { note } : undefined),
    by,
  );
}

/** Puts a week's figures and the config in the ledger, under a checkpoint. Signing again replaces nothing. */
export async function signOff(
  store: Store,
  request: z.infer<typeof signOffRequest>,
  by: string,
  now: number,
): Promise<{ event: number; checkpoint: string }> {
  const { db } = store;
  const agenda = buildAgenda(db, store.config(), request.week, now);
  const { week, report, items } = agenda;
  const figures = figuresAsDrawn(agenda, request.version);
  if (!figures) throw new UserError(CHANGED, 409);
  const [config] = readEvents(db, configEvent, { newestFirst: true, limit: 1 });
  const tally = (state: string) => items.filter((item) => item.state === state).length;
  const signed = {
    week,
    window: report.window,
    items: { open: tally("open"), acknowledged: tally("acknowledged"), snoozed: tally("snoozed") },
    figures,
    config: config ? { ...config.data, event: config.seq } : null,
  };
  const event = record(db, signOffEvent.create(now, signed, request.note ? { note: request.note } : undefined), by);
  const { note: checkpoint } = await createCheckpoint(db, { cause: "sign_off", by }, now);
  return { event, checkpoint };
}
