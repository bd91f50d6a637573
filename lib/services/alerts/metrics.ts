import { dayOf } from "@/lib/base/days";
import { lastDays } from "@/lib/base/window";
import { SEVERITIES } from "@/lib/model/catalogue/problem";
import { STATES } from "@/lib/model/catalogue/states";
import type { PairReport } from "@/lib/model/report";
import { type ChannelHealth, channelHealth } from "@/lib/notify/channel-state";
import { currentReport } from "@/lib/services/review/report";
import { openOf, readAlerts } from "@/lib/store/queries/alerts";
import { ledgerSize } from "@/lib/store/queries/events";
import type { Store } from "@/lib/store/store";
import { passHealth } from "./health";

/** A value that is not known has no sample: a rate of 0 would read as "never disagrees". */
type Sample = [labels: Record<string, string>, value: number | boolean | null | undefined];

/** The state of things in Prometheus's text format. Counts over a moving window are gauges, so all of these are. */
export function metrics(store: Store, now: number): string {
  const { db } = store;
  const config = store.config();
  const { pairs, findings } = currentReport(db, config, lastDays(7, dayOf(now, config.timezone)), now);
  const open = openOf(readAlerts(db));
  const channels = channelHealth(store);
  const { lastPass } = passHealth(store, now);

  const one = (value: Sample[1]): Sample[] => [[{}, value]];
  const byPair = (value: (pair: PairReport) => Sample[1]) =>
    pairs.map((pair): Sample => [{ maker: pair.maker, checker: pair.checker }, value(pair)]);
  const byChannel = (value: (channel: ChannelHealth) => Sample[1]) =>
    channels.map((channel): Sample => [{ channel: channel.name }, value(channel)]);

  const gauges: [name: string, help: string, samples: Sample[]][] = [
    ["last_pass_timestamp_seconds", "When the last pass finished, or 0.", one((lastPass ?? 0) / 1000)],
    ["config_readable", "Whether the config can be read.", one(store.configProblem() === null)],
    ["ledger_events", "Events in the ledger.", one(ledgerSize(db))],
    [
      "alerts_open",
      "Open alerts.",
      SEVERITIES.map((severity) => [{ severity }, open.filter(({ facts }) => facts.severity === severity).length]),
    ],
    ["channel_failing", "Whether a channel is failing.", byChannel(({ error }) => error !== null)],
    ["channel_waiting", "Messages that wait for a channel.", byChannel(({ waiting }) => waiting)],
    [
      "pair_state",
      "1 for the state that each pair is in.",
      pairs.map(({ maker, checker, state }) => [{ maker, checker, state, severity: STATES[state].severity }, 1]),
    ],
    ["pair_decided", "Decided verdicts in the last 7 days.", byPair(({ verdicts }) => verdicts.decided)],
    ["pair_disagreed", "Rejections in the last 7 days.", byPair(({ verdicts }) => verdicts.disagreed)],
    ["pair_undecided", "Errors and abstentions in the last 7 days.", byPair(({ verdicts }) => verdicts.undecided)],
    ["pair_disagreement_ratio", "Disagreement in the last 7 days.", byPair(({ disagreement }) => disagreement?.rate)],
    ["pair_floor_ratio", "The floor that the claims give.", byPair(({ floor }) => floor)],
    ["pair_alarm_open", "Whether the floor's alarm is open.", byPair(({ claims, alarm }) => claims && alarm.open)],
    [
      "pair_drop_alarm_open",
      "Whether the drop alarm is open.",
      byPair(({ drop_alarm: { open, usual_rate } }) => usual_rate && open),
    ],
    [
      "pair_catch_alarm_open",
      "Whether the catch alarm is open.",
      byPair(({ claims, canaries, catch_alarm: { open } }) => (open || (claims && canaries.bad > 0) ? open : null)),
    ],
    [
      "pair_canary_catch_ratio",
      "Known-bad canaries caught in 90 days, by the checker that runs now.",
      byPair(({ current }) => current.canaries.catch?.rate),
    ],
    [
      "finding_events",
      "Events behind each finding of the last 7 days.",
      findings.map(({ kind, subject, group, count }) => [{ kind, subject, ...(group && { group }) }, count]),
    ],
  ];
  return gauges.map(([name, help, samples]) => gauge(`dissent_${name}`, help, samples)).join("");
}

function gauge(name: string, help: string, samples: Sample[]): string {
  const lines = samples.flatMap(([labels, value]) => {
    if (value === null || value === undefined) return [];
    const written = Object.entries(labels).map(([label, text]) => `${label}="${escaped(text)}"`);
    return `${name}${written.length > 0 ? `{${written.join(",")}}` : ""} ${Number(value)}\n`;
  });
  return `# HELP ${name} ${help}\n# TYPE ${name} gauge\n${lines.join("")}`;
}

function escaped(text: string): string {
  return text.replace(/[\\"]/g, "\\$&").replaceAll("\n", "\\n");
}
