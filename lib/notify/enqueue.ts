import type { Db } from "@/db/connection";
import { newId } from "@/lib/base/ids";
import { type Channel, TOPICS } from "@/lib/model/config/channels";
import type { Notification } from "@/lib/model/notification";
import { baseUrl } from "@/lib/store/base-url";
import type { Store } from "@/lib/store/store";
import { enqueue } from "@/lib/store/work/outbox";
import { splitForChat } from "./channels/chat-text";

/** Queues a message for each channel that takes its type, unless that channel has had it. */
export function enqueueFor(db: Db, channels: readonly Channel[], message: Notification, now: number): void {
  const topic = TOPICS.find((candidate) => message.type.startsWith(`${candidate}.`));
  for (const { name, kind, only } of channels) {
    if (topic && only && !only.includes(topic)) continue;
    const isWhole = kind === "webhook" || kind === "email" || message.alert;
    for (const part of isWhole ? [message] : splitForChat(message)) enqueue(db, [name], part, now);
  }
}

/** `link` is a path, such as /inbox. A channel gets only the first notice with a given `id`. */
export type Notice = Pick<Notification, "type" | "title" | "lines" | "link"> &
  Partial<Pick<Notification, "id" | "urgency" | "verbatim" | "data">>;

/** Queues a message for the owner's channels. The server sends it within a second or so, or else the next `check`. */
export function notifyOwner(store: Store, notice: Notice, now: number): void {
  const { id = newId("msg"), urgency = "normal", link } = notice;
  const message = { ...notice, id, urgency, at: now, link: link.startsWith("/") ? baseUrl(store) + link : link };
  enqueueFor(store.db, store.config().alerts.channels, message, now);
}
