import { setImmediate } from "node:timers/promises";
import { z } from "zod";
import type { Db } from "@/db/connection";
import { inTransaction } from "@/db/connection";
import { sumOf } from "@/lib/base/collections";
import { isUserError, UserError } from "@/lib/base/errors";
import { counted } from "@/lib/base/format";
import type { Mapping, MappingChange } from "@/lib/model/config/sources";
import { changedMapping, configuredMapping } from "@/lib/model/config/sources";
import { revealDueCanaries } from "@/lib/services/canaries/reveal/due";
import { eventsStoredBy } from "@/lib/store/imports/holders";
import { findImport, ingestInProgress, partsOfImport, standingImportsOf } from "@/lib/store/imports/imports";
import type { ImportRow } from "@/lib/store/imports/progress";
import { setConfigured, subtractAccepted, updateImport } from "@/lib/store/imports/progress";
import { savedMapping } from "@/lib/store/imports/saved-mappings";
import { hasMappingChanged } from "@/lib/store/imports/sources";
import { WriteTurns } from "@/lib/store/imports/write-turns";
import { heldCounts } from "@/lib/store/queries/holds";
import type { Store } from "@/lib/store/store";
import { withdraw } from "./load/corrections";
import { ImportWriter } from "./load/import-writer";
import { notIn, rememberPicks, savedPicks } from "./load/picks";
import { conversionFor } from "./load/plan";
import type { Preview } from "./load/preview";
import { lastOf, previewsOfPart } from "./load/preview";
import { batchesOf } from "./load/reading";
import type { IngestResult } from "./load/result";
import { sumResults } from "./load/result";
import { afterRetraction } from "./load/retracting";
import { storedInput } from "./load/stored-input";
import { refusedGroups, retryGroup } from "./retry";
import { sizeOf, slicesOf } from "./row/batches";

export const remapResult = z.object({
  imports: z.array(z.string()).describe("Those that were read again"),
  corrected: z.int().describe("Events that now count as the new mapping reads them"),
  accepted: z.int().describe("Events that the earlier mapping did not give, such as rows that it refused"),
  removed: z.int().describe("Events that the new mapping does not give, such as rows that a rule now skips"),
  refused: z.int().describe("Rows that are still set aside"),
  warnings: z.array(z.string()),
});
export type RemapResult = z.infer<typeof remapResult>;

const BATCH_ROWS = 2500;

export interface Remapping extends MappingChange {
  by?: string;
  now: number;
}

/** Reads one import's rows again with a changed mapping, so that each counts once, in its new reading. */
export async function remapImport(store: Store, id: string, remapping: Remapping): Promise<RemapResult> {
  await afterRetraction(store.db);
  const parts = partsToRead(store.db, id, remapping.now);
  for (const part of parts) await refuseLoss(store, part, remapping);
  return readAgain(store, parts, remapping);
}

/**
 * Reads all of a source's imports again, with the config as it is now and any change, which its later rows get too. An
 * import that cannot be read in that way is left whole, and named.
 */
export async function remapSource(store: Store, source: string, remapping: Remapping): Promise<RemapResult> {
  await afterRetraction(store.db);
  const { db } = store;
  const all = standingImportsOf(db, source);
  const latest = all.at(-1);
  if (!latest) throw new UserError(`The source "${source}" has no import. The Sources page lists the sources.`, 404);
  const parts: ImportRow[] = [];
  const left: UserError[] = [];
  for (const part of all) {
    try {
      await refuseLoss(store, part, remapping);
      parts.push(part);
    } catch (error) {
      if (!isUserError(error)) throw error;
      left.push(error);
    }
  }
  if (parts.length === 0) throw left.at(-1);
  const result = await readAgain(store, parts, remapping);
  if (Object.keys(remapping.mapping ?? {}).length + (remapping.unset?.length ?? 0) > 0) {
    // The flags of a request, or of a file that the config maps, were about that one alone.
    const isPicked =
      !savedMapping(db, source) && latest.via !== "request" && !Object.hasOwn(store.config().sources, source);
    rememberPicks(
      store,
      source,
      changedMapping(isPicked ? JSON.parse(latest.mapping) : savedPicks(store, source), remapping),
    );
  }
  if (left.length === 0) keepAsRead(store, source);
  else
    result.warnings.push(
      `${counted(left.length, "import")} could not be read in this way, and nothing there changed. ${left[0]?.message}`,
    );
  return result;
}

/** Takes the config's mapping as one for a source's later rows only. */
export function keepAsRead(store: Store, source: string): void {
  setConfigured(store.db, source, configuredMapping(store.config().sources, source));
}

/** How an import's rows, refused ones included, would be read with a changed mapping. */
export async function previewRemap(
  store: Store,
  id: string,
  remapping: Remapping & { quick?: boolean },
): Promise<Preview> {
  return previewPart(store, partsToRead(store.db, id, remapping.now)[0] as ImportRow, remapping);
}

/** The picks that an import is read with. Those of an upload give way to a config that has changed since. */
export function ownMappingOf(store: Store, { source, via, mapping }: ImportRow): Mapping {
  const configured = configuredMapping(store.config().sources, source);
  const own = changedMapping(JSON.parse(mapping), {});
  return via !== "command" && hasMappingChanged(store.db, source, configured) ? notIn(own, configured) : own;
}

function partsToRead(db: Db, id: string, now: number): ImportRow[] {
  if (findImport(db, id, now).status === "retracted")
    throw new UserError("This import is retracted. Load its file again.", 409);
  return partsOfImport(db, id);
}

