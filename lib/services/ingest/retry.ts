import { type Db, inTransaction } from "@/db/connection";
import { groupBy, memoized } from "@/lib/base/collections";
import { UserError } from "@/lib/base/errors";
import type { Mapping } from "@/lib/model/config/sources";
import { changedMapping } from "@/lib/model/config/sources";
import { fieldNamed, ROW_TYPES } from "@/lib/model/rows/fields";
import { eventsHeldBy } from "@/lib/store/imports/holders";
import { findImport, identitiesAt, partsOfImport } from "@/lib/store/imports/imports";
import { Occurrences } from "@/lib/store/imports/occurrences";
import type { ImportRow } from "@/lib/store/imports/progress";
import { subtractRefused, updateImport } from "@/lib/store/imports/progress";
import type { TableHeader } from "@/lib/store/imports/readings";
import { refusedAlike, removeRefusedRows, retryableRows } from "@/lib/store/imports/refused-rows";
import { savedMapping } from "@/lib/store/imports/saved-mappings";
import type { Store } from "@/lib/store/store";
import type { RowItem } from "./input/reader";
import { ImportWriter } from "./load/import-writer";
import { notIn, rememberPicks, savedPicks } from "./load/picks";
import type { Matching } from "./load/placement";
import { conversionFor } from "./load/plan";
import type { Preview } from "./load/preview";
import { lastOf, previewsOfPart } from "./load/preview";
import type { IngestResult } from "./load/result";
import { sumResults } from "./load/result";
import { afterRetraction } from "./load/retracting";
import { type Batch, batches, type Refusal } from "./row/batches";
import type { Conversion, Converted, Occurrence } from "./row/converter";
import { splitIdentity } from "./row/identity";
import { cellText } from "./row/mapper";

/**
 * Reads an import's refused rows again, with the config as it is now and any further mapping. Those that load join the
 * import, and the rest stay aside with their new cause. The import and its source remember what mended them.
 */
export async function retryRefused(store: Store, id: string, mended: Mapping, now: number): Promise<IngestResult> {
  await afterRetraction(store.db);
  const results: IngestResult[] = [];
  for (const group of retryable(store, id, now)) {
    const { own, lasting } = await mending(store, group, mended, now);
    results.push(await retryGroup(store, group, own, now));
    const { part } = group;
    const kept = changedMapping(JSON.parse(part.mapping), { mapping: lasting });
    updateImport(store.db, { import: id, source: part.source }, { mapping: JSON.stringify(kept) });
    if (savedMapping(store.db, part.source)) {
      rememberPicks(store, part.source, changedMapping(savedPicks(store, part.source), { mapping: lasting }));
    }
  }
  return sumResults(id, results);
}

/** How a retry would go. */
export async function previewRetry(store: Store, id: string, mended: Mapping, now: number): Promise<Preview> {
  const [group] = retryable(store, id, now);
  const { part, file, items } = group;
  const conversion = conversionOf(store, group, (await mending(store, group, mended, now)).own, now);
  const planned = { source: part.source, format: part.format, file, read: () => [items] };
  return lastOf(previewsOfPart(store.db, planned, conversion, matchingOf(store.db, part)));
}

/** The refused rows of one file. */
interface RefusedGroup {
  part: ImportRow;
  file: string;
  ids: number[];
  items: (RowItem & Pick<Refusal, "order">)[];
}

export function refusedGroups(db: Db, part: ImportRow): RefusedGroup[] {
  const rows = retryableRows(db, part.id).filter((row) => row.source === part.source);
  const sharedTable = memoized((json: string): TableHeader | undefined => JSON.parse(json) ?? undefined);
  return [...groupBy(rows, (row) => row.file)].map(([file, same]) => ({
    part,
    file,
    ids: same.map((row) => row.id),
    items: same.map(({ line, item }) => {
      const { table = null, ...kept } = JSON.parse(item ?? "");
      return { line, ...kept, table: sharedTable(JSON.stringify(table)) };
    }),
  }));
}

export async function retryGroup(store: Store, group: RefusedGroup, own: Mapping, now: number): Promise<IngestResult> {
  const { db } = store;
  const { part, file, ids, items } = group;
  const conversion = conversionOf(store, group, own, now);
  const found: Batch[] = [];
  for await (const batch of batches(
    () => [items],
    conversion,
    part.via === "follow" ? continuedCount(db, part.source) : new Occurrences().next,
  ))
    found.push(batch);
  return inTransaction(db, () => {
    const matching = matchingOf(db, part);
    if (removeRefusedRows(db, ids) !== ids.length)
      throw new UserError("These rows have just been retried or dismissed.", 409);
    const writer = new ImportWriter(
      db,
      { id: part.id, via: part.via, key: part.key ?? undefined },
      conversion,
      matching,
    );
    const [from, stage] = [
      { ...part, file },
      { progress: part.progress, isFinal: false, isRetry: true, now },
    ];
    for (const batch of found) writer.write(from, batch, stage);
    subtractRefused(db, part, ids.length);
    updateImport(db, { import: part.id, source: part.source }, { status: part.status });
    return writer.result;
  });
}

