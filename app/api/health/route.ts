import { z } from "zod";
import { openRoute } from "@/app/_server/route";
import { channelHealth } from "@/lib/notify/channel-state";
import { passHealth } from "@/lib/services/alerts/health";

const response = z.object({
  status: z.enum(["ok", "starting", "stale"]),
  last_pass: z.iso.datetime().nullable(),
  failing_channels: z.int(),
});

export const GET = openRoute(
  { summary: "Whether Dissent is working: 503 once its passes have stopped", response },
  ({ store, now }) => {
    const { status, lastPass } = passHealth(store, now);
    const body: z.infer<typeof response> = {
      status,
      last_pass: lastPass === null ? null : new Date(lastPass).toISOString(),
      failing_channels: channelHealth(store).filter(({ error }) => error !== null).length,
    };
    return Response.json(body, { status: status === "stale" ? 503 : 200 });
  },
);
