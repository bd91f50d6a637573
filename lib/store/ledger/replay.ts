import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import { z } from "zod";
import { type Db, inTransaction, openDatabase, prepared, query } from "@/db/connection";
import { DAY_MS } from "@/lib/base/days";
import { isOrphan, ownedName } from "@/lib/base/processes";
import { type Leaf, leafHash, textDigest } from "@/lib/model/events/leaf";
import type { Problem } from "@/lib/model/proof/verification";
import { project } from "@/lib/store/projections/project";
import type { LedgerRow } from "@/lib/store/queries/events";
import { growTree } from "./tree";

const BATCH_EVENTS = 5000;
const BATCH_BYTES = 16 * 1024 * 1024;

const SCRATCH_PREFIX = "dissent-verify-";

const leafShape = z.looseObject({
  v: z.literal(1),
  seq: z.int(),
  type: z.string(),
  at: z.number(),
  origin: z.looseObject({}),
  data: z.looseObject({}),
});

/** Gives `work` an empty database of its own under `parent`, and removes it afterwards. */
export async function withScratch<Result>(parent: string, work: (scratch: Db) => Promise<Result>): Promise<Result> {
  const { scratch, remove } = openScratch(parent);
  return work(scratch).finally(remove);
}

export function openScratch(parent: string): { scratch: Db; remove(): void } {
  removeStaleScratch(parent, Date.now());
  const dir = path.join(parent, ownedName(SCRATCH_PREFIX + randomUUID()));
  mkdirSync(dir, { mode: 0o700 });
  let scratch: Db | undefined;
  const remove = () => {
    scratch?.$client.close();
    rmSync(dir, { recursive: true, force: true });
  };
  try {
    scratch = openDatabase(path.join(dir, "scratch.db"));
    scratch.$client.pragma("synchronous = OFF");
    scratch.$client.exec("CREATE TABLE textless (seq INTEGER PRIMARY KEY, at INTEGER NOT NULL)");
    return { scratch, remove };
  } catch (error) {
    remove();
    throw error;
  }
}

/** A verification or a rebuild that was killed leaves a scratch database as large as the store. */
export function removeStaleScratch(parent: string, now: number): void {
  const dirs = readdirSync(parent).filter((name) => name.startsWith(SCRATCH_PREFIX));
  for (const dir of dirs.map((name) => path.join(parent, name))) {
    const stats = statSync(dir, { throwIfNoEntry: false });
    // In the system's temporary folder it may be another user's.
    if (!stats || stats.uid !== (process.getuid?.() ?? stats.uid)) continue;
    if (isOrphan(path.basename(dir)) || now - stats.mtimeMs > DAY_MS) rmSync(dir, { recursive: true, force: true });
  }
}

/**
 * Checks each row against its own hashes and its place, and builds the tree and every projection from the rows alone.
 * Stops at the first bad event, since nothing after it can be judged. Events whose text is absent go in `textless`.
 */
export async function replay(
  scratch: Db,
  rows: AsyncIterable<LedgerRow | undefined> | Iterable<LedgerRow>,
): Promise<{ size: number; problem?: Problem }> {
  let size = 0;
  let batch: { row: LedgerRow; leaf: Leaf }[] = [];
  let bytes = 0;
  let gap: Problem | undefined;
  for await (const row of rows) {
    const seq = size + 1;
    if (gap) {
      if (row?.seq === seq) return { size, problem: outOfOrder(seq, "it comes after a later event") };
      continue;
    }
    if (row && row.seq > seq) {
      gap = {
        code: "event_missing",
        event: seq,
        message: `Event ${seq} is missing: event ${row.seq} follows ${size}.`,
      };
      continue;
    }
    if (!row) return { size, problem: changed(seq, "its line cannot be read") };
    const leaf = readLeaf(row.leaf);
    const problem = faultIn(row, leaf, seq);
    if (problem || !leaf) return { size, problem };
    size = seq;
    batch.push({ row, leaf });
    bytes += row.leaf.length + (row.text?.length ?? 0);
    if (batch.length < BATCH_EVENTS && bytes < BATCH_BYTES) continue;
    store(scratch, batch, size);
    [batch, bytes] = [[], 0];
  }
  if (!gap) store(scratch, batch, size);
  return { size, problem: gap };
}

/** The replayed events in a span of time whose leaf promises a text that they lack. */
export function eventsWithoutText(replayed: Db, { start, end }: { start: number; end: number }) {
  const textless = "SELECT seq, at FROM textless WHERE at >= ? AND at < ? ORDER BY seq";
  return query<{ seq: number; at: number }>(replayed, textless).iterate(start, end);
}

function faultIn(row: LedgerRow, leaf: Leaf | undefined, seq: number): Problem | undefined {
  if (row.seq < seq)
    return { code: "event_added", event: row.seq, message: `A second event ${row.seq} was added after ${seq - 1}.` };
  if (!leafHash(row.leaf).equals(row.hash)) return changed(seq, "its leaf does not give its hash");
  if (!leaf) return changed(seq, "its leaf is not in a format that this version of Dissent knows");
  if (leaf.seq !== seq) return outOfOrder(seq, `event ${leaf.seq} stands in its place`);
  if (row.text !== null && textDigest(row.text) !== leaf.text) {
    return {
      code: "text_changed",
      event: seq,
      message: `The text of event ${seq} was changed: it does not give the digest in its leaf.`,
    };
  }
  return undefined;
}

function readLeaf(json: string): Leaf | undefined {
  try {
    const leaf = JSON.parse(json);
    return leafShape.safeParse(leaf).success ? leaf : undefined;
  } catch {
    return undefined;
  }
}

function changed(seq: number, why: string): Problem {
  return { code: "event_changed", event: seq, message: `Event ${seq} was changed: ${why}.` };
}

function outOfOrder(seq: number, why: string): Problem {
  return { code: "events_out_of_order", event: seq, message: `Event ${seq} is out of order: ${why}.` };
}

function store(scratch: Db, batch: { row: LedgerRow; leaf: Leaf }[], size: number): void {
  inTransaction(scratch, () => {
    for (const { row, leaf } of batch) {
      if (leaf.text && row.text === null) prepared(scratch, "INSERT INTO textless VALUES (?, ?)").run(row.seq, leaf.at);
    }
    projectRows(
      scratch,
      batch.map(({ row }) => row),
      batch.map(({ leaf }) => leaf),
    );
    growTree(scratch, size);
  });
}

/** Stores rows in a scratch database, without their text, and projects them. */
export function projectRows(
  scratch: Db,
  rows: Omit<LedgerRow, "text">[],
  leaves = rows.map((row): Leaf => JSON.parse(row.leaf)),
): void {
  const insert = prepared(scratch, "INSERT INTO ledger (seq, leaf, hash) VALUES (?, ?, ?)");
  for (const { seq, leaf, hash } of rows) insert.run(seq, leaf, hash);
  project(scratch, leaves);
}
