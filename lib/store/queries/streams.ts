import type { Db } from "@/db/connection";
import { query } from "@/db/connection";

/** Stream ids for `json_each`. */
export function idsOf(list: readonly Stream[]): string {
  return JSON.stringify(list.map(({ id }) => id));
}

/** A maker and a checker as a log names them, with their models. A model that the log does not name is empty. */
export interface Stream {
  id: number;
  maker: string;
  checker: string;
  makerModel: string;
  checkerModel: string;
  checkerVersion: string;
}

export function allStreams(db: Db): Stream[] {
  const columns =
    "id, maker, checker, maker_model AS makerModel, checker_model AS checkerModel, checker_version AS checkerVersion";
  return query<Stream>(db, `SELECT ${columns} FROM streams`).all();
}
