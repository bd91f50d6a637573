import { randomUUID } from "node:crypto";
import { inTransaction } from "@/db/connection";
import { withoutWaiting } from "@/db/write-lock";
import { messageOf } from "@/lib/base/errors";
import { type Transport, transportFor } from "@/lib/model/config/gate";
import { BUILT_IN_GATE, gateEvent, STANDING_APPROVAL } from "@/lib/model/events/gate";
import { everyoneInvited } from "@/lib/model/message/invite";
import { everyRecipient, hasAttachmentContents, type Message, messageHash } from "@/lib/model/message/message";
import { record } from "@/lib/store/ledger/append";
import type { Store } from "@/lib/store/store";
import { isKnownBadContent } from "@/lib/store/work/planted";
import type { GateAnswer, RedeemRequest, SendRequest } from "./api";
import { type DecisionInput, decide, isItsOwnToken, isOwnerChannel, REFUSALS } from "./decide";
import { type Dispatch, dispatchMessage, expectDelivery } from "./deliver";
import { syncFreeze } from "./freeze";
import { expireGrants, grantOfToken, hasExpired, useGrant } from "./grants";
import { laterThan } from "./later-than";
import { hasLateObjection } from "./objections";
import { checkRate, RateLimited } from "./rate-limit";
import { readDraft } from "./read-draft";
import { refusalDetail } from "./refusal-detail";
import { sendFacts } from "./send-facts";
import { standingFor } from "./standing";

/** A logged decision, and the message to hand to a transport once that is committed. */
export interface LoggedDecision {
  answer: GateAnswer;
  dispatch?: Dispatch;
}

/** The one door out. The token is spent and the decision committed before the transport is called. */
export function send(store: Store, request: SendRequest, actor: string, now: number): Promise<GateAnswer> {
  return carryOut(store, decideSend(store, "send", request, actor, now));
}

/** The same decision, for a caller that has its own transport. */
export function redeem(store: Store, request: RedeemRequest, actor: string, now: number): GateAnswer {
  return decideSend(store, "redeem", request, actor, now).answer;
}

/** Call it outside any transaction. */
export async function carryOut(store: Store, { answer, dispatch }: LoggedDecision): Promise<GateAnswer> {
  if (!dispatch) return answer;
  const { outcome, detail, refused } = await dispatchMessage(store, dispatch);
  return { ...answer, outcome, refused, message: detail };
}

/** Decides and logs in one transaction. Whatever goes wrong, the answer is a refusal or a 429, and the token is intact. */
export function decideSend(
  store: Store,
  door: DecisionInput["door"],
  request: Attempt["request"],
  actor: string,
  now: number,
): LoggedDecision {
  const content_hash = messageHash(request);
  const asked = performance.now();
  try {
    const problem = store.configProblem();
    if (problem) throw new Error(problem);
    return inTransaction(store.db, () => {
      // A token can expire during the wait for the lock.
      const waited = Math.floor(performance.now() - asked);
      return decideAndLog(store, { door, request, content_hash, actor, now: now + waited });
    });
  } catch (error) {
    if (error instanceof RateLimited) throw error;
    console.error(`The gate refused a send: ${messageOf(error)}`);
    logGateError(store, { door, request, content_hash, actor, now });
    return { answer: { decision: "refuse", reason: "gate_error", message: REFUSALS.gate_error, content_hash } };
  }
}

interface Attempt {
  door: DecisionInput["door"];
  request: SendRequest & Pick<DecisionInput, "isDraft">;
  content_hash: string;
  actor: string;
  now: number;
}

