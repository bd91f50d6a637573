/** Storage belongs to one origin, port included. Cookies go to every port of the host. */
const STORED_AS = "dissent-session";
/** It outlasts the session, since a guest and the owner get back in by different ways. */
const LAST_ROLE = "dissent-role";

export function keepSession(session: string, role: string): void {
  localStorage.setItem(STORED_AS, session);
  localStorage.setItem(LAST_ROLE, role);
}

/** Whether this browser was last signed in by an invitation. */
export function wasGuest(): boolean {
  return (localStorage.getItem(LAST_ROLE) ?? "owner") !== "owner";
}

/** For someone whose session has ended while they have a page open. */
export function signInAgain(): string {
  const way = wasGuest() ? "Ask the owner for a new invitation" : "Run `dissent login`";
  return `${way}, and open the link in another tab. What you typed stays here.`;
}

export function dropSession(): void {
  localStorage.removeItem(STORED_AS);
}

/** Every request that is no GET needs these, since the cookie only reads. */
export function sessionHeaders(): Record<string, string> {
  const session = localStorage.getItem(STORED_AS);
  return session ? { "x-dissent-session": session } : {};
}

/** Gets a cookie that reads for another five minutes. Gives whether this browser is still signed in. */
export async function renewCookie(): Promise<boolean> {
  if (!localStorage.getItem(STORED_AS)) return false;
  try {
    const response = await fetch("/api/v1/session/renew", { method: "POST", headers: sessionHeaders() });
    // A browser holds the request open until its answer is read.
    await response.text();
    return response.ok;
  } catch {
    return false;
  }
}

/**
 * Redraws the page, and gives whether it could. With the server away or the session ended, a refresh would swap the
 * page, and whatever is typed on it, for an error or the sign-in page. After a sign-out that is what is wanted.
 */
export async function refreshSafely(router: { refresh(): void }): Promise<boolean> {
  if (await isCutOff()) return false;
  router.refresh();
  return true;
}

/** Renews the cookie, and gives whether that failed for a browser that has not signed out. */
export async function isCutOff(): Promise<boolean> {
  return localStorage.getItem(STORED_AS) !== null && !(await renewCookie());
}
