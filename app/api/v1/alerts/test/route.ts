import { z } from "zod";
import { route } from "@/app/_server/route";
import { testChannel } from "@/lib/notify/deliver";

export const POST = route(
  {
    summary: "Send a test message through one channel",
    roles: ["owner"],
    body: z.strictObject({ channel: z.string() }),
    response: z.object({ delivered: z.boolean(), error: z.string().nullable() }),
  },
  async ({ store, body, now }) => {
    const failure = await testChannel(store, body.channel, now);
    return { delivered: !failure, error: failure?.error ?? null };
  },
);
