import { inTransaction } from "@/db/connection";
import { dayOf } from "@/lib/base/days";
import type { Notification } from "@/lib/model/notification";
import { sendThrough } from "@/lib/notify/channels/send";
import { notifyOwner } from "@/lib/notify/enqueue";
import { baseUrl } from "@/lib/store/base-url";
import type { Store } from "@/lib/store/store";
import { passProblemNote, unstoredOf } from "./pass-notes";

/** Tells every channel, at most once a day. It writes no event, since the ledger may be the very fault. */
export async function tellOfFailure(store: Store, problem: string, now: number): Promise<void> {
  try {
    store.assertInPlace();
    inTransaction(store.db, () => {
      passProblemNote.set(store.db, problem);
      notifyOwner(store, failureNotice(store, problem, "Start with `dissent verify`.", now), now);
    });
  } catch {
    await tellDirectly(store, problem, now);
  }
}

/** Goes around the outbox, for when the store takes no writes. A channel that fails is tried again at the next call. */
export async function tellDirectly(store: Store, problem: string, now: number): Promise<void> {
  const unstored = unstoredOf(store);
  unstored.problem = problem;
  const advice = "The store cannot be written, so events are refused too. Look at its folder and the free disk space.";
  const notice = failureNotice(store, problem, advice, now);
  const message: Notification = { ...notice, at: now, link: baseUrl(store) + notice.link };
  await Promise.all(
    store.config().alerts.channels.map(async (channel) => {
      if (unstored.told.get(channel.name) === message.id) return;
      unstored.told.set(channel.name, message.id);
      if (await sendThrough(channel, message, now)) unstored.told.delete(channel.name);
    }),
  );
}

function failureNotice(store: Store, problem: string, advice: string, now: number) {
  return {
    id: `pass_failed_${dayOf(now, store.config().timezone)}`,
    type: "pass.failed",
    title: "Dissent cannot evaluate its alerts",
    lines: [problem, `Until that is mended, no alert opens or resolves. ${advice}`],
    link: "/alerts",
    urgency: "high" as const,
  };
}
