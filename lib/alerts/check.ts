import { setTimeout as sleep } from "node:timers/promises";
import type { Outcome } from "@/lib/cli/command";
import { UserError } from "@/lib/errors";
import { counted } from "@/lib/format";
import type { Store } from "@/lib/store/store";
import { oneLine } from "./channels/chat-text";
import { deliver } from "./deliver";
import type { Evaluation } from "./evaluate";
import { type ChannelHealth, channelHealth, pingHealth } from "./health";
import { PUT_OFF, ping, runPass } from "./pass";
import { alertView, RESOLUTION_LABELS } from "./view";

/** `dissent check`: one pass, its deliveries and its ping. It waits up to `waitMs` for a running import to end. */
export async function check(store: Store, waitMs: number): Promise<Outcome> {
  const evaluation = await passBetweenImports(store, waitMs).finally(() => deliver(store, { eager: true }));
  await ping(store, Date.now());

  const { opened, resolved, open } = evaluation;
  const channels = channelHealth(store);
  const failing = channels.filter(({ error }) => error !== null);
  const pingError = pingHealth(store)?.error ?? null;
  const lines = [
    ...open.flatMap((alert) => {
      const { severity, title, summary } = alertView(alert);
      return [
        `${opened.includes(alert) ? "New" : "Open"} (${severity}): ${title}`,
        ...(summary ? [`  ${summary}`] : []),
      ];
    }),
    ...resolved.flatMap(({ facts, closing }) => [
      `${RESOLUTION_LABELS[closing?.data.resolution ?? "withdrawn"]}: ${facts.title}`,
      `  ${closing?.text?.summary}`,
    ]),
    ...failing.map(failureLine),
    ...(pingError ? [`The dead-man ping failed. ${pingError}`] : []),
    open.length > 0 ? `${counted(open.length, "alert is", "alerts are")} open.` : "No alert is open.",
    ...(channels.length === 0 && open.length > 0
      ? ["No channel is set under alerts.channels, so nobody was told."]
      : []),
  ];
  return {
    json: {
      opened: opened.map(alertView),
      resolved: resolved.map(alertView),
      open: open.map(alertView),
      channels: channels.map(({ name, kind, status, error, waiting }) => ({ name, kind, status, error, waiting })),
      ping_error: pingError,
    },
    text: lines.map(oneLine).join("\n"),
    attention: open.length > 0 || failing.length > 0 || pingError !== null,
  };
}

async function passBetweenImports(store: Store, waitMs: number): Promise<Evaluation> {
  const deadline = Date.now() + waitMs;
  for (;;) {
    const evaluation = await runPass(store, Date.now());
    if (evaluation) return evaluation;
    if (Date.now() >= deadline) throw new UserError(`${PUT_OFF} Try again when it has ended, or raise --wait.`);
    await sleep(250);
  }
}

function failureLine({ name, error, waiting }: ChannelHealth): string {
  return `The channel ${name} is failing, with ${counted(waiting, "message")} waiting. ${error}`;
}
