import { counted } from "@/lib/base/format";
import { FINDINGS } from "@/lib/model/catalogue/findings";
import type { ChannelHealth } from "@/lib/notify/channel-state";
import { oneLine } from "@/lib/notify/channels/chat-text";
import type { CheckOutcome } from "@/lib/services/alerts/check";
import { alertView, RESOLUTION_LABELS } from "@/lib/services/alerts/view";
import type { WaitingFinding } from "@/lib/services/alerts/waiting";

export function checkOutput({ opened, resolved, open, waiting, warnings, channels, pingError }: CheckOutcome) {
  const failing = channels.filter(({ error }) => error !== null);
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
    ...warnings.flatMap(({ kind, summary, next }) => [`Warning: ${FINDINGS[kind].title}`, `  ${summary} ${next}`]),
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
      warnings,
      channels: channels.map(({ name, kind, status, error, waiting }) => ({ name, kind, status, error, waiting })),
      ping_error: pingError,
    },
    text: lines.map(oneLine).join("\n"),
    attention: open.length > 0 || waiting.length > 0 || failing.length > 0 || pingError !== null,
  };
}

function waitingLine(waiting: WaitingFinding[], now: number): string {
  const last = Math.max(...waiting.map(({ pages_by }) => Date.parse(pages_by)));
  const minutes = counted(Math.max(1, Math.ceil((last - now) / 60_000)), "minute");
  const findings = counted(waiting.length, "finding is", "findings are");
  return `${findings} waiting for late events. A pass in ${minutes} will alert on any that still stand.`;
}

function failureLine({ name, error, waiting }: ChannelHealth): string {
  return `The channel ${name} is failing, with ${counted(waiting, "message")} waiting. ${error}`;
}