function planned(store: Store, row: ImportRow, { mapping, unset, now }: Remapping) {
  const { source, file, format } = row;
  const conversion = conversionFor(store, { source, own: ownMappingOf(store, row), mapping, unset, now });
  const input = storedInput(store.db, row, conversionFor(store, { source, own: JSON.parse(row.mapping) }).mapping);
  const date_order = conversion.mapping.date_order ?? input.order;
  conversion.mapping = changedMapping(conversion.mapping, { mapping: { date_order } });
  return { input, conversion, part: { source, file, format, read: input.read } };
}

function previewPart(store: Store, row: ImportRow, remapping: Remapping & { quick?: boolean }) {
  const { input, conversion, part } = planned(store, row, remapping);
  const refused = refusedGroups(store.db, row).flatMap(({ items }) => items);
  async function* read() {
    // A row of which only a part was refused comes whole with the stored ones.
    const unseen = new Set(refused.map(({ raw }) => raw));
    const stored = new Set<string | undefined>();
    for await (const items of input.read()) {
      for (const item of items) if ("row" in item && unseen.has(item.raw)) stored.add(item.raw);
      yield items;
    }
    yield refused.filter(({ raw }) => !stored.has(raw));
  }
  return lastOf(
    previewsOfPart(store.db, { ...part, read }, conversion, { again: input.events, quick: remapping.quick }),
  );
}

/** A correction never costs a row that counts now. */
async function refuseLoss(store: Store, part: ImportRow, remapping: Remapping): Promise<void> {
  const { db } = store;
  if (ingestInProgress(db, remapping.now, part.id)) {
    throw new UserError(`Import ${part.id} is still loading. Correct it once it has ended.`, 409);
  }
  if (heldCounts(db).some((held) => held.import === part.id)) {
    throw new UserError(`The rows of ${part.id} are held. Accept or retract their key first.`, 409);
  }
  const { stored_unreadable, rows } = await previewPart(store, part, remapping);
  if (stored_unreadable === 0) return;
  const [cause] = rows.flatMap((row) => ("message" in row ? row.message : []));
  throw new UserError(
    `This mapping cannot read ${counted(stored_unreadable, "row")} of ${part.id}, which would be lost. ${cause}`,
    422,
  );
}

async function readAgain(store: Store, parts: ImportRow[], remapping: Remapping): Promise<RemapResult> {
  const results: (IngestResult & { removed: number })[] = [];
  for (const part of parts) results.push(await readPartAgain(store, part, remapping));
  const { corrected = 0, accepted, refused, warnings } = sumResults("", results);
  if (corrected + accepted > 0) revealDueCanaries(store, remapping.now);
  const imports = [...new Set(parts.map(({ id }) => id))];
  return { imports, corrected, accepted, removed: sumOf(results, ({ removed }) => removed), refused, warnings };
}

/** Each batch swaps old events for new ones in one transaction, so a crash leaves every row counted once. */
async function readPartAgain(store: Store, row: ImportRow, remapping: Remapping) {
  const { db } = store;
  const { mapping, unset, by, now } = remapping;
  const name = { import: row.id, source: row.source };
  const own = changedMapping(ownMappingOf(store, row), { mapping, unset });
  // The refused rows go first, so that a row of which only a part was refused is whole when it is read again.
  const results: IngestResult[] = [];
  for (const group of refusedGroups(db, row)) results.push(await retryGroup(store, group, own, now));

  const { input, conversion, part } = planned(store, row, remapping);
  const writer = new ImportWriter(db, { id: row.id, via: row.via, key: row.key ?? undefined, by }, conversion, {
    again: input.events,
  });
  const turns = new WriteTurns(db);
  try {
    for await (const { batch } of batchesOf(part, conversion, { maxItems: BATCH_ROWS })) {
      for (const slice of slicesOf(batch, () => turns.sliceSize())) {
        const write = () => writer.write(part, slice, { progress: row.progress, isFinal: false, now });
        await turns.take(write, { items: sizeOf(slice) });
      }
      await setImmediate();
    }
  } catch (error) {
    writer.fail(error);
    throw error;
  }
  const unmatched = new Set([...input.events].filter((seq) => !writer.hasMatched(part, seq)));
  const removed = eventsStoredBy(db, row.id).filter((seq) => unmatched.has(seq));
  inTransaction(db, () => {
    withdraw(db, removed, { import: row.id, key: by }, now);
    subtractAccepted(db, { ...name, count: removed.length });
    writer.finish();
    updateImport(db, name, { mapping: JSON.stringify(own), status: row.status, error: row.error });
  });

  const result = sumResults(row.id, [...results, writer.result]);
  const mended = sumOf(results, ({ accepted, duplicate }) => accepted + duplicate);
  const unkept = row.accepted + row.duplicate + mended - input.events.size - input.erased;
  if (input.erased > 0) {
    result.warnings.push(
      `The text of ${counted(input.erased, "row")} of ${row.id} was erased, so only loading ${row.file} again can correct that part.`,
    );
  }
  if (unkept > 0 && result.corrected) {
    result.warnings.push(
      `${row.id} took ${counted(unkept, "row")} for copies of others, and did not keep their text. If the new mapping tells them apart, load ${row.file} again.`,
    );
  }
  // A title above the header is skipped under any mapping.
  const { rules, wide } = conversionFor(store, { source: row.source, own: JSON.parse(row.mapping) }).mapping;
  if (
    row.skipped > 0 &&
    (rules || wide || hasMappingChanged(db, row.source, configuredMapping(store.config().sources, row.source)))
  ) {
    result.warnings.push(
      `${row.id} skipped ${counted(row.skipped, "row")}, and did not keep their text. If the new mapping reads them, load ${row.file} again.`,
    );
  }
  return { ...result, removed: removed.length };
}
