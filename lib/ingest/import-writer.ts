import { hostname } from "node:os";
import { type Db, prepared } from "@/db/connection";
import type { imports } from "@/db/schema/ingest";
import { messageOf } from "@/lib/errors";
import { appendInTransaction } from "@/lib/ledger/append";
import type { Batch } from "./batches";
import { RefusedRows } from "./refused";
import { type IngestResult, LISTED_PROBLEMS } from "./result";
import type { Mapping } from "./settings";
import { mergeUnread, type Unread, unreadWarnings } from "./unread";

export type ImportVia = (typeof imports.$inferSelect)["via"];

export interface ImportFacts {
  id: string;
  via: ImportVia;
  key?: string;
  mapping: Mapping;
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
  /** When the batch counts as stored. */
  now: number;
}

/** Stores an import's batches. The events, the refused rows and the counts of each are committed together. */
export class ImportWriter {
  readonly result: IngestResult;
  private readonly refusedRows: RefusedRows;
  private hasWritten = false;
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
  write(part: ImportPart, batch: Batch, { progress, isFinal, now }: Stage): void {
    const { db, facts } = this;
    const leaves = appendInTransaction(
      db,
      batch.events,
      { import: facts.id, source: part.source, key: facts.key },
      now,
    );
    // Requests share a name, as do a log's rotations, so there the same line is not the same row.
    if (facts.via !== "request" && facts.via !== "follow") this.refusedRows.forgetEarlier(part, batch);
    this.refusedRows.keep(part, batch.refused, now);
    const counts = {
      accepted: leaves.length,
      duplicate: batch.events.length - leaves.length,
      skipped: Object.values(batch.skipped).reduce((sum, count) => sum + count, 0),
      refused: batch.refused.length,
    };
    const lastEvent = leaves.length === 0 ? null : leaves.reduce((latest, leaf) => Math.max(latest, leaf.at), 0);
    prepared(db, ADD_TO_SOURCE).run({ ...part, ...counts, lastEvent, now });
    // An exporter posts every few seconds, mostly records that hold no event.
    const isIdle = facts.via === "request" && isFinal && !this.hasWritten && counts.accepted + counts.refused === 0;
    if (!isIdle) {
      const running = { host: hostname(), pid: process.pid, now, heartbeat: Date.now(), progress };
      const given = { key: facts.key, mapping: JSON.stringify(facts.mapping) };
      prepared(db, ADD_TO_IMPORT).run({ ...facts, ...given, ...part, ...running, ...counts, lastEvent });
    }
    if (isFinal) this.finish();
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
    prepared(this.db, "UPDATE imports SET status = ?, error = ? WHERE id = ?").run(status, error, this.facts.id);
  }

  private tally(
    { file }: ImportPart,
    batch: Batch,
    counts: Record<"accepted" | "duplicate" | "skipped" | "refused", number>,
  ) {
    const { result } = this;
    for (const kind of ["accepted", "duplicate", "skipped", "refused"] as const) result[kind] += counts[kind];
    for (const [reason, count] of Object.entries(batch.skipped)) {
      result.skipped_reasons[reason] = (result.skipped_reasons[reason] ?? 0) + count;
    }
    this.unread = mergeUnread(this.unread, batch.unread);
    result.warnings = unreadWarnings(this.unread);
    for (const { line, message } of batch.refused.slice(0, LISTED_PROBLEMS - result.problems.length)) {
      result.problems.push({ file, line, message });
    }
  }
}

const ADD_COUNTS = `accepted = accepted + @accepted, duplicate = duplicate + @duplicate, skipped = skipped + @skipped,
  refused = refused + @refused, last_event = coalesce(max(last_event, @lastEvent), last_event, @lastEvent)`;

const ADD_TO_SOURCE = `INSERT INTO sources (name, accepted, duplicate, skipped, refused, last_event, last_import)
  VALUES (@source, @accepted, @duplicate, @skipped, @refused, @lastEvent, @now)
  ON CONFLICT DO UPDATE SET last_import = max(last_import, @now), ${ADD_COUNTS}`;

const ADD_TO_IMPORT = `INSERT INTO imports (id, source, file, format, via, key, mapping, status, host, pid, started, heartbeat,
    progress, accepted, duplicate, skipped, refused, last_event)
  VALUES (@id, @source, @file, @format, @via, @key, @mapping, 'running', @host, @pid, @now, @heartbeat,
    @progress, @accepted, @duplicate, @skipped, @refused, @lastEvent)
  ON CONFLICT DO UPDATE SET status = 'running', host = @host, pid = @pid, heartbeat = @heartbeat, progress = @progress,
    ${ADD_COUNTS}`;
