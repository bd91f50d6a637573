import { eventType } from "@/lib/ledger/event-type";
import type { RowText } from "@/lib/ledger/events";

/** The name under which the built-in gate logs. Ingested events may not use it. */
export const BUILT_IN_GATE = "dissent";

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
  content_hash?: string;
  transport?: string;
}

export const sendEvent = eventType<SendData, RowText & { recipients?: string[]; subject?: string }>("send");

export interface ScanData {
  id?: string;
  result: "clean" | "findings" | "error";
  files?: number;
  /** How many. The places are in the text. */
  findings?: number;
}

export const scanEvent = eventType<
  ScanData,
  RowText & { findings?: { file: string; line: number; primitive: string }[]; error?: string }
>("scan");
