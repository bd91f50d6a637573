import { eventType } from "@/lib/ledger/event-type";
import type { AlertFacts, AlertText, Resolution } from "./condition";

/** `ended` notes, without a message, that the condition behind a dismissed alert has passed. */
export type AlertChange = "opened" | "repeated" | "resolved" | "ended";

export interface AlertData extends AlertFacts {
  alert: string;
  outcome: AlertChange;
  resolution?: Resolution;
  by?: string;
}

export const alertEvent = eventType<AlertData, AlertText>("alert");
