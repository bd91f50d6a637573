import { eventType } from "./event-type";
import type { RowText } from "./verdicts";

/** The name under which the built-in gate logs. Ingested events may not use it. */
export const BUILT_IN_GATE = "dissent";

/** The reason of an allow that needed no token. It excuses only the built-in gate, since any log can say it. */
export const STANDING_APPROVAL = "standing_approval";

/** Stands in an evidence filter for a reason or class that a decision does not give. */
export const NONE_GIVEN = "(none)";

export interface GateData {
  id?: string;
  gate: string;
  decision: "allow" | "refuse";
  /** A short code, such as `no_approval`. The source's own words are in the text. */
  reason?: string;
  action_class?: string;
  actor?: string;
  proposal?: string;
  token_id?: string;
  content_hash?: string;
  message_id?: string;
  external: boolean;
  dry_run?: boolean;
  override_by?: string;
  /** The name of the standing approval that allowed it. */
  standing?: string;
  /** A keyed digest of the recipients and subject. */
  envelope?: string;
  /** Where there are several recipients, a keyed digest of each with the subject. */
  addressees?: string[];
}

export const gateEvent = eventType<GateData, RowText & { reason?: string; recipients?: string[]; subject?: string }>(
  "gate",
);

export interface ApprovalData {
  id?: string;
  gate: string;
  token_id: string;
  action_class?: string;
  proposal?: string;
  content_hash?: string;
  approver?: string;
  /** Epoch milliseconds. */
  expires?: number;
}

export const approvalEvent = eventType<ApprovalData, RowText>("approval");

export interface FreezeData {
  id?: string;
  gate: string;
  frozen: boolean;
  by?: string;
}

export const freezeEvent = eventType<FreezeData, RowText>("freeze");

/** A message that really left, as its provider saw it. */
export interface SendData {
  id?: string;
  message_id?: string;
  /** The Message-ID that it had before its provider gave it another. */
  original_id?: string;
  content_hash?: string;
  /** Other hashes that a gate may have logged for it, such as with other line ends. */
  content_hashes?: string[];
  transport?: string;
  /** Keyed digests of the recipients and subject: as they are, and with the subject's numbers and dates left out. */
  envelope?: string;
  group?: string;
  /** As in a decision. */
  addressees?: string[];
  set_aside?: SetAside;
}

export type SetAside = "to_owner" | "by_hand";

export interface SendText extends RowText {
  /** With cc and bcc. */
  recipients?: string[];
  subject?: string;
  headers?: Record<string, string>;
}

export const sendEvent = eventType<SendData, SendText>("send");

/** The owner's word that a group of sends, past and future, is written by hand; or the taking back of it. */
export const byHandEvent = eventType<{ group: string; outcome: "marked" | "unmarked" }, { note?: string }>("by_hand");

/** Stored sends, by number, that a change of the owner's addresses or the `by_hand` rules puts in another light. */
export const reassessmentEvent = eventType<Record<SetAside | "neither", number[]>>("reassessment");

export interface ScanData {
  id?: string;
  result: "clean" | "findings" | "error";
  files?: number;
  /** How many. The places are in the text. */
  findings?: number;
  /** How many more are in tests, which do not fail a scan. */
  in_tests?: number;
}

type ScanPlaces = { file: string; line: number; primitive: string }[];

export const scanEvent = eventType<
  ScanData,
  RowText & { findings?: ScanPlaces; in_tests?: ScanPlaces; error?: string }
>("scan");

export type DecisionScope = (typeof SCOPES)[number];

/** A dry run releases nothing and a message to the owner needs no approval, so only `external` decisions are audited. */
export const SCOPES = ["external", "owner", "dry_run"] as const;
