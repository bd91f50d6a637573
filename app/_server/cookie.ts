import { NextResponse } from "next/server";
import { DAY_MS } from "@/lib/base/days";
import type { HttpRequest } from "@/lib/base/http-request";
import { running } from "@/lib/entry/server/running";
import { cookieFor } from "@/lib/services/access/sessions";
import { sessionCookieName } from "./caller";

/** An answer that gives the browser a fresh cookie for its session. */
export function withCookie(body: object, session: string, { headers }: HttpRequest, now: number): NextResponse {
  const response = NextResponse.json(body);
  response.cookies.set(sessionCookieName(), cookieFor(running().store.db, session, now) ?? "", {
    httpOnly: true,
    // Lax, so that the link in an alert opens signed in.
    sameSite: "lax",
    secure: headers.get("origin")?.startsWith("https:"),
    // Long after it stops reading, it tells that this browser may have a session to renew it with.
    maxAge: (30 * DAY_MS) / 1000,
  });
  return response;
}
