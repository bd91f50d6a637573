import { z } from "zod";
import type { Db } from "@/db/connection";
import type { OrderClue } from "@/lib/model/rows/date-order";
import { ORDER_CLUES } from "@/lib/model/rows/date-order";
import type { FollowedFile } from "@/lib/store/imports/followed-files";
import { note } from "@/lib/store/work/notes";

/** What a log's earlier rows showed, and its later ones need. It outlives restarts and rotations. */
const logMemory = z.object({
  clues: z.array(z.enum(ORDER_CLUES)),
  /** Each header that the log has had, with the id of the first file that had it. */
  headers: z.array(z.object({ file: z.int(), raw: z.string() })),
});

type Log = Pick<FollowedFile, "id" | "source" | "matched">;

const KEPT_HEADERS = 20;

export function recall(db: Db, file: Log): { clues: Set<OrderClue>; header?: string } {
  const { clues, headers } = memoryOf(db, file);
  return { clues: new Set(clues), header: headers.findLast((header) => header.file <= file.id)?.raw };
}

export function remember(db: Db, file: Log, { clues, header }: ReturnType<typeof recall>): void {
  const known = recall(db, file);
  const isNewHeader = header !== undefined && header !== known.header;
  if (!isNewHeader && [...clues].every((clue) => known.clues.has(clue))) return;
  const headers = [...memoryOf(db, file).headers, ...(isNewHeader ? [{ file: file.id, raw: header }] : [])];
  noteOf(file).set(db, {
    clues: [...new Set([...known.clues, ...clues])],
    headers: headers.sort((a, b) => a.file - b.file).slice(-KEPT_HEADERS),
  });
}

function memoryOf(db: Db, file: Log): z.infer<typeof logMemory> {
  return noteOf(file).get(db) ?? { clues: [], headers: [] };
}

function noteOf({ source, matched }: Log) {
  return note(`followed-log ${JSON.stringify([source, matched])}`, logMemory);
}