function retryable(store: Store, id: string, now: number) {
  const { db } = store;
  const { status } = findImport(db, id, now);
  if (status === "retracted") throw new UserError("This import is retracted. Load its file again.", 409);
  const [first, ...rest] = partsOfImport(db, id).flatMap((part) => refusedGroups(db, part));
  if (!first) throw new UserError("This import has no refused row that another mapping could mend.", 409);
  return [first, ...rest] as const;
}

function matchingOf(db: Db, { id, source, via }: ImportRow): Matching {
  if (via === "follow") return { isContinued: true };
  const beside = refusedAlike(db, id).flatMap((other) => eventsHeldBy(db, other));
  return { others: eventsHeldBy(db, { import: id, source }), beside: new Set(beside) };
}

function conversionOf(store: Store, { part, items }: RefusedGroup, own: Mapping, now: number): Conversion {
  const conversion = conversionFor(store, { source: part.source, own, now });
  const date_order = conversion.mapping.date_order ?? items.find((item) => item.order)?.order;
  return {
    ...conversion,
    format: part.format,
    mapping: changedMapping(conversion.mapping, { mapping: { date_order } }),
  };
}

/**
 * The mapping for a retry, and the part of it that holds for the whole file. A value for every row, or a time, goes only
 * into the cells that are empty or cannot be read.
 */
async function mending(store: Store, group: RefusedGroup, { set = {}, ...mended }: Mapping, now: number) {
  const { part, items } = group;
  const before: Mapping = JSON.parse(part.mapping);
  const given = Object.entries(set).map(
    ([field, value]) => [fieldNamed(field) ?? field, Array.isArray(value) ? value.join(",") : value] as const,
  );
  const values = new Map(given);
  const type = ROW_TYPES.find((each) => each === values.get("type")) ?? mended.type;
  const own = changedMapping(before, { mapping: { ...mended, type } });
  if (mended.at !== undefined && mended.at !== "now" && !values.has("at")) values.set("at", mended.at);

  const faulty = new Map<string, Map<string, string | number | boolean>>();
  const observe = (_: RowItem, result: Converted) => {
    for (const field of ("faults" in result && result.faults) || []) {
      const value = values.get(field);
      const cell = cellText("mapped" in result ? result.mapped?.fields[field] : undefined);
      if (value !== undefined) faulty.set(field, (faulty.get(field) ?? new Map()).set(cell, value));
    }
  };
  if (values.size > 0)
    for await (const _ of batches(
      () => [items],
      conversionOf(store, group, own, now),
      () => 1,
      { observe },
    ));
  const cells = Object.fromEntries([...faulty].map(([field, byCell]) => [field, Object.fromEntries(byCell)]));
  const fills = Object.fromEntries(given.map(([field, value]) => [field, { "": value }]));

  // Another column for these rows may be the wrong one for those that loaded.
  const { map: _map, wide: _wide, rules: _rules, type: _type, ...harmless } = mended;
  const isWhole = part.accepted + part.duplicate === 0;
  const lasting = isWhole
    ? { ...mended, type, cells: { ...fills, ...mended.cells } }
    : notIn(harmless, changedMapping(before, { unset: ["cells"] }));
  return {
    own: changedMapping(changedMapping({ cells: fills }, { mapping: own }), { mapping: { cells } }),
    lasting: changedMapping(lasting, { mapping: { cells } }),
  };
}

/** A mended row of a followed log may come out equal to rows of any of its daily imports, and must then be numbered after them. */
function continuedCount(db: Db, source: string): Occurrence {
  const counts = new Map<string, number>();
  const instants = new Set<number>();
  return (identity, at) => {
    if (!instants.has(at)) {
      instants.add(at);
      for (const stored of identitiesAt(db, source, at)) {
        const { base, occurrence = 0 } = splitIdentity(stored);
        if (occurrence > (counts.get(base) ?? 0)) counts.set(base, occurrence);
      }
    }
    counts.set(identity, (counts.get(identity) ?? 0) + 1);
    return counts.get(identity) as number;
  };
}
