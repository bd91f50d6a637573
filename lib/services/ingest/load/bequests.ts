import type { Db } from "@/db/connection";
import { groupBy, memoized } from "@/lib/base/collections";
import { addSuccessor, predecessorsOf, repeatersOf, standingAmong } from "@/lib/store/imports/holders";
import { numberedEquals } from "@/lib/store/imports/identities";
import { partsOfImport, retractions } from "@/lib/store/imports/imports";
import { countAsDuplicates, type ImportRow, updateImport } from "@/lib/store/imports/progress";
import { addRowKeys, type KeyedRow, rowsOfEvents } from "@/lib/store/imports/row-keys";
import { recordedConfig } from "@/lib/store/queries/config";
import { eventAt } from "@/lib/store/queries/events";
import { splitIdentity, withOccurrence } from "../row/identity";
import { appendOrHold, holdTest, isWriter } from "./new-writer";

const PAGE = 10_000;

/** A retracted event, the import that holds its row too, and the event that says how that import read it. */
interface Bequest {
  seq: number;
  heir: ImportRow;
  reading: number;
}

/** What passes from a retracted import to others. It keeps what it has found, so the searching can be done without the lock. */
export class Bequests {
  private readonly found = new Map<number, Bequest | null>();
  private readonly rows = new Map<number, KeyedRow>();
  private withoutRow: number[] = [];

  constructor(
    private readonly db: Db,
    private readonly id: string,
  ) {}

  /** Ask before the events are taken out, since only those that stand are passed on. */
  find(seqs: number[]): Bequest[] {
    const unknown = seqs.filter((seq) => !this.found.has(seq));
    for (const seq of unknown) this.found.set(seq, null);
    for (const bequest of unknown.length > 0 ? bequestsOf(this.db, this.id, standingAmong(this.db, unknown)) : []) {
      this.found.set(bequest.seq, bequest);
      this.withoutRow.push(bequest.reading);
    }
    return seqs.flatMap((seq) => this.found.get(seq) ?? []);
  }

  /** Reads the row keys for all that has been found, in one pass over their table. */
  findRows(): void {
    if (this.withoutRow.length === 0) return;
    for (const row of rowsOfEvents(this.db, this.withoutRow)) this.rows.set(row.seq, row);
    this.withoutRow = [];
  }

  /** The events found so far that pass to a writer key's request. */
  forWriters(): number[] {
    const isWriterKey = memoized((key: string) => isWriter(this.db, key));
    return [...this.found].flatMap(([seq, bequest]) =>
      bequest?.heir.via === "request" && bequest.heir.key && isWriterKey(bequest.heir.key) ? seq : [],
    );
  }

  passOn(seqs: number[], now: number): void {
    const bequests = this.find(seqs);
    this.findRows();
    for (const same of groupBy(bequests, ({ heir }) => `${heir.id} ${heir.source}`).values()) {
      const { heir } = same[0] as Bequest;
      for (let start = 0; start < same.length; start += PAGE)
        passOn(this.db, heir, same.slice(start, start + PAGE), this.rows, now);
    }
  }
}

function bequestsOf(db: Db, id: string, seqs: number[]): Bequest[] {
  const retracted = retractions(db);
  const sources = partsOfImport(db, id).map(({ source }) => source);
  const standingPart = memoized((other: string, source: string) =>
    retracted.has(other) ? undefined : partsOfImport(db, other).find((part) => part.source === source),
  );
  // Loading the same file twice is no second witness to its rows.
  const isRepeat = ({ accepted, corrected, source }: ImportRow) =>
    accepted + corrected === 0 && sources.includes(source);
  const earlier = predecessorsOf(db, seqs);
  const repeaters = repeatersOf(db, [...seqs, ...[...earlier.values()].flat()]);
  return seqs.flatMap((seq) => {
    for (const reading of [seq, ...(earlier.get(seq) ?? [])]) {
      const { origin } = reading === seq ? { origin: undefined } : eventAt(db, reading);
      const others = repeaters(reading).flatMap((each) => standingPart(each.import, each.source) ?? []);
      const [first] = others.filter((part) => !isRepeat(part)).sort((a, b) => a.started - b.started);
      const heir = (origin && standingPart(origin.import ?? "", origin.source ?? "")) ?? first;
      if (heir) return { seq, heir, reading };
    }
    return [];
  });
}

/** Stores the rows again as the heir's, just as if it had brought them first. */
function passOn(db: Db, heir: ImportRow, bequests: Bequest[], rows: Map<number, KeyedRow>, now: number): void {
  const key = heir.key ?? undefined;
  const nextFree = freeIdentities(db);
  const copies = bequests.map((bequest) => {
    const { type, at, line, identity = "", data, text } = eventAt(db, bequest.reading);
    return { ...bequest, event: { type, at, line, identity: nextFree(identity), data, text: text ?? undefined } };
  });
  const isHeld = key && heir.via === "request" && isWriter(db, key) ? holdTest(db, recordedConfig(db), key) : undefined;
  const name = { import: heir.id, source: heir.source };
  const { leaves } = appendOrHold(
    db,
    copies.map(({ event }) => event),
    { ...name, key },
    isHeld,
    now,
  );
  const seqs = new Map(leaves.map(({ identity, seq }) => [identity, seq]));
  const keyed = copies.flatMap(({ seq, reading, event }) => {
    const [successor, row] = [seqs.get(event.identity), rows.get(reading)];
    if (successor) addSuccessor(db, seq, successor);
    return successor && row ? { ...row, seq: successor } : [];
  });
  addRowKeys(db, keyed);
  countAsDuplicates(db, name, -leaves.length);
  const before = partsOfImport(db, heir.id).find(({ source }) => source === heir.source)?.lastEvent;
  updateImport(db, name, { lastEvent: leaves.reduce((latest, { at }) => Math.max(latest, at), before ?? 0) || null });
}

/** An earlier reading's number among its equals may have gone to another row since. */
function freeIdentities(db: Db): (identity: string) => string {
  const numbering = memoized((base: string) => ({
    taken: new Set(numberedEquals(db, base).map((each) => each.identity)),
    next: 1,
  }));
  return (identity) => {
    const { base, occurrence } = splitIdentity(identity);
    if (occurrence === undefined) return identity;
    const numbers = numbering(base);
    while (numbers.taken.has(withOccurrence(base, numbers.next))) numbers.next++;
    return withOccurrence(base, numbers.next++);
  };
}
