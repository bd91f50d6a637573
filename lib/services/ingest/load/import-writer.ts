import type { Db } from "@/db/connection";
import { groupBy, sumOf } from "@/lib/base/collections";
import { messageOf } from "@/lib/base/errors";
import { counted } from "@/lib/base/format";
import type { Config } from "@/lib/model/config/schema";
import type { Mapping } from "@/lib/model/config/sources";
import { holdEvent } from "@/lib/model/events/holds";
import type { Leaf, NewEvent } from "@/lib/model/events/leaf";
import type { ImportVia, RowCounts } from "@/lib/store/imports/progress";
import { addToImport, addToSource, endImport, importLease } from "@/lib/store/imports/progress";
import { appendInTransaction } from "@/lib/store/ledger/append";
import { holdLease } from "@/lib/store/work/lease";
import type { Batch } from "../row/batches";
import { splitIdentity } from "../row/identity";
import { mergeUnread, type Unread, unreadWarnings } from "../row/unread";
import { holdTest, isWriter, supersedeHeld } from "./new-writer";
import { RefusedRows } from "./refused";
import { type IngestResult, LISTED_PROBLEMS } from "./result";

export interface ImportFacts {
  id: string;
  via: ImportVia;
  key?: string;
  mapping: Mapping;
  /** Given where the rows may come from a writer key, to tell which pairs they feed. */
  config?: Config;
}

/** One file or request of an import. */
export interface ImportPart {
  source: string;
  file: string;
  format: string;
}

export interface Stage {
  /** The share of the import that is done. */
  progress: number;
  isFinal: boolean;
  /** A retry of refused rows must not make an interrupted import read as running. */
  isRetry?: boolean;
  /** When the batch counts as stored. */
  now: number;
}

/** Stores an import's batches. The events, the refused rows and the counts of each are committed together. */
export class ImportWriter {
  readonly result: IngestResult;
  private readonly refusedRows: RefusedRows;
  private hasWritten = false;
  private repeatedWithoutId = 0;
  private unread?: Unread;

  constructor(
    private readonly db: Db,
    private readonly facts: ImportFacts,
  ) {
    const counts = { accepted: 0, duplicate: 0, skipped: 0, refused: 0 };
    this.result = { import: facts.id, ...counts, problems: [], skipped_reasons: {}, warnings: [] };
    this.refusedRows = new RefusedRows(db, facts.id);
  }

  /** The caller holds the transaction, and lets any error end it. */
  write(part: ImportPart, batch: Batch, { progress, isFinal, isRetry, now }: Stage): void {
    const { db, facts } = this;
    const leaves = this.store(part, batch.events, now);
    // All requests share one file name, as do a log's rotations, so a line number there does not identify a row.
    if (facts.via !== "request" && facts.via !== "follow") this.refusedRows.forgetEarlier(part, batch);
    this.refusedRows.keep(part, batch.refused, now);
    const counts = {
      accepted: leaves.length,
      duplicate: batch.events.length - leaves.length,
      skipped: Object.values(batch.skipped).reduce((sum, count) => sum + count, 0),
      refused: batch.refused.length,
    };
    const lastEvent = leaves.length === 0 ? null : leaves.reduce((latest, leaf) => Math.max(latest, leaf.at), 0);
    const repeatedWithoutId = facts.via === "request" ? withoutId(batch.events) - withoutId(leaves) : 0;
    this.repeatedWithoutId += repeatedWithoutId;
    addToSource(db, part.source, { ...counts, repeatedWithoutId }, lastEvent, now);
    // An exporter posts every few seconds, mostly records that hold no event.
    const isIdle = facts.via === "request" && isFinal && !this.hasWritten && counts.accepted + counts.refused === 0;
    if (!isIdle) {
      const { source, file, format } = part;
      const mapping = JSON.stringify(facts.mapping);
      addToImport(db, { ...facts, mapping, source, file, format, ...counts, progress, started: now, lastEvent });
    }
    if (isFinal) this.finish();
    else if (!isRetry) holdLease(db, importLease(facts.id), Date.now());
    this.hasWritten = true;
    this.tally(part, batch, counts);
  }

  /** Notes why the import stopped, if the store can still be written. */
  fail(error: unknown): void {
    try {
      this.finish("failed", messageOf(error));
    } catch {
      // As on a full disk. An import whose process has gone reads as interrupted.
    }
  }

  finish(status: "done" | "failed" = "done", error: string | null = null): void {
    endImport(this.db, this.facts.id, status, error);
  }

  /** The events for which the key is new go last, under a hold. */
  private store({ source }: ImportPart, events: NewEvent[], now: number): Leaf[] {
    const { db, facts } = this;
    const { key, config } = facts;
    const append = (some: NewEvent[]) => appendInTransaction(db, some, { import: facts.id, source, key }, now);
    const appendStanding = (some: NewEvent[]) => {
      supersedeHeld(db, some, { key }, now);
      return append(some);
    };
    if (facts.via !== "request" || !key || !config || !isWriter(db, key)) return appendStanding(events);
    const byHold = groupBy(events, holdTest(db, config, key));
    const standing = appendStanding(byHold.get(false) ?? []);
    const held = append(byHold.get(true) ?? []);
    const [first, last] = [held[0]?.seq, held.at(-1)?.seq];
    if (first && last) appendInTransaction(db, [holdEvent.create(now, { key, first, last })], { key }, now);
    if (held.length > 0) this.result.held = (this.result.held ?? 0) + held.length;
    return [...standing, ...held];
  }

  private tally({ file }: ImportPart, batch: Batch, counts: RowCounts) {
    const { result } = this;
    for (const kind of ["accepted", "duplicate", "skipped", "refused"] as const) result[kind] += counts[kind];
    for (const [reason, count] of Object.entries(batch.skipped)) {
      result.skipped_reasons[reason] = (result.skipped_reasons[reason] ?? 0) + count;
    }
    this.unread = mergeUnread(this.unread, batch.unread);
    result.warnings = unreadWarnings(this.unread);
    if (result.held) {
      result.warnings.push(
        `This key is new to a pair or gate that something else feeds, so no figure counts ${counted(result.held, "row")} until the owner accepts it on the Sources page, or with \`dissent keys accept\`.`,
      );
    }
    if (this.repeatedWithoutId > 0) {
      result.warnings.push(
        `${counted(this.repeatedWithoutId, "row")} with no id had been stored before, and counted as a retry. Give each row an id, so that a second event is not lost.`,
      );
    }
    for (const { line, message } of batch.refused.slice(0, LISTED_PROBLEMS - result.problems.length)) {
      result.problems.push({ file, line, message });
    }
  }
}

/** Only a row that nothing names carries its number among its equals. */
function withoutId(events: readonly { identity?: string }[]): number {
  return sumOf(events, ({ identity = "" }) => Number(splitIdentity(identity).occurrence !== undefined));
}
