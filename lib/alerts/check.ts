import { setTimeout as sleep } from "node:timers/promises";
import type { CommandOutput } from "@/lib/cli/command";
import { UserError } from "@/lib/errors";
import { counted } from "@/lib/format";
import type { Store } from "@/lib/store/store";
import { oneLine } from "./channels/chat-text";
import { deliverDue } from "./deliver";
import type { Evaluation } from "./evaluate";
import { type ChannelHealth, channelHealth, pingHealth } from "./health";
import { PUT_OFF, ping, runPass } from "./pass";
import { alertView, RESOLUTION_LABELS } from "./view";
import { type WaitingFinding, waitingFindings } from "./waiting";

/** `dissent check`: one pass, its deliveries and its ping. It waits up to `waitMs` for a running import to end. */
export async function runCheck(store: Store, waitMs: number): Promise<CommandOutput> {
  const { evaluation, at } = await passBetweenImports(store, waitMs).finally(() => deliverDue(store, { eager: true }));
  await ping(store, Date.now());

  const { opened, resolved, open } = evaluation;
  const waiting = waitingFindings(store, open, at);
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
    ...waiting.flatMap(({ severity, title, summary }) => [`Waiting (${severity}): ${title}`, `  ${summary}`]),
    ...resolved.flatMap(({ facts, closing }) => [
      `${RESOLUTION_LABELS[closing?.data.resolution ?? "withdrawn"]}: ${facts.title}`,
      `  ${closing?.text?.summary}`,
    ]),
    ...failing.map(failureLine),
    ...(pingError ? [`The dead-man ping failed. ${pingError}`] : []),
    ...(open.length > 0 ? [`${counted(open.length, "alert is", "alerts are")} open.`] : []),
    ...(waiting.length > 0 ? [waitingLine(waiting, Date.now())] : []),
    ...(open.length + waiting.length === 0 ? ["No alert is open."] : []),
    ...(channels.length === 0 && open.length > 0
      ? ["No channel is set under alerts.channels, so nobody was told."]
      : []),
  ];
  return {
    json: {
      opened: opened.map(alertView),
      resolved: resolved.map(alertView),
      open: open.map(alertView),
      waiting,
      channels: channels.map(({ name, kind, status, error, waiting }) => ({ name, kind, status, error, waiting })),
      ping_error: pingError,
    },
    text: lines.map(oneLine).join("\n"),
    attention: open.length > 0 || waiting.length > 0 || failing.length > 0 || pingError !== null,
  };
}

async function passBetweenImports(store: Store, waitMs: number): Promise<{ evaluation: Evaluation; at: number }> {
  const deadline = Date.now() + waitMs;
  for (;;) {
    const at = Date.now();
    const evaluation = await runPass(store, at);
    if (evaluation) return { evaluation, at };
    if (Date.now() >= deadline) throw new UserError(`${PUT_OFF} Try again when it has ended, or raise --wait.`);
    await sleep(250);
  }
}

function waitingLine(waiting: WaitingFinding[], now: number): string {
  const last = Math.max(...waiting.map(({ pages_by }) => Date.parse(pages_by)));
  const minutes = counted(Math.max(1, Math.ceil((last - now) / 60_000)), "minute");
  const findings = counted(waiting.length, "finding is", "findings are");
  return `${findings} waiting for late events. A pass in ${minutes} will page for any that still stand.`;
}

function failureLine({ name, error, waiting }: ChannelHealth): string {
  return `The channel ${name} is failing, with ${counted(waiting, "message")} waiting. ${error}`;
}
