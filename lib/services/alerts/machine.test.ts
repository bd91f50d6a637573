import { expect, it } from "vitest";
import { DAY_MS } from "@/lib/base/days";
import { type ActiveAlert, transitions } from "./machine";
import type { Condition, Ending } from "./watches/condition";

const now = Date.parse("2026-03-10T12:00:00Z");
const clock = { now, today: "2026-03-10" };
const recovered: Ending = { resolution: "recovered", summary: "" };

const condition = (over = {}) => ({ key: "k", since: "2026-03-09", incident: 7, ...over }) as Condition;
const alert = (over = {}): ActiveAlert => ({
  id: "a",
  facts: condition(),
  dismissed: false,
  toldAt: now - DAY_MS,
  ...over,
});
const dismissed = alert({ dismissed: true });

it.each<[string, ActiveAlert | null, Condition | null, Ending | null, string[]]>([
  ["nothing is wrong", null, null, recovered, []],
  ["a new condition opens", null, condition(), null, ["opened"]],
  ["a held one does not", null, condition({ held: true }), null, []],
  ["a lasting one is told once", alert(), condition(), recovered, []],
  ["a held one keeps its alert open", alert(), condition({ held: true }), recovered, []],
  ["a recovery resolves", alert(), null, recovered, ["resolved"]],
  ["no data does not", alert(), null, null, []],
  ["nor does the day that the alarm opened", alert({ facts: condition({ since: clock.today }) }), null, recovered, []],
  ["a new incident is told", alert(), condition({ incident: 8 }), null, ["repeated"]],
  ["but not twice in a day", alert({ toldAt: now - DAY_MS + 1 }), condition({ incident: 8 }), null, []],
  ["an incident leaving the window is no news", alert(), condition({ incident: 6 }), null, []],
  ["a dismissed condition stays quiet", dismissed, condition(), null, []],
  ["until it happens anew", dismissed, condition({ incident: 8 }), null, ["ended", "opened"]],
  ["or passes, with no second resolution", dismissed, null, recovered, ["ended"]],
  ["which no data does not show", dismissed, null, null, []],
  ["each key stands alone", alert(), condition({ key: "other" }), recovered, ["resolved", "opened"]],
])("%s", (_name, standing, present, ending, changes) => {
  const observation = { conditions: present ? [present] : [], endingOf: () => ending };
  expect(transitions(observation, standing ? [standing] : [], clock).map(({ change }) => change)).toEqual(changes);
});
