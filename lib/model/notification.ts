import type { AlertFacts } from "./alerts";

/** What the outbox holds. Every text in it is plain and unescaped: each channel escapes in its own way. */
export interface Notification {
  /** The same on every attempt. */
  id: string;
  /** Dotted, as `alert.opened`. */
  type: string;
  at: number;
  title: string;
  lines: string[];
  /** Shown line for line, as a signed checkpoint must be. Never users' text. */
  verbatim?: string;
  link: string;
  evidence?: string;
  /** How loudly a phone should tell of it. */
  urgency: "high" | "normal" | "quiet";
  alert?: Pick<AlertFacts, "kind" | "severity"> & { id: string };
  /** The addresses that have it already, where a mail server refused the others. */
  reached?: string[];
  /** Further fields of a webhook's `data`. */
  data?: Record<string, unknown>;
}
