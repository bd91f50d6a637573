import { Webhook } from "standardwebhooks";
import { addDays, dayOf } from "@/lib/base/days";
import type { ReceivedRequest } from "./receivers";

/** The bytes 0 to 31. It guards nothing. */
export const SIGNING_KEY = `whsec_${Buffer.from(Array.from({ length: 32 }, (_, byte) => byte)).toString("base64")}`;

export const HOSTILE_NAME = "<!channel> <img src=x onerror=alert(1)> =1+1";

export const DEFAULTS = { claims: { error_rate: 0.05, catch_rate: 0.8 } };

export function daysAgo(count: number): string {
  return addDays(dayOf(Date.now(), "UTC"), -count);
}

/** Checks each request's signature with the reference verifier, and gives its id and body. */
export function signedWebhooks(requests: ReceivedRequest[]) {
  return requests.map(({ headers, body }) => {
    new Webhook(SIGNING_KEY).verify(body, headers as Record<string, string>);
    return { id: headers["webhook-id"], ...JSON.parse(body) };
  });
}
