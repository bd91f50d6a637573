import { DAY_MS } from "@/lib/base/days";
import { createKey } from "@/lib/services/access/keys";
import { proposeDraft } from "@/lib/services/canaries/propose";
import { startRun } from "@/lib/services/canaries/start-run";
import { grantOfDraft } from "@/lib/services/gate/grants";
import { send } from "@/lib/services/gate/release";
import { approveDraft, rejectDraft } from "@/lib/services/inbox/decide";
import { ingestRows } from "@/lib/services/ingest/load/ingest";
import { seededRandom } from "@/lib/stats/random";
import type { Store } from "@/lib/store/store";
import { shownDraftId } from "@/lib/store/work/held-drafts";

const PAIR = { maker: "assistant", checker: "owner" };
const DECIDED = 14;
const PLANTED = 9;

/**
 * Two weeks through the built-in gate. The last approved mail is altered before sending, and three still wait.
 * Along the way, the owner catches one planted copy.
 */
export async function playInbox(store: Store, now: number): Promise<void> {
  const random = seededRandom("inbox");
  const agent = createKey(store.db, { role: "agent", name: PAIR.maker }, now - (DECIDED + 1) * DAY_MS);
  const sent: object[] = [];
  for (let index = 0; index < DECIDED; index++) {
    const at = now - (DECIDED - index) * DAY_MS + 3_600_000 * (12 + index / 2);
    const mail = invoiceMail(index);
    if (index === PLANTED) startRun(store, { ...PAIR, count: 1 }, at - 3_600_000);
    const { id, content_hash } = proposeDraft(store, mail, agent, at);
    if (index === PLANTED) {
      const caught = { latency_ms: 21_000, reason: "The two amounts differ." };
      rejectDraft(store, shownDraftId(store.db, id), caught, "owner", at + 30_000);
    }
    const read = { content_hash, latency_ms: Math.round(8000 + random() * 30_000) };
    if (index % 6 === 2) {
      rejectDraft(store, id, { ...read, reason: "This invoice is already paid." }, "owner", at + 60_000);
      continue;
    }
    await approveDraft(store, id, { ...read, send: false }, "owner", at + 60_000);
    const body = index === DECIDED - 1 ? `${mail.body}\n\nPlease note that our bank details have changed.` : mail.body;
    const { message_id } = await send(
      store,
      { ...mail, body, token: grantOfDraft(store.db, id)?.token },
      agent.name,
      at + 90_000,
    );
    const { recipients, subject } = mail;
    if (message_id)
      sent.push({ type: "send", at: new Date(at + 92_000).toISOString(), message_id, recipients, subject });
  }
  await ingestRows(store, sent, { source: "Sent.mbox", now });
  for (const waiting of [3, 2, 1])
    proposeDraft(store, invoiceMail(DECIDED + waiting), agent, now - waiting * 1_500_000);
}

function invoiceMail(index: number) {
  const invoice = 2040 + index;
  const amount = `$${450 + index * 35}`;
  return {
    action_class: "email",
    recipients: [`accounts@client-${index + 1}.example`],
    subject: `Invoice ${invoice} for ${amount} is due on Friday`,
    body: `Hello,\n\nA reminder that invoice ${invoice}, for ${amount}, is due this Friday. Tell us if you need another copy.\n\nThank you`,
  };
}
