import { headers } from "next/headers";
import { redirect } from "next/navigation";
import { cache } from "react";
import { type Caller, mayActAs } from "@/lib/access/roles";
import type { Config } from "@/lib/config/schema";
import { running } from "@/lib/server/running";
import type { Store } from "@/lib/store/store";
import { callerOf } from "./caller";

export interface Viewer extends Caller {
  /** Auditors see the same pages, without the controls. */
  isOwner: boolean;
  store: Store;
  config: Config;
  now: number;
}

/** Every page calls this first. A layout's check is not enough, since Next can render a page without its layout. */
export const requireViewer = cache(async (): Promise<Viewer> => {
  const caller = callerOf(new Headers(await headers()))?.caller;
  if (!caller || !mayActAs(caller, ["auditor"])) redirect("/login");
  const { store } = running();
  return { ...caller, isOwner: caller.role === "owner", store, config: store.config(), now: Date.now() };
});
