import { hash } from "node:crypto";
import type { Committed } from "./events";

/** SHA-256, in hex, of these nine fields as a compact JSON array. Stored ledgers depend on the order. */
export function commitmentOf(canary: Committed): string {
  const { salt, proposal, item, truth, category, source, maker, checker, via } = canary;
  return hash("sha256", JSON.stringify([salt, proposal, item, truth, category, source, maker, checker, via]));
}
