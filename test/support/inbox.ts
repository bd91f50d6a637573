import { onTestFinished } from "vitest";
import { verdictEvent } from "@/lib/model/events/verdicts";
import { messageHash } from "@/lib/model/message/message";
import { collectDraft, submitDraft } from "@/lib/services/gate/drafts";
import { send } from "@/lib/services/gate/release";
import { approveDraft } from "@/lib/services/inbox/decide";
import { editDraft } from "@/lib/services/inbox/edit";
import { append } from "@/lib/store/ledger/append";
import { mailConfig } from "./gate-api";
import { smtpReceiver } from "./receivers";
import { reportOf, tempStore } from "./store";

export const letter = { action_class: "email", recipients: ["ann@example.com"], subject: "Lunch", body: "Fridya?" };

/** A store that mails to a real server, with an agent, an owner and a judge. Each act takes a second. */
export async function inboxStore(settings = "") {
  const smtp = await smtpReceiver();
  onTestFinished(() => smtp.close());
  const store = tempStore(mailConfig(smtp.url, settings));
  const agent = { name: "drafter", id: "key_1", role: "agent" } as const;
  let time = Date.now() - 86_400_000;
  const tick = (ms = 1000) => {
    time += ms;
    return time;
  };
  type Receipt = { id: string; content_hash: string };
  return {
    store,
    smtp,
    tick,
    propose: (more = {}, author = agent) => submitDraft(store, { ...letter, ...more }, author, tick()),
    collect: ({ id }: Receipt) => collectDraft(store.db, id, agent, tick()),
    send: (request: object, actor: string = agent.name) => send(store, { ...letter, ...request }, actor, tick()),
    edit: ({ id, content_hash }: Receipt, change: object) =>
      editDraft(store, id, { content_hash, ...change }, "me", tick()),
    approve: ({ id, content_hash }: Receipt, more = {}) =>
      approveDraft(store, id, { content_hash, ...more }, "me", tick()),
    /** A verdict on the letter, unless `data` says otherwise. */
    judge(verdict: "approve" | "reject" | "error", data = {}, reason?: string, at = tick()) {
      const about = { maker: "drafter", checker: "judge", proposal: "p1", content_hash: messageHash(letter) };
      append(store.db, [verdictEvent.create(at, { ...about, verdict, ...data }, { reason })], {}, tick());
    },
    findings: () => reportOf(store).findings.map(({ kind }) => kind),
  };
}
