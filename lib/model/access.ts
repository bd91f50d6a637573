import { z } from "zod";
import { eventType } from "./events/event-type";

export const ROLES = ["owner", "auditor", "writer", "agent"] as const;
export type Role = (typeof ROLES)[number];

/** Who made a request. */
export const callerSchema = z.object({
  /** The key or invitation behind it. Unlike the name, it is never used again. */
  id: z.string(),
  /** The key's or login's name, which events record. */
  name: z.string(),
  role: z.enum(ROLES),
});
export type Caller = z.infer<typeof callerSchema>;

/** The owner may do whatever any role may. The other roles do not overlap. */
export function mayActAs(caller: Caller, roles: readonly Role[]): boolean {
  return caller.role === "owner" || roles.includes(caller.role);
}

export const keyEvent = eventType<Caller & { outcome: "created" | "confirmed" | "revoked" }>("key");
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
