import { NextResponse } from "next/server";
import { z } from "zod";
import { isSameOrigin, sessionCookieName, sessionIn } from "@/app/_server/caller";
import { withCookie } from "@/app/_server/cookie";
import { failedLogin, openRoute, route } from "@/app/_server/route";
import { UserError } from "@/lib/base/errors";
import { signIn, whyRefused } from "@/lib/services/access/logins";
import { signOut } from "@/lib/services/access/sessions";

/** A POST, so that a chat app's preview of the link cannot spend it. */
export const POST = openRoute(
  { summary: "Sign a browser in with a link's token", body: z.strictObject({ token: z.string() }) },
  ({ request, store, body, now }) => {
    const origin = request.headers.get("origin");
    if (origin && !isSameOrigin(request.headers)) throw new UserError("This request came from another site.", 403);
    const signedIn = signIn(store.db, body.token, now);
    if (!signedIn) throw failedLogin(request, whyRefused(body.token));
    const { session, role } = signedIn;
    return withCookie({ session, role }, session, request, now);
  },
);

export const DELETE = route(
  { summary: "Sign this browser out", roles: ["auditor", "labeller"] },
  ({ request, store, now }) => {
    signOut(store.db, sessionIn(request.headers), now);
    const response = NextResponse.json({});
    response.cookies.delete(sessionCookieName());
    return response;
  },
);
