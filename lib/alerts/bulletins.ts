import { gt } from "drizzle-orm";
import { DateTime } from "luxon";
import { inTransaction } from "@/db/connection";
import { events } from "@/db/schema/events";
import { counted } from "@/lib/format";
import { readEvents } from "@/lib/ledger/read";
import { href } from "@/lib/links";
import { checkpointEvent } from "@/lib/proof/events";
import { buildReport } from "@/lib/report/report";
import { weeklyDigest } from "@/lib/review/digest";
import { note } from "@/lib/store/notes";
import type { Store } from "@/lib/store/store";
import { addDays } from "@/lib/time/days";
import { weekOf, windowOfWeek } from "@/lib/time/window";
import { notifyOwner } from "./notify";
import { WEEKDAYS } from "./settings";

const lastDigestWeek = note<string>("digest-week");
const lastCheckpointSent = note<number>("checkpoint-sent");

/** Queues the digest of the last whole week, once its hour has come. Weeks that were missed before it are let go. */
export function queueDigest(store: Store, now: number): void {
  const config = store.config();
  const { digest, channels } = config.alerts;
  if (!digest || channels.length === 0) return;
  const local = DateTime.fromMillis(now, { zone: config.timezone });
  const sendTime = local
    .startOf("week")
    .plus({ days: WEEKDAYS.indexOf(digest.day) })
    .set({ hour: digest.hour });
  const week = weekOf(addDays(local.toFormat("yyyy-MM-dd"), local < sendTime ? -14 : -7));
  const last = lastDigestWeek.get(store.db);
  if (last !== undefined && last >= week) return;

  // The first pass only starts the count: a new owner has not had a week yet.
  const content = last && weeklyDigest(buildReport(store.db, config, windowOfWeek(week), now));
  inTransaction(store.db, () => {
    lastDigestWeek.set(store.db, week);
    if (!content) return;
    const about = { id: `digest_${week}`, type: "digest.weekly", link: href("/", { week }), data: { week } };
    notifyOwner(store, { ...about, ...content }, now);
  });
}

/** Queues each new checkpoint, so that the owner has a copy that the holder of the data folder cannot rewrite. */
export function queueCheckpoints(store: Store, now: number): void {
  const { db } = store;
  if (store.config().alerts.channels.length === 0) return;
  const last = lastCheckpointSent.get(db);
  const unsent = readEvents(db, checkpointEvent, { where: gt(events.seq, last ?? 0) }).sort((a, b) => a.seq - b.seq);
  if (last !== undefined && unsent.length === 0) return;
  inTransaction(db, () => {
    // Of those made before there was a channel, the latest covers the rest.
    for (const { seq, data } of last === undefined ? unsent.slice(-1) : unsent) {
      const notice = {
        id: `checkpoint_${seq}`,
        type: "checkpoint.created",
        title: `Checkpoint of ${counted(data.size, "event")}`,
        lines: ["Keep this note. With it, `dissent verify --checkpoint FILE` shows that history was not rewritten."],
        verbatim: data.note,
        link: "/evidence/trail",
        data: { size: data.size, note: data.note },
      };
      notifyOwner(store, { ...notice, urgency: "quiet" }, now);
    }
    lastCheckpointSent.set(db, unsent.at(-1)?.seq ?? 0);
  });
}
