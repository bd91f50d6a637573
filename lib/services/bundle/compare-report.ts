import { isDeepStrictEqual } from "node:util";
import { groupBy } from "@/lib/base/collections";
import { count } from "@/lib/base/format";
import type { Method } from "@/lib/model/method";
import { hasMethodChanged, OWN_DECISIONS } from "@/lib/model/method";
import type { Problem, UncheckedFigure } from "@/lib/model/proof/verification";
import type { Report } from "@/lib/model/report";
import { isRow } from "@/lib/model/rows/columns";

/** Sentences for people. A later version may word them otherwise without any figure changing. */
const PROSE = /^(summary|next|reasons|remedy|missing|go_back|(\w+_)?why_not)$/;

/** Plain counts of events. Only `FROM_MARKS` can excuse a difference in one of these, nor a missing pair or gate. */
const COUNTS =
  /^(window|timezone|retracted|(pairs|checkers)\.verdicts|gates\.decisions|pairs\.(canaries|labels)\.(bad|caught|good|false_rejections))(\.|$)|^(pairs(\.canaries|\.labels)?|checkers|gates|)$/;

/** What changes where an earlier method let an ingested row displace a decision that was made in Dissent. */
const FROM_MARKS = /^((pairs|checkers)\.|panels|findings|checks)/;

/** The fields that tell the items of a list apart, so that one item more or less does not shift the rest. */
const KEYS: Record<string, string[]> = {
  pairs: ["maker", "checker"],
  checkers: ["checker"],
  panels: ["id"],
  "panels.seats": ["checker"],
  gates: ["gate"],
  checks: ["kind", "subject", "result"],
  findings: ["kind", "subject", "group"],
};

/** Machines differ in the last bits of `exp` and `log`. */
const TOLERANCE = 1e-9;

export interface Comparison {
  problems: Problem[];
  /** Differences that a change of method may explain, so that they prove nothing either way. */
  unchecked: UncheckedFigure[];
  isReworded: boolean;
}

/** A place in a report. `field` leaves out which item of a list it is in, and `kind` is that of its finding or check. */
interface Place {
  path: string;
  field: string;
  kind?: string;
}

/** Holds a bundle's report, which was made by `method`, against the one that its events give today. `isContested` says that its ledger holds an ingested row against a decision made in Dissent. */
export function compareReport(stated: unknown, recomputed: Report, method: Method, isContested = false): Comparison {
  const isRecounted = isContested && hasMethodChanged(method, { field: OWN_DECISIONS });
  const comparison: Comparison = { problems: [], unchecked: [], isReworded: false };
  const isExcused = ({ field, kind }: Place) =>
    (isRecounted && FROM_MARKS.test(field)) ||
    (!COUNTS.test(field) && hasMethodChanged(method, kind === undefined ? { field } : { kind }));

  function compare(says: unknown, gives: unknown, place: Place): void {
    if (Array.isArray(says) && Array.isArray(gives) && Object.hasOwn(KEYS, place.field)) {
      const [left, right] = [byKey(says, place), byKey(gives, place)];
      for (const [key, { at }] of new Map([...left, ...right])) compare(left.get(key)?.item, right.get(key)?.item, at);
    } else if (isRow(says) && isRow(gives)) {
      for (const name of new Set([...Object.keys(gives), ...Object.keys(says)])) {
        if (PROSE.test(name)) comparison.isReworded ||= !isDeepStrictEqual(says[name], gives[name]);
        else compare(says[name], gives[name], inside(place, name));
      }
    } else if (isSame(says, gives)) {
      return;
    } else if (isExcused(place)) {
      comparison.unchecked.push({ figure: place.kind ?? place.field, at: place.path, stated: says, today: gives });
    } else {
      const message = `The report says ${brief(says)} for ${place.path || "everything"}, and the events give ${brief(gives)}.`;
      comparison.problems.push({ code: "figure_differs", message });
    }
  }

  compare(stated, JSON.parse(JSON.stringify(recomputed)), { path: "", field: "" });
  return comparison;
}

const SHOWN_VALUES = 3;

/** One sentence for each figure that was not checked, with today's values. */
export function uncheckedLines(unchecked: UncheckedFigure[]): string[] {
  return [...groupBy(unchecked, ({ figure }) => figure)].map(([figure, all]) => {
    const values = all
      .slice(0, SHOWN_VALUES)
      .map(({ at, stated, today }) => `${at} is ${brief(today)} today, where the bundle has ${brief(stated)}`);
    const more = all.length > SHOWN_VALUES ? `; --json gives all ${count(all.length)}` : "";
    return `${figure}, whose method is not the one that the bundle was made by: ${values.join("; ")}${more}.`;
  });
}

/** An item that is there twice gets a key of its own, so that it is compared too. */
function byKey(items: unknown[], list: Place): Map<string, { item: unknown; at: Place }> {
  const keyed = new Map<string, { item: unknown; at: Place }>();
  for (const item of items) {
    const names = (KEYS[list.field] ?? []).map((name) => (isRow(item) ? item[name] : undefined));
    let key = JSON.stringify(names);
    while (keyed.has(key)) key += " again";
    const kind =
      isRow(item) && typeof item.kind === "string" && KEYS[list.field]?.includes("kind") ? item.kind : undefined;
    keyed.set(key, { item, at: { ...list, kind, path: `${list.path}[${names.filter(Boolean).join(", ")}]` } });
  }
  return keyed;
}

function inside({ path, field, kind }: Place, name: string): Place {
  return { kind, path: path ? `${path}.${name}` : name, field: field ? `${field}.${name}` : name };
}

function isSame(a: unknown, b: unknown): boolean {
  if (typeof a === "number" && typeof b === "number") return Math.abs(a - b) <= TOLERANCE * Math.abs(b);
  return isDeepStrictEqual(a, b);
}

/** A finding is given by its sentence. */
function brief(value: unknown): string {
  const text = JSON.stringify(isRow(value) && "summary" in value ? value.summary : value) ?? "nothing";
  return text.length > 200 ? `${text.slice(0, 200)}…` : text;
}
