import type { Db } from "@/db/connection";
import { sumOf } from "@/lib/base/collections";
import { messageOf } from "@/lib/base/errors";
import { counted } from "@/lib/base/format";
import { configuredMapping } from "@/lib/model/config/sources";
import type { Leaf } from "@/lib/model/events/leaf";
import { addRepeats } from "@/lib/store/imports/holders";
import type { ImportVia, RowCounts } from "@/lib/store/imports/progress";
import { addToImport, addToSource, endImport, importLease } from "@/lib/store/imports/progress";
import type { Reading } from "@/lib/store/imports/readings";
import { keepReading } from "@/lib/store/imports/readings";
import { addRowKeys } from "@/lib/store/imports/row-keys";
import { holdLease } from "@/lib/store/work/lease";
import type { Batch } from "../row/batches";
import type { Conversion } from "../row/converter";
import { splitIdentity } from "../row/identity";
import { mergeUnread, type Unread, unreadWarnings } from "../row/unread";
import { eventToStore, linkSuccessors, withdraw } from "./corrections";
import { appendOrHold, holdTest, isWriter } from "./new-writer";
import type { Matching, Placed } from "./placement";
import { RefusedRows } from "./refused";
import { type IngestResult, LISTED_PROBLEMS } from "./result";
import { retractAheadOf } from "./retracting";
import type { Match } from "./row-matcher";
import { RowMatcher, readingOf } from "./row-matcher";
import { supersededBy } from "./same-call";

export interface ImportFacts {
  id: string;
  via: ImportVia;
  key?: string;
  /** Who corrects it, where it is read again on purpose. */
  by?: string;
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
  /** That of each input so far. */
  private readonly matchers = new Map<ImportPart, RowMatcher>();

  constructor(
    private readonly db: Db,
    private readonly facts: ImportFacts,
    private readonly conversion: Conversion,
    private readonly matching: Matching = {},
  ) {
    const counts = { accepted: 0, duplicate: 0, skipped: 0, refused: 0 };
    this.result = { import: facts.id, ...counts, problems: [], skipped_reasons: {}, warnings: [] };
    this.refusedRows = new RefusedRows(db, facts.id);
  }

  /** The caller holds the transaction, and lets any error end it. */
  write(part: ImportPart, batch: Batch, { progress, isFinal, isRetry, now }: Stage): void {
    const { db, facts, conversion, matching } = this;
    retractAheadOf(db, batch, now);
    const writerKey =
      facts.via === "request" && !matching.again && facts.key && isWriter(db, facts.key) ? facts.key : undefined;
    const matcher = this.matchers.get(part) ?? new RowMatcher(db, conversion, { ...matching, writerKey });
    this.matchers.set(part, matcher);
    const reading = readingOf(part, conversion, batch);
    const match = matcher.match(batch, reading);
    const leaves = this.store(part, match, reading, writerKey, now);
    for (const { seq } of leaves) matcher.rows.claim(seq);
    // All requests share one file name, as do a log's rotations, so a line number there does not identify a row.
    if (facts.via !== "request" && facts.via !== "follow" && !matching.again)
      this.refusedRows.forgetEarlier(part, batch, conversion);
    // The stored rows of an import that is read again have been counted, and their refused parts set aside.
    const refused = matching.again ? [] : match.refused;
    this.refusedRows.keep(part, { ...batch, refused }, now);

    const offers = [...match.fresh, ...match.stored];
    const corrected = sumOf(offers, ({ replaces }) => Number(replaces !== undefined));
    const counts = {
      accepted: leaves.length,
      duplicate: match.repeats.length + offers.length - leaves.length,
      skipped: sumOf(Object.values(batch.skipped), (count) => count),
      refused: refused.length,
    };
    const added = matching.again ? { ...counts, duplicate: -corrected, skipped: 0 } : counts;
    const lastEvent = leaves.length === 0 ? null : leaves.reduce((latest, leaf) => Math.max(latest, leaf.at), 0);
    const isPosted = facts.via === "request" && !matching.again;
    const repeatedWithoutId = isPosted ? withoutId(batch.events) - withoutId(leaves) : 0;
    this.repeatedWithoutId += repeatedWithoutId;
    const configured = JSON.stringify(configuredMapping(conversion.config.sources, part.source));
    addToSource(db, part.source, { ...added, repeatedWithoutId, configured }, lastEvent, matching.again ? 0 : now);
    const isWholePost = isPosted && isFinal && !this.hasWritten && !isRetry;
    // An exporter posts every few seconds, mostly records that hold no event.
    const isIdle = isPosted && isFinal && !this.hasWritten && counts.accepted + counts.refused === 0;
    if (!isIdle) {
      const { source, file, format } = part;
      const { id, via, key } = facts;
      const mapping = JSON.stringify(conversion.own);
      addToImport(db, {
        id,
        via,
        key,
        mapping,
        source,
        file,
        format,
        ...added,
        corrected,
        status: isWholePost ? "done" : "running",
        progress,
        started: now,
        lastEvent,
      });
      addRepeats(db, { import: id, source }, [...match.repeats, ...match.stored.flatMap(({ seq }) => seq ?? [])]);
    }
    if (isFinal && !isWholePost) this.finish();
    if (!isFinal && !isRetry) holdLease(db, importLease(facts.id), Date.now());
    this.hasWritten = true;
    // To whoever loads it, a corrected row is one that was already stored.
    const replacing = sumOf(match.fresh, ({ replaces }) => Number(replaces !== undefined));
    const shown = { ...counts, accepted: counts.accepted - replacing, duplicate: counts.duplicate + replacing };
    if (corrected > 0) this.result.corrected = (this.result.corrected ?? 0) + corrected;
    this.tally(part, { ...batch, refused }, shown);
  }

