import { baseUrl } from "@/lib/server/base-url";
import { newId } from "@/lib/store/sealed";
import type { Store } from "@/lib/store/store";
import type { Notification } from "./message";
import { enqueueFor } from "./outbox";

/** `link` is a path, such as /inbox. A channel gets only the first notice with a given `id`. */
export type Notice = Pick<Notification, "type" | "title" | "lines" | "link"> &
  Partial<Pick<Notification, "id" | "urgency" | "verbatim" | "data">>;

/** Queues a message for the owner's channels. The server sends it within a second or so, or else the next `check`. */
export function notifyOwner(store: Store, notice: Notice, now: number): void {
  const { id = newId("msg"), urgency = "normal", link } = notice;
  const message = { ...notice, id, urgency, at: now, link: link.startsWith("/") ? baseUrl(store) + link : link };
  enqueueFor(store.db, store.config().alerts.channels, message, now);
}