function decideAndLog(store: Store, { door, request, content_hash, actor, now }: Attempt): LoggedDecision {
  const { db } = store;
  const config = store.config();
  const { action_class, token, dry_run, isDraft, ...presented } = request;
  const transport = transportFor(config.gate, action_class);
  const freeze = syncFreeze(store, now);
  const presentedGrant = token ? grantOfToken(db, token) : undefined;
  const approved = presentedGrant?.contentHash === content_hash && readDraft(db, presentedGrant.draft, now)?.message;
  const message = approved ? asApproved(approved, presented) : presented;
  const at = laterThan(now, freeze.since, presentedGrant?.minted);
  if (presentedGrant) expireGrants(db, at, [presentedGrant]);
  const facts: DecisionInput = {
    door,
    isDraft,
    actionClass: action_class,
    contentHash: content_hash,
    recipients: everyRecipient(message),
    ownerAddresses: config.gate.owner_addresses,
    from: message.from,
    replyTo: message.reply_to,
    invited: everyoneInvited(message.attachments ?? []),
    transport,
    hasAttachmentContents: hasAttachmentContents(message),
    frozen: freeze.frozen,
    grant: presentedGrant && { ...presentedGrant, expired: hasExpired(presentedGrant, at) },
    objected: presentedGrant && hasLateObjection(db, config, presentedGrant),
    knownBad: isKnownBadContent(db, content_hash),
  };
  // A request with a token stands or falls by it, so that a retry of an approved message is not delivered again.
  const standing = token || isDraft ? {} : standingFor(db, config, facts, actor, at);
  const real = decide({ ...facts, standing: standing.rule !== undefined });
  const decision = dry_run ? ({ decision: "allow", reason: "dry_run" } as const) : real;
  const released = !dry_run && real.decision === "allow";
  const external = !isOwnerChannel(facts);
  // A draft to the owner spends its token like any other, and so leaves once. No message spends another's token.
  const grant = external || isItsOwnToken(facts) ? presentedGrant : undefined;
  if (!released || !(external || grant)) checkRate(store, actor, released ? "to_owner" : "refusal", at);
  if (released && grant) useGrant(db, grant, door);

  const message_id = released ? newMessageId(transport) : undefined;
  const about = { gate: BUILT_IN_GATE, proposal: grant?.draft, token_id: grant?.tokenId };
  const text = { recipients: [...facts.recipients], subject: message.subject };
  const data = { ...about, ...decision, action_class, actor, content_hash, message_id, external, dry_run };
  const rule = decision.reason === STANDING_APPROVAL ? standing.rule : undefined;
  const { envelope, addressees } = sendFacts(db, config).ofDecision(text);
  const digests = { envelope, addressees: released ? addressees : undefined };
  const detail = real.decision === "refuse" ? refusalDetail(db, real.reason, content_hash, actor) : undefined;
  const allowed_by = record(
    db,
    gateEvent.create(
      at,
      { ...data, ...digests, standing: rule },
      released && external ? text : { ...outline(text), reason: detail },
    ),
    actor,
  );

  const whyNot = real.reason === "no_approval" && standing.whyNot ? `${standing.whyNot} ` : "";
  const why = real.decision === "refuse" ? whyNot + (detail ?? REFUSALS[real.reason]) : undefined;
  const answer = { ...decision, message: why, would: dry_run ? real : undefined, content_hash, message_id };
  if (door === "redeem" || !message_id || !transport) return { answer };
  const logged = { ...about, allowed_by, message_id, transport: transport.kind };
  const dispatch = { action: { action_class, ...message }, transport, logged, at, external };
  expectDelivery(db, dispatch);
  return { answer, dispatch };
}

/** Enough to recognise a message that nobody approved, and too little to fill the disk with. */
function outline({ recipients, subject }: { recipients: string[]; subject: string }) {
  const clip = (text: string, most: number) => (text.length > most ? `${[...text].slice(0, most).join("")}…` : text);
  return {
    recipients: [...new Set(recipients)].slice(0, 10).map((address) => clip(address, 100)),
    subject: clip(subject, 200),
  };
}

/** The hash ignores case, order and outer space. What leaves is the copy that the owner read. */
function asApproved(approved: Message, presented: Message): Message {
  return hasAttachmentContents(approved) ? approved : { ...approved, attachments: presented.attachments };
}

function newMessageId(transport: Transport | undefined): string {
  const domain = transport?.kind === "smtp" ? /@([a-z0-9.-]+)>?$/i.exec(transport.from)?.[1] : undefined;
  return `${randomUUID()}@${domain ?? "dissent.invalid"}`;
}

function logGateError(store: Store, { request, content_hash, actor, now }: Attempt): void {
  const { db } = store;
  try {
    checkRate(store, actor, "refusal", now);
    const { action_class, token, dry_run, subject } = request;
    const grant = token ? grantOfToken(db, token) : undefined;
    const about = { gate: BUILT_IN_GATE, proposal: grant?.draft, token_id: grant?.tokenId, content_hash };
    const data = { ...about, reason: "gate_error", action_class, actor, external: true, dry_run };
    const text = outline({ recipients: everyRecipient(request), subject });
    withoutWaiting(db, () => record(db, gateEvent.create(now, { ...data, decision: "refuse" }, text), actor));
  } catch (error) {
    if (error instanceof RateLimited) throw error;
    console.error(`The gate could not log that refusal: ${messageOf(error)}`);
  }
}
