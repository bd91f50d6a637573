import { pairHref } from "@/lib/base/links";
import type { WindowQuery } from "@/lib/base/window";
import type { PairName } from "@/lib/model/config/pairs";

/** Each key is also the id of its tab's section, so a link may name a tab by its fragment alone. */
export const TABS = {
  account: "Full account",
  catch: "Catch rate",
  canaries: "Canaries",
  misses: "Real misses",
  independence: "Independence",
  rejections: "Rejections",
};

export type TabName = keyof typeof TABS;
export const TAB_NAMES = Object.keys(TABS) as TabName[];

export function isTab(name: string | undefined): name is TabName {
  return TAB_NAMES.some((tab) => tab === name);
}

export function tabHref(pair: PairName, tab: TabName, days: WindowQuery): string {
  return `${pairHref(pair, { ...days, tab })}#${tab}`;
}
