import { headers } from "next/headers";
import { redirect } from "next/navigation";
import { cache } from "react";
import { href } from "@/lib/base/links";
import { running } from "@/lib/entry/server/running";
import { type Caller, mayActAs } from "@/lib/model/access";
import type { Config } from "@/lib/model/config/schema";
import type { Store } from "@/lib/store/store";
import { callerOf, cookieIn } from "./caller";

export interface Viewer extends Caller {
  /** Auditors see the same pages, without the controls. */
  isOwner: boolean;
  store: Store;
  config: Config;
  now: number;
}

/** Every page calls this first. A layout's check is not enough, since Next can render a page without its layout. */
export async function requireViewer(): Promise<Viewer> {
  const viewer = await requireViewerOrLabeller();
  if (viewer.role === "labeller") redirect("/spot-checks");
  return viewer;
}

/** For the spot checks and the frame around them, which must then show a labeller nothing but the sample. */
export const requireViewerOrLabeller = cache(async (): Promise<Viewer> => {
  const given = new Headers(await headers());
  const caller = callerOf(given)?.caller;
  const next = given.get("x-dissent-path") ?? "/";
  // The sign-in page comes back here, once it has renewed a cookie that has run out or a new link has been used.
  if (!caller && (cookieIn(given) || next !== "/")) redirect(href("/login", { next }));
  if (!caller || !mayActAs(caller, ["auditor", "labeller"])) redirect("/login");
  const { store } = running();
  return { ...caller, isOwner: caller.role === "owner", store, config: store.config(), now: Date.now() };
});
