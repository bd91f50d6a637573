export const ROLES = ["owner", "auditor", "writer", "agent"] as const;
export type Role = (typeof ROLES)[number];

/** Who made a request. */
export interface Caller {
  /** The key's or login's name, which events record. */
  name: string;
  role: Role;
  /** The key or invitation behind it. Unlike the name, it is never used again. */
  id: string;
}

/** The owner may do whatever any role may. The other roles do not overlap. */
export function mayActAs(caller: Caller, roles: readonly Role[]): boolean {
  return caller.role === "owner" || roles.includes(caller.role);
}
