import { headers } from "next/headers";
import { redirect } from "next/navigation";
import { cache } from "react";
import { running } from "@/lib/entry/server/running";
import { type Caller, mayActAs } from "@/lib/model/access";
import type { Config } from "@/lib/model/config/schema";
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
