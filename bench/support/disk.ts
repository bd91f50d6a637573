import { statSync } from "node:fs";
import path from "node:path";
import { growTree } from "@/lib/store/ledger/tree";
import { ledgerSize } from "@/lib/store/queries/events";
import { openStore } from "@/lib/store/store";
import { indexReasons } from "@/lib/store/work/search-index";
import { DATABASE_FILE } from "@/lib/store/work/store-files";

/** As many as the server indexes at a time, since that decides how often the index is merged. */
const INDEXED_AT_ONCE = 2000;

/** A table of the bytes that each verdict takes, once the search index and the Merkle tree have caught up. */
export function diskPerVerdict(data: string, verdicts: number): string[][] {
  const { db, close } = openStore({ data });
  while (indexReasons(db, INDEXED_AT_ONCE) > 0);
  growTree(db, ledgerSize(db));
  const parts = db.$client
    .prepare<[number], { name: string; bytes: number }>(
      "SELECT name, pgsize AS bytes FROM dbstat WHERE aggregate = TRUE AND pgsize >= ? ORDER BY pgsize DESC",
    )
    .all(verdicts);
  close();
  const each = (bytes: number) => (bytes / verdicts).toFixed(0);
  return [
    ["Table or index", "Bytes a verdict", "Target"],
    ...parts.map(({ name, bytes }) => [name, each(bytes), ""]),
    ["The whole file", each(statSync(path.join(data, DATABASE_FILE)).size), "under 900"],
  ];
}
