import { z } from "zod";
import { UserError } from "@/lib/base/errors";
import { eventType } from "./events/event-type";

export const ROLES = ["owner", "auditor", "labeller", "writer", "agent"] as const;
export type Role = (typeof ROLES)[number];

const names = z.array(z.string().trim().min(1).max(200)).min(1).max(100).optional();

/** What a writer key may be limited to. */
export const keyLimits = z.object({
  sources: names.describe("The only sources that it may write to"),
  checkers: names.describe("It may write these checkers' verdicts, and nothing else"),
});
export type KeyLimits = z.infer<typeof keyLimits>;

/** Who made a request. */
export const callerSchema = z.object({
  /** The key or invitation behind it. Unlike the name, it is never used again. */
  id: z.string(),
  /** The key's or login's name, which events record. */
  name: z.string(),
  role: z.enum(ROLES),
  ...keyLimits.shape,
});
export type Caller = z.infer<typeof callerSchema>;

/** The owner may do whatever any role may. The other roles do not overlap. */
export function mayActAs(caller: Caller, roles: readonly Role[]): boolean {
  return caller.role === "owner" || roles.includes(caller.role);
}

/** `replaces` is the id that a rotated key had before. */
export const keyEvent = eventType<Caller & { outcome: "created" | "confirmed" | "revoked"; replaces?: string }>("key");
export const invitationEvent = eventType<Caller & { outcome: "created" | "confirmed" | "revoked"; expires?: number }>(
  "invitation",
);
export const loginEvent = eventType<Caller & { outcome: "signed_in" | "signed_out" }>("login");

/** A key or invitation as the API and the CLI give it. */
export function withIsoTimes<Holder extends { created: number; expires?: number }>({
  created,
  expires,
  ...holder
}: Holder) {
  const iso = (at: number) => new Date(at).toISOString();
  return { ...holder, created: iso(created), expires: expires === undefined ? undefined : iso(expires) };
}

/** "a,b" as two names. */
export function splitNames(text: string): string[] {
  return text.split(",").filter((name) => name.trim());
}

/** A key's limits in words, or the empty string where it has none. */
export function limitsText({ sources, checkers }: KeyLimits): string {
  return [sources && `source ${sources.join(", ")}`, checkers && `checker ${checkers.join(", ")}`]
    .filter(Boolean)
    .join("; ");
}

/** A limited key is one that a checker may hold, and a checker must not learn which proposals are canaries. */
export function refuseLimited(caller: Caller): void {
  const limits = limitsText(caller);
  if (limits)
    throw new UserError(
      `This key is limited (${limits}), so it cannot handle canaries. Use a writer key with no limits.`,
      403,
    );
}
