/** Storage belongs to one origin, port included. Cookies go to every port of the host. */
const STORED_AS = "dissent-session";

export function keepSession(session: string): void {
  localStorage.setItem(STORED_AS, session);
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
