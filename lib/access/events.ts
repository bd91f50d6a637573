import { eventType } from "@/lib/ledger/event-type";
import type { Role } from "./roles";

interface Holder {
  id: string;
  name: string;
  role: Role;
}

export const keyEvent = eventType<Holder & { outcome: "created" | "revoked" }>("key");
export const invitationEvent = eventType<Holder & { outcome: "created" | "revoked"; expires?: number }>("invitation");
export const loginEvent = eventType<Holder & { outcome: "signed_in" | "signed_out" }>("login");
