import type { Db } from "@/db/connection";
import { UserError } from "@/lib/base/errors";
import { type AlertData, type AlertFacts, type AlertText, alertEvent, worstFirst } from "@/lib/model/alerts";
import { readEvents, type StoredEvent } from "./events";

export type AlertEvent = StoredEvent<AlertData, AlertText>;

/** A `dismissed` alert is closed, but its condition still holds and must not open another. */
type AlertState = "open" | "dismissed" | "resolved";

export interface Alert {
  id: string;
  state: AlertState;
  /** As of its latest event. */
  facts: AlertFacts;
  opening: AlertEvent;
  /** Its opening, or its latest repeat. */
  told: AlertEvent;
  /** What the owner knows of it: as it was when last told, or when dismissed. */
  known: AlertFacts;
  /** The latest event that describes it. */
  described: AlertEvent;
  closing?: AlertEvent;
  events: AlertEvent[];
}

/** Every alert, oldest first. They are few enough to be read from the ledger, with no table of their own. */
export function readAlerts(db: Db): Alert[] {
  return alertsFrom(readEvents(db, alertEvent));
}

/** The alerts that these events tell of. Each one's events must all be there. */
export function alertsFrom(events: AlertEvent[]): Alert[] {
  const alerts = new Map<string, Alert>();
  // In the ledger's order, which a clock set back cannot disturb.
  for (const event of events.toSorted((a, b) => a.seq - b.seq)) {
    const { alert: id, outcome, resolution, by: _by, ...facts } = event.data;
    const alert = alerts.get(id) ?? {
      id,
      state: "open",
      facts,
      opening: event,
      told: event,
      known: facts,
      described: event,
      events: [],
    };
    alerts.set(id, alert);
    alert.facts = facts;
    alert.events.push(event);
    if (outcome === "repeated") alert.told = event;
    if (outcome !== "changed") alert.known = facts;
    if (outcome !== "resolved" && outcome !== "ended") alert.described = event;
    if (outcome === "resolved") alert.closing = event;
    if (outcome === "resolved" || outcome === "ended")
      alert.state = resolution === "dismissed" ? "dismissed" : "resolved";
  }
  return [...alerts.values()];
}

export function openOf(alerts: Alert[]): Alert[] {
  return alerts.filter(({ state }) => state === "open").sort((a, b) => worstFirst(a.facts, b.facts));
}

export function findAlert(db: Db, id: string): Alert {
  const alert = readAlerts(db).find((candidate) => candidate.id === id);
  if (!alert) throw new UserError("There is no such alert.", 404);
  return alert;
}
