import { isDeepStrictEqual } from "node:util";
import { type Db, inTransaction } from "@/db/connection";
import { addDays, dayOf, earliest, startOfDay } from "@/lib/base/days";
import { UserError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { lastDays } from "@/lib/base/window";
import type { AlertFacts } from "@/lib/model/alerts";
import { alertEvent } from "@/lib/model/alerts";
import type { Channel } from "@/lib/model/config/channels";
import { METHOD } from "@/lib/model/method";
import { enqueueFor } from "@/lib/notify/enqueue";
import { baseUrl } from "@/lib/store/base-url";
import { ingestInProgress } from "@/lib/store/imports/imports";
import { type LongWrite, runBlocking, WriteTurns } from "@/lib/store/imports/write-turns";
import { record } from "@/lib/store/ledger/append";
import { type Alert, alertsFrom, findAlert, openOf, readAlerts } from "@/lib/store/queries/alerts";
import { countOfType, readEvents } from "@/lib/store/queries/events";
import { inReusingSnapshot } from "@/lib/store/reuse";
import type { Store } from "@/lib/store/store";
import { channelsTold, enqueue } from "@/lib/store/work/outbox";
import { alertMessage } from "./alert-message";
import { type ActiveAlert, type Transition, transitions } from "./machine";
import { observe } from "./observe";
import { previousPass } from "./pass-notes";
import { afterUpgrade, alertMethodNote, withCurrentKey } from "./upgrade";
import type { Condition } from "./watches/condition";

/** A finding older than this is history, and opens no alert. Two weeks, so that a weekly job or import stays in view. */
export const RECENT_DAYS = 14;

/** So many alerts are changed and queued in one transaction, which then takes about as long as any turn at the lock. */
const ALERTS_A_TURN = 25;

interface Sending {
  channels: Channel[];
  base: string;
  now: number;
}

interface Plan {
  version: number;
  alerts: Alert[];
  changes: Transition[];
}

export interface Evaluation {
  opened: Alert[];
  resolved: Alert[];
  open: Alert[];
}

/** Opens and resolves alerts, each in one transaction with its messages. Null while a file is half loaded. */
export function evaluate(store: Store, now: number, channels = store.config().alerts.channels): Evaluation | null {
  const { db } = store;
  const [config, configProblem, base] = [store.config(), store.configProblem(), baseUrl(store)];
  const today = dayOf(now, config.timezone);
  // After a long time with no pass, what happened meanwhile is still news.
  const lastPass = dayOf(previousPass(db, now), config.timezone);
  const window = { from: earliest(addDays(today, 1 - RECENT_DAYS), lastPass), to: today };

  const written = new Set<number>();
  // The report is made without the write lock, and again if another process has changed an alert meanwhile.
  for (;;) {
    const plan = inReusingSnapshot(db, () => {
      if (ingestInProgress(db, now)) return null;
      const alerts = readAlerts(db);
      const active = alerts.flatMap(activeOf);
      const open = new Set(active.flatMap(({ facts, dismissed }) => (dismissed ? [] : facts.key)));
      const toldOn = new Map(active.map(({ facts, toldAt }) => [facts, dayOf(toldAt, config.timezone)]));
      const given = { now, open, openedOn: (facts: AlertFacts) => toldOn.get(facts), configProblem };
      const observation = afterUpgrade(db, observe(db, config, window, given), config.timezone, (day) =>
        observe(db, config, lastDays(RECENT_DAYS, day), {
          ...given,
          now: startOfDay(addDays(day, 1), config.timezone),
        }),
      );
      return { version: alertVersion(db), alerts, changes: transitions(observation, active, { now, today }) };
    });
    if (!plan) return null;
    // This thread waits between the turns, so that its deliveries find all of a pass's alerts due together.
    if (runBlocking(carryOut(db, plan, written, { channels, base, now }))) break;
  }
  if (!isDeepStrictEqual(alertMethodNote.get(db), METHOD)) inTransaction(db, () => alertMethodNote.set(db, METHOD));
  const alerts = readAlerts(db);
  return {
    opened: alerts.filter(({ opening }) => written.has(opening.seq)),
    resolved: alerts.filter(({ closing }) => closing && written.has(closing.seq)),
    open: openOf(alerts),
  };
}

/** Writes a plan in turns, and adds its events to `written`. False where another process changed an alert meanwhile. */
function* carryOut(db: Db, plan: Plan, written: Set<number>, sending: Sending): LongWrite<boolean> {
  const before = new Map(plan.alerts.map(({ id, events }) => [id, events]));
  const changed = new Set(plan.changes.flatMap((change) => ("alert" in change ? change.alert.id : [])));
  // A channel that was added later hears of the alerts that are open.
  const untold = openOf(plan.alerts).filter((alert) => !changed.has(alert.id) && isUntold(db, alert, sending.channels));
  const steps = [...plan.changes, ...untold];
  const turns = new WriteTurns(db);
  let { version } = plan;
  for (let start = 0; start < steps.length; start += ALERTS_A_TURN) {
    const isWritten = yield* turns.once(() => {
      if (alertVersion(db) !== version) return false;
      const events = steps.slice(start, start + ALERTS_A_TURN).flatMap((step) => {
        if (!("change" in step)) return step.events;
        const seq = record(db, eventOf(step, sending.now));
        written.add(seq);
        version++;
        return [...("alert" in step ? (before.get(step.alert.id) ?? []) : []), ...readEvents(db, alertEvent, { seq })];
      });
      announce(db, alertsFrom(events), written, sending);
      return true;
    });
    if (!isWritten) return false;
  }
  return alertVersion(db) === version;
}

function isUntold(db: Db, alert: Alert, channels: Channel[]): boolean {
  const listening = channels.filter(({ only }) => only?.includes("alert") ?? true);
  if (listening.length === 0 || !firstTelling(alert)) return false;
  const told = channelsTold(db, alert.id);
  return listening.some(({ name }) => !told.includes(name));
}

/** One that opened quietly is first told of when it is repeated. */
function firstTelling({ events }: Alert) {
  return events.find(({ data }) => TELLINGS.has(data.outcome) && !data.quiet);
}

/** Evaluates as of an earlier time and sends nothing, to give generated data its history. Call it oldest first. */
export function evaluateAt(store: Store, now: number): Evaluation | null {
  return evaluate(store, now, []);
}

/** Closes an alert on the owner's word. It opens again only once its condition has passed and come back. */
export function dismissAlert(store: Store, id: string, who: { by: string; note?: string }, now: number) {
  const { db } = store;
  const sending = { channels: store.config().alerts.channels, base: baseUrl(store), now };
  inTransaction(db, () => {
    const alert = findAlert(db, id);
    if (alert.state !== "open") throw new UserError("This alert is closed already.", 409);
    const data = { ...alert.facts, alert: id, outcome: "resolved", resolution: "dismissed", by: who.by } as const;
    const summary = `Dismissed by ${who.by}, with no sign of recovery.${who.note ? ` Note: ${who.note}` : ""}`;
    const seq = record(db, alertEvent.create(now, data, { summary }), who.by);
    announce(db, alertsFrom([...alert.events, ...readEvents(db, alertEvent, { seq })]), new Set([seq]), sending);
  });
}

/** Queues what the channels have yet to hear of these alerts. Nothing is queued twice. */
function announce(db: Db, alerts: Alert[], written: Set<number>, { channels, base, now }: Sending): void {
  for (const alert of openOf(alerts)) {
    const first = firstTelling(alert);
    if (first) enqueueFor(db, channels, alertMessage(alert, first, base), now);
  }
  for (const alert of alerts) {
    const news = alert.events.filter(({ seq, data }) => written.has(seq) && FOLLOW_UPS.has(data.outcome));
    for (const event of news) enqueue(db, channelsTold(db, alert.id), alertMessage(alert, event, base), now);
  }
}

const TELLINGS = new Set(["opened", "repeated"]);
const FOLLOW_UPS = new Set(["repeated", "resolved"]);

function activeOf({ id, facts, state, told, known }: Alert): ActiveAlert[] {
  return state === "resolved"
    ? []
    : [{ id, facts: withCurrentKey(facts), dismissed: state === "dismissed", toldAt: told.at, known }];
}

function eventOf(transition: Transition, now: number) {
  const outcome = transition.change;
  const stating = (alert: string, { summary, next, held: _held, ...facts }: Condition) =>
    alertEvent.create(now, { ...facts, alert, outcome }, { summary, next });
  if (transition.change === "opened") return stating(newId("alert"), transition.condition);
  const { id, facts } = transition.alert;
  if ("condition" in transition) return stating(id, transition.condition);
  if (transition.change === "ended") return alertEvent.create(now, { ...facts, alert: id, outcome });
  const { resolution, summary } = transition.ending;
  return alertEvent.create(now, { ...facts, alert: id, outcome, resolution }, { summary });
}

/** Changes whenever any alert does. */
function alertVersion(db: Db): number {
  return countOfType(db, alertEvent);
}
