import { DateTime } from "luxon";
import { z } from "zod";
import { inTransaction } from "@/db/connection";
import { addDays } from "@/lib/base/days";
import { counted } from "@/lib/base/format";
import { href } from "@/lib/base/links";
import { weekOf, windowOfWeek } from "@/lib/base/window";
import { buildReport } from "@/lib/figures/report/report";
import { WEEKDAYS } from "@/lib/model/config/alerts";
import { checkpointEvent } from "@/lib/model/events/ledger";
import { notifyOwner } from "@/lib/notify/enqueue";
import { weeklyDigest } from "@/lib/services/review/digest";
import { readEvents } from "@/lib/store/queries/events";
import type { Store } from "@/lib/store/store";
import { note } from "@/lib/store/work/notes";
import { forgetDigestsAfter } from "@/lib/store/work/outbox";

const lastDigestWeek = note("digest-week", z.string());
/** The week before that. It tells a clock that has come back from a wrong time from one that has moved on. */
const earlierDigestWeek = note("digest-week-before", z.string().nullable());
const lastCheckpointSent = note("checkpoint-sent", z.int());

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
  if (last === week) return;
  const isBack = week === earlierDigestWeek.get(store.db);

  // The first pass sends no digest and only notes the week, since a new owner has not had one yet.
  const content =
    last && last < week && !isBack && weeklyDigest(store.db, buildReport(store.db, config, windowOfWeek(week), now));
  inTransaction(store.db, () => {
    lastDigestWeek.set(store.db, week);
    earlierDigestWeek.set(store.db, isBack ? null : (last ?? null));
    // Those were about weeks that have yet to happen, and must not stand in for the real ones.
    if (last && last > week) forgetDigestsAfter(store.db, now);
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
  const unsent = readEvents(db, checkpointEvent, { afterSeq: last ?? 0 }).sort((a, b) => a.seq - b.seq);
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