  /** Whether a row of this input gave, or took the place of, a stored event. */
  hasMatched(part: ImportPart, seq: number): boolean {
    return this.matchers.get(part)?.rows.isClaimed(seq) ?? false;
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

  /** Stores the new events and the new readings, in place of the earlier ones, and notes the row of each. */
  private store(
    { source }: ImportPart,
    { fresh, stored, confirmed }: Match,
    reading: Reading,
    writerKey: string | undefined,
    now: number,
  ): Leaf[] {
    const { db, facts } = this;
    const origin = { import: facts.id, source, key: facts.key };
    const replacing: Placed["stored"] = [...fresh, ...stored].filter(({ replaces }) => replaces);
    const isHeld = writerKey === undefined ? undefined : holdTest(db, this.conversion.config, writerKey);
    const { leaves, held } = appendOrHold(db, fresh.map(eventToStore), origin, isHeld, now, () =>
      withdraw(
        db,
        replacing.flatMap(({ replaces }) => replaces?.seq ?? []),
        { import: facts.id, key: facts.by ?? facts.key },
        now,
      ),
    );
    if (held === 0) withdraw(db, supersededBy(db, leaves, writerKey), { import: facts.id, key: facts.key }, now);
    if (held > 0) this.result.held = (this.result.held ?? 0) + held;

    const seqs = new Map(leaves.map(({ identity, seq }) => [identity, seq]));
    const ids = new Map<Reading, number>();
    const idOf = (each: Reading) => ids.get(each) ?? (ids.set(each, keepReading(db, each)).get(each) as number);
    const keyed = fresh.flatMap(({ event: { row, identity }, reading }) => {
      const seq = seqs.get(identity);
      return row && seq ? { key: row, seq, reading: idOf(reading) } : [];
    });
    addRowKeys(db, [...keyed, ...confirmed.map(({ key, seq }) => ({ key, seq, reading: idOf(reading) }))]);
    linkSuccessors(
      db,
      replacing.flatMap(({ replaces, event: { identity }, seq = seqs.get(identity) }) =>
        replaces ? { earlier: replaces, seq, identity } : [],
      ),
    );
    return leaves;
  }

  private tally({ file }: ImportPart, batch: Batch, counts: RowCounts) {
    const { result } = this;
    for (const kind of ["accepted", "duplicate", "skipped", "refused"] as const) result[kind] += counts[kind];
    for (const [reason, count] of Object.entries(batch.skipped)) {
      result.skipped_reasons[reason] = (result.skipped_reasons[reason] ?? 0) + count;
    }
    this.unread = mergeUnread(this.unread, batch.unread);
    result.warnings = [
      ...unreadWarnings(this.unread),
      ...[...this.matchers.values()].flatMap(({ notes }) => notes.warnings),
    ];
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
    for (const { line, sheetRow, message } of batch.refused.slice(0, LISTED_PROBLEMS - result.problems.length)) {
      result.problems.push({ file, line, ...(sheetRow && { row: sheetRow }), message });
    }
  }
}

/** Only a row that nothing names carries its number among its equals. */
function withoutId(events: readonly { identity?: string }[]): number {
  return sumOf(events, ({ identity = "" }) => Number(splitIdentity(identity).occurrence !== undefined));
}
