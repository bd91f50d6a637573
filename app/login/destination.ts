const STORED_AS = "dissent-destination";
/** As long as a link from `dissent login` works. */
const KEPT_MS = 3_600_000;
const NO_PAGES = ["api", "judge", "login", "metrics"];

/** Remembers the page that was asked for. The link that signs in is opened later, and often in another tab. */
export function keepDestination(next: string): void {
  localStorage.setItem(STORED_AS, `${Date.now()} ${next}`);
}

/** Where to go once signed in: the page that was last asked for, this once, or else the review. */
export function takeDestination(): string {
  const [, at, next = "/"] = /^(\d+) (.*)$/.exec(localStorage.getItem(STORED_AS) ?? "") ?? [];
  localStorage.removeItem(STORED_AS);
  return ownPage(Date.now() - Number(at) < KEPT_MS ? next : "/", window.location.origin);
}

/** Anyone can write a link to the sign-in page, so it leads only to another page of ours, and to no download. */
export function ownPage(next: string, origin: string): string {
  const url = new URL(origin + (next.startsWith("/") ? next : "/"));
  url.searchParams.delete("_rsc");
  const [, first = ""] = url.pathname.split("/");
  const isPage = url.pathname === "/" || (/^[a-z-]+$/.test(first) && !NO_PAGES.includes(first));
  return isPage ? url.href : `${origin}/`;
}
