import type { Message } from "@/lib/model/message/message";
import type { DeliveryOutcome } from "@/lib/outbound/delivery";
import { eventType } from "./event-type";

/** The checker of every draft, whichever of the owner's keys or logins decided it. */
export const INBOX_CHECKER = "owner";

export interface DraftData {
  gate: string;
  /** The draft's id. */
  proposal: string;
  actor: string;
  action_class: string;
  content_hash: string;
  /** The id under which the pipeline's checkers judge it. */
  pipeline_proposal?: string;
  /** The number of the planted copy's event, where one waited in its place before it was written. */
  held_behind?: number;
}

export type DraftText = Message & { note?: string };

export const draftEvent = eventType<DraftData, DraftText>("draft");

/** The owner's new text for a waiting draft. Its attachments are given by digest, since the draft holds their content. */
export const draftEditedEvent = eventType<
  { gate: string; proposal: string; content_hash: string; replaces: string; by: string },
  Message & { reason?: string }
>("draft_edited");

/** An approval that the owner gave without the yes of these guarding checkers. */
export const overrideEvent = eventType<
  {
    gate: string;
    proposal: string;
    token_id: string;
    content_hash: string;
    checkers: string[];
    /** The noes that it overrode, by event number. Where absent, they are all those stored before it. */
    objections?: number[];
    by: string;
  },
  { reason: string }
>("override");

export type DraftOutcome = "approved" | "rejected" | "withdrawn";

/** Takes a draft out of the Inbox. The verdict beside it cannot do that, since anyone may ingest a verdict. */
export const draftClosedEvent = eventType<
  { gate: string; proposal: string; outcome: DraftOutcome; by?: string },
  { reason: string }
>("draft_closed");

/**
 * Takes back an approval whose token is unspent. The verdict stands, since it is what the owner first decided.
 * `withdrawn` says that the draft's author did it.
 */
export const revocationEvent = eventType<
  { gate: string; proposal: string; token_id: string; by: string; withdrawn?: true },
  { reason: string }
>("revocation");

export interface DeliveryData {
  gate: string;
  outcome: DeliveryOutcome;
  /** The number of the `gate` event that allowed it. */
  allowed_by: number;
  transport: string;
  message_id: string;
  /** The id that the mail server gave it, which some put in place of the Message-ID. */
  provider_id?: string;
  proposal?: string;
  token_id?: string;
}

export const deliveryEvent = eventType<DeliveryData, { error: string }>("delivery");
