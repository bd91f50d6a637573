import { z } from "zod";
import { RESOLUTIONS, type Resolution } from "@/lib/model/alerts";
import { ALERT_KINDS } from "@/lib/model/catalogue/alerts";
import { SEVERITIES } from "@/lib/model/catalogue/problem";
import { STATE_NAMES } from "@/lib/model/catalogue/states";
import type { Alert } from "@/lib/store/queries/alerts";

/** An alert as the API, the CLI and webhooks give it. Its fields are public: add, never rename. */
export const alertSchema = z.object({
  id: z.string(),
  kind: z.enum(ALERT_KINDS),
  subject: z.string(),
  severity: z.enum(SEVERITIES),
  state: z.enum(STATE_NAMES).nullable().describe("For an alert on a checker, the worst state of the pairs concerned"),
  status: z.enum(["open", "resolved"]),
  title: z.string(),
  summary: z.string().nullable().describe("Null once erased"),
  next: z.string().nullable(),
  maker: z.string().nullable(),
  makers: z.array(z.string()).describe("Every maker for which the checker fails"),
  checker: z.string().nullable(),
  source: z.string().nullable(),
  opened_at: z.iso.datetime(),
  resolved_at: z.iso.datetime().nullable(),
  resolution: z.enum(RESOLUTIONS).nullable().describe("Only `recovered` means that things are well again"),
  page: z.string().describe("The path of the page that explains it"),
  evidence: z.string().nullable().describe("The path of the events behind it"),
});
export type AlertView = z.infer<typeof alertSchema>;

export function alertView({ id, facts, opening, described, closing }: Alert): AlertView {
  const { kind, subject, severity, title, about, page, evidence = null } = facts;
  return {
    id,
    kind,
    subject,
    severity,
    state: facts.state ?? null,
    status: closing ? "resolved" : "open",
    title,
    summary: described.text?.summary ?? null,
    next: described.text?.next ?? null,
    maker: about.maker ?? null,
    makers: (facts.makers ?? [about.maker ?? ""]).filter(Boolean),
    checker: about.checker ?? null,
    source: about.source ?? null,
    opened_at: new Date(opening.at).toISOString(),
    resolved_at: closing ? new Date(closing.at).toISOString() : null,
    resolution: closing?.data.resolution ?? null,
    page,
    evidence,
  };
}

export const RESOLUTION_LABELS: Record<Resolution, string> = {
  recovered: "Recovered",
  lapsed: "Not seen again",
  withdrawn: "Withdrawn",
  superseded: "Superseded",
  accepted: "Accepted",
  dismissed: "Dismissed",
};
