import { isDeepStrictEqual } from "node:util";
import { type Db, prepared } from "@/db/connection";
import type { Problem } from "@/lib/model/proof/verification";
import { changedWithin } from "@/lib/model/proof/verification";
import { ledgerSize } from "@/lib/store/queries/events";
import { projectedTables } from "./rebuild";
import { LOWEST_STORED, storedLeaves } from "./tree";

type Row = Record<string, unknown>;

/** The first row of each table of facts that differs from what the leaves give. */
export function compareProjections(stored: Db, replayed: Db): Problem[] {
  return projectedTables().flatMap((table): Problem[] => {
    const difference = firstDifference(
      stored,
      replayed,
      `SELECT * FROM "${table}" ORDER BY ${orderOf(replayed, table)}`,
    );
    if (!difference) return [];
    const { found, wanted } = difference;
    const seqs = [found?.seq, wanted?.seq].filter((seq) => typeof seq === "number");
    const event = seqs.length > 0 ? Math.min(...seqs) : undefined;
    if (table === "events" && event !== undefined && event > ledgerSize(replayed)) {
      return [
        { code: "tail_cut", event, message: `The tail was cut: event ${event} is indexed, but is not in the ledger.` },
      ];
    }
    const [has, gives] = [found, wanted].map((row) => (row ? JSON.stringify(row) : "no row"));
    const where = event === undefined ? "" : ` at event ${event}`;
    const message = `The table ${table} differs from the ledger${where}: it has ${has}, and the ledger gives ${gives}.`;
    return [{ code: "projection_differs", event, message }];
  });
}

/** The stored tree remembers the hashes that were signed, which narrows a change down to sixteen events. */
export function compareTree(stored: Db, replayed: Db): Problem[] {
  const covered = Math.min(storedLeaves(stored), storedLeaves(replayed));
  const query = `SELECT * FROM tree_nodes WHERE (position + 1) << level <= ${covered} ORDER BY level, position`;
  const node = firstDifference(stored, replayed, query)?.wanted;
  if (!node) return [];
  const width = 2 ** Number(node.level);
  const first = Number(node.position) * width + 1;
  const range = `events ${first} to ${first + width - 1}`;
  return node.level === LOWEST_STORED
    ? [changedWithin(first, first + width - 1, "they no longer give the stored node")]
    : [{ code: "projection_differs", event: first, message: `The stored tree differs from the ledger over ${range}.` }];
}

function firstDifference(stored: Db, replayed: Db, query: string): { found?: Row; wanted?: Row } | undefined {
  const wantedRows = replayed.$client.prepare<[], Row>(query).iterate();
  try {
    for (const found of stored.$client.prepare<[], Row>(query).iterate()) {
      const wanted: Row | undefined = wantedRows.next().value;
      if (!isDeepStrictEqual(found, wanted)) return { found, wanted };
    }
    const wanted: Row | undefined = wantedRows.next().value;
    return wanted && { wanted };
  } finally {
    wantedRows.return?.();
  }
}

function orderOf(db: Db, table: string): string {
  const columns = prepared<{ name: string; pk: number }>(
    db,
    "SELECT name, pk FROM pragma_table_info(?) ORDER BY pk",
  ).all(table);
  const key = columns.filter(({ pk }) => pk > 0);
  return (key.length > 0 ? key : columns).map(({ name }) => `"${name}"`).join(", ");
}
