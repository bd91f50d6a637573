import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { type Db, inTransaction } from "@/db/connection";
import { whenWritable } from "@/db/write-lock";
import { messageOf } from "@/lib/base/errors";
import type { Transport } from "@/lib/model/config/gate";
import { deliveryEvent } from "@/lib/model/events/drafts";
import { inviteAmong } from "@/lib/model/message/calendar-file";
import { messageIds } from "@/lib/model/message/content-hash";
import type { Action } from "@/lib/model/message/message";
import { sendByCommand } from "@/lib/outbound/command";
import type { Delivery } from "@/lib/outbound/delivery";
import { postHttp } from "@/lib/outbound/http";
import { bareAddress } from "@/lib/outbound/mail-address";
import { sendMail } from "@/lib/outbound/smtp";
import { isFrozen } from "@/lib/store/freeze-file";
import { record } from "@/lib/store/ledger/append";
import type { Store } from "@/lib/store/store";
import { holdLease, isLeased, releaseLease } from "@/lib/store/work/lease";
import { sealedKind } from "@/lib/store/work/sealed";

const logged = z.object({
  gate: z.string(),
  allowed_by: z.int(),
  transport: z.string(),
  message_id: z.string(),
  proposal: z.string().optional(),
  token_id: z.string().optional(),
});

/** A message that the gate has allowed. */
export interface Dispatch {
  action: Action;
  transport: Transport;
  logged: z.infer<typeof logged>;
  at: number;
  external: boolean;
}

/** Deliveries with no outcome yet, by Message-ID. They outlive a crash, so that it leaves no silent gap. */
const underWay = sealedKind("delivery", z.object({ logged }));
const leaseName = (messageId: string) => `delivery:${messageId}`;

/** SMTP's time-out applies to each of several waits. */
const WAITS_PER_DELIVERY = 4;
const POLL_MS = 200;

/** Calls the transport once, and logs what it said. */
export async function dispatchMessage(store: Store, dispatch: Dispatch): Promise<Delivery> {
  const started = performance.now();
  const { outcome, detail, refused, providerId } = await callTransport(store, dispatch);
  const ended = dispatch.at + Math.ceil(performance.now() - started);
  try {
    await whenWritable(store.db, () => logOutcome(store.db, dispatch.logged, { outcome, detail, providerId }, ended));
  } catch (error) {
    // The caller must still learn that it left.
    console.error(`The gate could not log a delivery: ${messageOf(error)}`);
  }
  return { outcome, detail, refused };
}

/** Call it in the transaction that allows the message. */
export function expectDelivery(db: Db, { logged, at, transport }: Dispatch): void {
  underWay.put(db, logged.message_id, { logged });
  holdLease(db, { name: leaseName(logged.message_id), lastsMs: WAITS_PER_DELIVERY * transport.timeoutMs }, at);
}

/** Waits until the deliveries that are under way now have an outcome, or are overdue. */
export async function afterDeliveries(db: Db): Promise<void> {
  const leases = underWay.all(db).map(({ id }) => leaseName(id));
  const isAnyLeft = () => leases.some((lease) => isLeased(db, lease, Date.now()));
  if (!isAnyLeft()) return;
  while (isAnyLeft()) await sleep(POLL_MS);
  // For its caller to be answered.
  await sleep(POLL_MS);
}

/** Logs as `unknown` the deliveries whose process died. They are never tried again. */
export function giveUpOverdue(db: Db, now: number): void {
  const detail = "The server stopped, or the transport hung, before it was known whether this left.";
  for (const { id, value } of underWay.all(db)) {
    if (isLeased(db, leaseName(id), now)) continue;
    inTransaction(db, () => underWay.get(db, id) && logOutcome(db, value.logged, { outcome: "unknown", detail }, now));
  }
}

function logOutcome(db: Db, logged: Dispatch["logged"], { outcome, detail, providerId }: Delivery, now: number): void {
  inTransaction(db, () => {
    underWay.remove(db, logged.message_id);
    releaseLease(db, leaseName(logged.message_id));
    record(
      db,
      deliveryEvent.create(
        now,
        { ...logged, outcome, provider_id: providerId },
        detail ? { error: detail } : undefined,
      ),
    );
  });
}

function callTransport(
  { dir, configFile }: Store,
  { action, transport, external, logged: { message_id, token_id } }: Dispatch,
): Promise<Delivery> {
  const { timeoutMs } = transport;
  const payload = { ...(token_id ? action : withoutNames(action)), message_id };
  switch (transport.kind) {
    case "webhook":
      return postHttp(transport.url, JSON.stringify(payload), { headers: transport.headers, timeoutMs });
    case "command":
      return sendByCommand(transport.argv, payload, { cwd: path.dirname(configFile), env: transport.env, timeoutMs });
    case "smtp": {
      const { from, recipients: to, cc, bcc, subject, body: text, html } = action;
      const invite = inviteAmong(action.attachments ?? []);
      const attachments = action.attachments?.map(({ name, content_base64 = "" }, index) => ({
        name,
        inviteMethod: index === invite?.index ? invite.method : undefined,
        content: Buffer.from(content_base64, "base64"),
      }));
      const [inReplyTo] = messageIds(action.in_reply_to);
      const thread = { replyTo: action.reply_to, inReplyTo, references: messageIds(action.references) };
      const mail = { sender: transport.from, from, to, cc, bcc, subject, text, html, attachments, ...thread };
      // A mail server can take many seconds to get as far as the message.
      const holdBack = () =>
        external && isFrozen(dir) ? "Sending was frozen before the mail server had the message." : undefined;
      return sendMail(transport.url, { ...mail, messageId: message_id }, { timeoutMs, holdBack });
    }
  }
}

/** With no token, the addresses alone earned the allow. A transport that is not mail might take a name for a person. */
function withoutNames({ recipients, cc, bcc, ...rest }: Action): Action {
  return { ...rest, recipients: recipients.map(bareAddress), cc: cc?.map(bareAddress), bcc: bcc?.map(bareAddress) };
}
